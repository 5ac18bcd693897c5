package suggest

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/ssistune/ssistune/internal/flatfile"
	"github.com/ssistune/ssistune/internal/model"
)

// nameColumns decides whether the first record is a header, and gives every column a name of its own.
func nameColumns(layout *model.FlatFile, records []record, header *bool) (err error) {
	first, body := records[0], records[1:]
	if header != nil {
		layout.Header = *header
	} else if layout.Header, err = isHeader(first, body); err != nil {
		return &flatfile.Error{Path: layout.Path, Line: first.line, Err: err}
	}
	// Columns at the end with neither name nor value come from a delimiter after every field.
	width := len(first.fields)
	for width > 1 && !slices.ContainsFunc(records, func(r record) bool { return len(r.fields) >= width && r.fields[width-1] != "" }) {
		width--
	}
	for i, field := range first.fields[:width] {
		name := fmt.Sprintf("Column %d", i+1)
		if layout.Header && field != "" {
			name = field
		}
		if !utf8.ValidString(name) {
			return notUTF8(&flatfile.Error{Path: layout.Path, Line: first.line}, []byte(name))
		}
		layout.Columns = append(layout.Columns, unusedName(layout.Columns, name))
	}
	return nil
}

func unusedName(taken []string, name string) string {
	candidate := name
	for n := 2; slices.ContainsFunc(taken, func(other string) bool { return strings.EqualFold(other, candidate) }); n++ {
		candidate = fmt.Sprintf("%s_%d", name, n)
	}
	return candidate
}

var (
	// valueLike matches numbers, amounts, dates and times in any spelling, and truth values.
	valueLike = regexp.MustCompile(`^[-+(\p{Sc} ]*\.?\d[-+\d.,:/ TZEe%)\p{Sc}]*$|^(?i:true|false)$`)
	yearLike  = regexp.MustCompile(`^(19|20)\d\d$`)
)

// isHeader lets each column vote: a word above values is a name, and a value above values is not.
func isHeader(first record, body []record) (bool, error) {
	var names, values, repeated int
	for i, field := range first.fields {
		below := cells(body, i)
		isValue := valueLike.MatchString(field)
		switch {
		case field == "":
		case yearLike.MatchString(field) && len(below) > 0 && !mostly(below, yearLike), !isValue && mostly(below, valueLike):
			names++
		case isValue:
			values++
		case slices.Contains(below, field):
			repeated++
		}
	}
	switch {
	case names == 0 && values == 0:
		return repeated == 0, nil
	case names > 0 && values > 0 && names <= 2*values && values <= 2*names:
		return false, errors.New("it could be a header or the first row; say --header or --header=false")
	default:
		return names > values, nil
	}
}

// cells returns the fields of one column that are not empty.
func cells(records []record, column int) (fields []string) {
	for _, r := range records {
		if column < len(r.fields) && r.fields[column] != "" {
			fields = append(fields, r.fields[column])
		}
	}
	return fields
}

func mostly(fields []string, pattern *regexp.Regexp) bool {
	const enough = 200
	fields, matches := fields[:min(len(fields), enough)], 0
	for _, field := range fields {
		if pattern.MatchString(field) {
			matches++
		}
	}
	return 2*matches > len(fields)
}
