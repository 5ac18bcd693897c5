package component

import (
	"fmt"
	"slices"

	"golang.org/x/text/encoding"

	"github.com/ssistune/ssistune/engine/internal/dataflow"
	"github.com/ssistune/ssistune/internal/flatfile"
	"github.com/ssistune/ssistune/internal/model"
	"github.com/ssistune/ssistune/internal/plan"
	"github.com/ssistune/ssistune/internal/scratch"
	"github.com/ssistune/ssistune/internal/vector"
)

// flatFileDestination formats batches in parallel and writes them in order. The file gets its name
// only when the whole flow has succeeded.
type flatFileDestination struct {
	layout   *model.FlatFile
	columns  []plan.Column
	encoding encoding.Encoding
	file     *scratch.File
}

func newFlatFileDestination(env *Environment, node *plan.Node, spec model.FlatFileDestination) (_ *flatFileDestination, err error) {
	d := &flatFileDestination{}
	if d.layout, err = env.file(spec.Connection); err != nil {
		return nil, err
	}
	in := node.Inputs[0]
	for _, name := range d.layout.Columns {
		i := slices.IndexFunc(in.Columns, func(c model.InputColumn) bool { return c.External == name })
		if i < 0 {
			return nil, fmt.Errorf("no input column is mapped to column %q of %s", name, d.layout.Path)
		}
		d.columns = append(d.columns, in.Column(in.Columns[i].Lineage))
	}
	if len(d.columns) == 0 {
		return nil, fmt.Errorf("%s has no columns", d.layout.Path)
	}
	d.encoding, err = flatfile.Encoding(d.layout.CodePage)
	return d, err
}

func (d *flatFileDestination) newFormatter() (*flatfile.Formatter, error) {
	return flatfile.NewFormatter(d.layout, each(d.columns, typeOf))
}

func (d *flatFileDestination) Open(*dataflow.Thread) (err error) {
	if d.file, err = scratch.Create(d.layout.Path); err != nil || !d.layout.Header {
		return err
	}
	formatter, err := d.newFormatter()
	if err != nil {
		return err
	}
	return d.write(formatter.AppendHeader(nil))
}

func (d *flatFileDestination) NewStep(int) (dataflow.Step, error) {
	formatter, err := d.newFormatter()
	var vectors []*vector.Vector
	var text []byte
	return dataflow.Step{
		Work: func(_ *dataflow.Thread, b *dataflow.Batch) error {
			vectors = pick(vectors, b, d.columns)
			text = formatter.AppendRows(text[:0], vectors, b.Rows)
			return nil
		},
		InOrder: func(*dataflow.Thread, *dataflow.Batch) error { return d.write(text) },
	}, err
}

func (d *flatFileDestination) write(text []byte) (err error) {
	if d.encoding != encoding.Nop {
		if text, err = d.encoding.NewEncoder().Bytes(text); err != nil {
			return fmt.Errorf("%s: the rows hold a character that code page %d lacks", d.layout.Path, d.layout.CodePage)
		}
	}
	_, err = d.file.Write(text)
	return err
}

func (d *flatFileDestination) Close(_ *dataflow.Thread, succeeded bool) error {
	if d.file == nil {
		return nil
	}
	return d.file.Close(succeeded)
}
