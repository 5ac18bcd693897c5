package component

import (
	"fmt"
	"path/filepath"
	"slices"

	"golang.org/x/text/encoding"

	"github.com/ssistune/ssistune/engine/internal/dataflow"
	"github.com/ssistune/ssistune/internal/flatfile"
	"github.com/ssistune/ssistune/internal/model"
	"github.com/ssistune/ssistune/internal/plan"
	"github.com/ssistune/ssistune/internal/scratch"
	"github.com/ssistune/ssistune/internal/textual"
	"github.com/ssistune/ssistune/internal/vector"
)

// flatFileDestination formats batches in parallel and writes them in order. The file gets its name
// only when the whole flow has succeeded.
type flatFileDestination struct {
	env      *Environment
	layout   *model.FlatFile
	absolute string
	columns  []plan.Column
	encoding encoding.Encoding
	file     *scratch.File
}

func newFlatFileDestination(env *Environment, node *plan.Node, spec model.FlatFileDestination) (_ *flatFileDestination, err error) {
	d := &flatFileDestination{env: env}
	if d.layout, err = env.file(spec.Connection); err != nil {
		return nil, err
	}
	if err := Lacks(spec.RawQualifiers && d.layout.Qualifier != 0, "a text qualifier without EscapeQualifier"); err != nil {
		return nil, err
	}
	in := node.Inputs[0]
	if err := checkMapping(in); err != nil {
		return nil, err
	}
	for _, mapped := range in.Columns {
		if !slices.Contains(d.layout.Columns, mapped.External) {
			return nil, fmt.Errorf("%s has no column %q", d.layout.Path, mapped.External)
		}
	}
	for _, name := range d.layout.Columns {
		i := slices.IndexFunc(in.Columns, func(c model.InputColumn) bool { return c.External == name })
		if i < 0 {
			return nil, fmt.Errorf("no input column is mapped to column %q of %s", name, d.layout.Path)
		}
		d.columns = append(d.columns, in.Column(in.Columns[i].Lineage))
	}
	if d.absolute, err = filepath.Abs(d.layout.Path); err != nil {
		return nil, err
	}
	d.encoding, err = flatfile.Encoding(d.layout.CodePage)
	return d, err
}

func (d *flatFileDestination) newFormatter() (*flatfile.Formatter, error) {
	return flatfile.NewFormatter(d.layout, each(d.columns, typeOf))
}

func (d *flatFileDestination) Open(*dataflow.Thread) (err error) {
	if d.env.writing[d.absolute] {
		return fmt.Errorf("another destination is writing %s", d.layout.Path)
	}
	if d.file, err = scratch.Create(d.layout.Path); err != nil {
		return err
	}
	d.env.writing[d.absolute] = true
	if !d.layout.Header {
		return nil
	}
	formatter, err := d.newFormatter()
	if err != nil {
		return err
	}
	header, ok := d.encode(formatter.AppendHeader(nil))
	if !ok {
		return d.unwritable("the header")
	}
	_, err = d.file.Write(header)
	return err
}

func (d *flatFileDestination) NewStep(int) (dataflow.Step, error) {
	formatter, err := d.newFormatter()
	var vectors []*vector.Vector
	var text, encoded []byte
	return dataflow.Step{
		Work: func(_ *dataflow.Thread, b *dataflow.Batch) (err error) {
			vectors = pick(vectors, b, d.columns)
			if text, err = formatter.AppendRows(text[:0], vectors, b.Rows); err != nil {
				return err
			}
			var ok bool
			if encoded, ok = d.encode(text); !ok {
				return d.blame(vectors, b.Rows)
			}
			return nil
		},
		InOrder: func(*dataflow.Thread, *dataflow.Batch) error {
			_, err := d.file.Write(encoded)
			return err
		},
	}, err
}

// encode returns text in the file's code page, if that has all its characters.
func (d *flatFileDestination) encode(text []byte) (encoded []byte, ok bool) {
	if d.encoding == encoding.Nop {
		return text, true
	}
	encoded, err := d.encoding.NewEncoder().Bytes(text)
	return encoded, err == nil
}

// blame finds the value for which a batch could not be encoded.
func (d *flatFileDestination) blame(vectors []*vector.Vector, rows vector.Rows) error {
	for _, row := range rows {
		for i, v := range vectors {
			if !v.Type.Kind.IsText() || v.IsNull(int(row)) {
				continue
			}
			if _, ok := d.encode(v.Bytes(int(row))); !ok {
				value := fmt.Sprintf("column %q: %s", d.layout.Columns[i], textual.Quote(v.Bytes(int(row))))
				return &dataflow.RowError{Row: row, Err: d.unwritable(value)}
			}
		}
	}
	return d.unwritable("a delimiter")
}

func (d *flatFileDestination) unwritable(what string) error {
	return fmt.Errorf("%s has a character that code page %d of %s lacks", what, d.layout.CodePage, d.layout.Path)
}

func (d *flatFileDestination) Close(_ *dataflow.Thread, succeeded bool) error {
	if d.file == nil {
		return nil
	}
	delete(d.env.writing, d.absolute)
	return d.file.Close(succeeded)
}
