package flatfile

import (
	"bytes"
	"encoding/binary"
	"slices"
	"strings"

	"github.com/ssistune/ssistune/internal/model"
	"github.com/ssistune/ssistune/internal/textual"
	"github.com/ssistune/ssistune/internal/vector"
)

// Formatter writes rows as UTF-8 text, with a field quoted only where it must be. NULL is an empty field.
type Formatter struct {
	dialect
	columns []formattedColumn
	// These repeat a byte through a word, for matches.
	separators, quotes uint64
	unquoted           []byte
}

type formattedColumn struct {
	format textual.Formatter
	// mayNeedQuotes is false where the type's text cannot hold the delimiter.
	mayNeedQuotes bool
	decimalComma  bool
}

// NewFormatter returns a formatter of columns of the given types.
func NewFormatter(layout *model.FlatFile, types []model.Type) (*Formatter, error) {
	d, err := newDialect(layout)
	f := &Formatter{dialect: d, separators: uint64(d.separator) * everyByte, quotes: uint64(d.quote) * everyByte}
	neverInNumbers := strings.IndexByte(",;|\t", d.separator) >= 0
	for _, t := range types {
		column := formattedColumn{format: textual.FormatterFor(t), decimalComma: layout.Locale.DecimalComma && t.Kind.IsNumber()}
		column.mayNeedQuotes = layout.Qualifier != 0 && (t.Kind.IsText() || column.decimalComma || !neverInNumbers)
		f.columns = append(f.columns, column)
	}
	return f, err
}

// AppendHeader writes the row of column names.
func (f *Formatter) AppendHeader(dst []byte) []byte {
	for i, name := range f.Columns {
		if i > 0 {
			dst = append(dst, f.Delimiter...)
		}
		start := len(dst)
		if dst = append(dst, name...); f.Qualifier != 0 {
			dst = f.quoteIfNeeded(dst, start)
		}
	}
	return append(dst, f.RowDelimiter...)
}

// AppendRows writes the selected rows of a vector for each column.
func (f *Formatter) AppendRows(dst []byte, vectors []*vector.Vector, rows vector.Rows) []byte {
	separator, longer := f.separator, f.Delimiter[1:]
	vectors = vectors[:len(f.columns)]
	for _, row := range rows {
		for i := range f.columns {
			if column, v := &f.columns[i], vectors[i]; !v.IsNull(int(row)) {
				start := len(dst)
				if dst = column.format(dst, v, int(row)); column.decimalComma {
					if point := bytes.IndexByte(dst[start:], '.'); point >= 0 {
						dst[start+point] = ','
					}
				}
				if column.mayNeedQuotes {
					dst = f.quoteIfNeeded(dst, start)
				}
			}
			if dst = append(dst, separator); longer != "" {
				dst = append(dst, longer...)
			}
		}
		dst = append(dst[:len(dst)-len(f.Delimiter)], f.RowDelimiter...)
	}
	return dst
}

// quoteIfNeeded quotes the field that dst ends with.
func (f *Formatter) quoteIfNeeded(dst []byte, start int) []byte {
	// LF and CR differ in these bits, so one test finds both, along with a few control codes.
	const lineEndBits = ('\n' ^ '\r') * everyByte
	end := len(dst)
	dst = binary.LittleEndian.AppendUint64(dst, 0)
	var found uint64
	for at := start; at < end; at += 8 {
		word := binary.LittleEndian.Uint64(dst[at:])
		found |= zeroBytes(word^f.separators) | zeroBytes(word^f.quotes) | zeroBytes(word&^lineEndBits^'\n'*everyByte&^lineEndBits)
	}
	if dst = dst[:end]; found == 0 {
		return dst
	}
	return f.quoteField(dst, start)
}

// zeroBytes is not zero if any byte of word is.
func zeroBytes(word uint64) uint64 { return (word - everyByte) &^ word &^ lowSeven }

func (f *Formatter) quoteField(dst []byte, start int) []byte {
	if !slices.ContainsFunc(dst[start:], func(c byte) bool { return c == f.separator || c == f.quote || c == '\n' || c == '\r' }) {
		return dst
	}
	f.unquoted = append(f.unquoted[:0], dst[start:]...)
	dst = append(dst[:start], f.quote)
	for rest := f.unquoted; len(rest) > 0; {
		part, after, found := bytes.Cut(rest, []byte{f.quote})
		if dst, rest = append(dst, part...), after; found {
			dst = append(dst, f.quote, f.quote)
		}
	}
	return append(dst, f.quote)
}
