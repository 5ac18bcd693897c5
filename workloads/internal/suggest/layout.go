package suggest

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/ssistune/ssistune/internal/flatfile"
	"github.com/ssistune/ssistune/internal/model"
)

const (
	// maxColumns is SQLite's limit, and about twice SQL Server's.
	maxColumns = 2000
	// maxTitles is the most rows that are passed over unasked. More would be a table of their own.
	maxTitles = 20
)

// guessLayout also reports whether the first row has a space after its delimiters, as a typist leaves it.
func guessLayout(path string, given Given) (layout *model.FlatFile, spaced bool, err error) {
	layout = &model.FlatFile{Path: path, CodePage: cmp.Or(given.CodePage, model.UTF8), Qualifier: '"', SkipEmptyRows: true}
	if given.Qualifier != nil {
		layout.Qualifier = *given.Qualifier
	}
	h, err := readHead(layout, *cmp.Or(given.SkipLines, new(0)))
	if err != nil {
		return nil, false, err
	}
	layout.Delimiter = given.Delimiter
	if given.SkipLines == nil {
		layout.Delimiter = cmp.Or(layout.Delimiter, h.takeSepLine())
	}
	if layout.Delimiter == "" {
		layout.Delimiter = h.guessDelimiter()
	}
	records := h.records(layout.Delimiter)
	switch {
	case len(records) == 0 && h.firstLine > 1:
		return nil, false, fmt.Errorf("%s has no rows after line %d", path, h.firstLine-1)
	case len(records) == 0:
		return nil, false, fmt.Errorf("%s has no rows", path)
	case given.SkipLines == nil:
		if records, err = skipTitles(path, records, given.Header); err != nil {
			return nil, false, err
		}
	}
	first := records[0]
	layout.SkipLines = first.line - 1
	if given.Header != nil {
		layout.Header = *given.Header
	} else if role := roleOf(records); role == torn {
		return nil, false, &flatfile.Error{Path: path, Line: first.line, Err: errors.New("it could be a header or the first row; say --header or --header=false")}
	} else {
		layout.Header = role != values
	}
	spaced = layout.Header && first.spaced > 0 && 2*first.spaced >= first.used()-1
	if i := slices.IndexFunc(records, func(r record) bool { return r.lateQuote }); spaced && i >= 0 && given.Delimiter == "" {
		return nil, false, &flatfile.Error{Path: path, Line: records[i].line, Err: errors.New(
			"a space comes before a quoted field, but not after every delimiter; make them alike, or say --delimiter to read the quotes as text")}
	}
	return layout, spaced, nameColumns(layout, records)
}

// skipTitles drops the rows above a header. Only a header shows that they are not damaged rows of data.
func skipTitles(path string, records []record, header *bool) ([]record, error) {
	width, _ := usualWidth(records)
	width = min(width, usedWidth(records))
	titles := slices.IndexFunc(records, func(r record) bool { return !isTitle(r, width) })
	if titles <= 0 {
		return records, nil
	}
	table := records[titles:]
	isHeader := roleOf(table) == names
	if roleOf(table) == words {
		isHeader = header != nil || table[0].line > records[titles-1].line+1
	}
	if isHeader && (header == nil || *header) && titles <= maxTitles && !slices.ContainsFunc(records[:titles], isShortRow) {
		return table, nil
	}
	return nil, &flatfile.Error{Path: path, Line: records[0].line, Err: fmt.Errorf(
		"it does not fill the %d columns of the rows below; if it is a title, say --skip-lines %d, and otherwise say --skip-lines 0 or check --delimiter",
		width, table[0].line-1)}
}

// isTitle allows for spreadsheets, which pad a title with delimiters.
func isTitle(r record, width int) bool {
	filled := len(slices.DeleteFunc(slices.Clone(r.fields), func(field string) bool { return field == "" }))
	isShort := len(r.fields) < width-1 || len(r.fields) < width && width <= 3
	return width > 1 && (isShort || r.fields[0] != "" && (filled == 1 || filled == 2 && width > 4))
}

// isShortRow tells data from a title, which does not start with a value and go on.
func isShortRow(r record) bool { return r.used() > 1 && kindOf(r.fields[0]).isValue() }

// usedWidth leaves out the columns at the end that are always empty, which come from a delimiter after every field.
func usedWidth(records []record) (width int) {
	for _, r := range records {
		width = max(width, r.used())
	}
	return width
}

// nameColumns gives every column a name of its own.
func nameColumns(layout *model.FlatFile, records []record) error {
	first := records[0]
	width := min(len(first.fields), usedWidth(records))
	if width > maxColumns {
		return fmt.Errorf("%s has %d columns, and the limit is %d", layout.Path, width, maxColumns)
	}
	if !layout.Header {
		// Only the whole file can tell a delimiter after the last field from a last column that is seldom filled.
		shortest := slices.MinFunc(records, func(a, b record) int { return len(a.fields) - len(b.fields) })
		width = max(width, min(len(shortest.fields), maxColumns))
	}
	taken := map[string]bool{}
	for i, field := range first.fields[:width] {
		name := fmt.Sprintf("Column %d", i+1)
		if layout.Header && field != "" {
			name = field
		}
		if !utf8.ValidString(name) {
			return notUTF8(&flatfile.Error{Path: layout.Path, Line: first.line}, []byte(name))
		}
		unique := name
		for n := 2; taken[strings.ToLower(unique)]; n++ {
			unique = fmt.Sprintf("%s_%d", name, n)
		}
		layout.Columns, taken[strings.ToLower(unique)] = append(layout.Columns, unique), true
	}
	return nil
}
