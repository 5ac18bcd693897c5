package suggest

import (
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/ssistune/ssistune/internal/model"
	"github.com/ssistune/ssistune/internal/textual"
)

// kind is what a field looks like, whether or not it could be converted.
type kind uint8

const (
	word kind = iota
	amount
	moment
	truth
	// missing is an empty field, or one that says that it has no value.
	missing
)

func (k kind) isValue() bool { return k != word && k != missing }

var (
	amountLike  = regexp.MustCompile(`^[-+−(\p{Sc} ]*[.,]?\p{Nd}[-+\p{Nd}.,'’:/\p{Zs}TZEe%)\p{Sc}]*$`)
	dateLike    = regexp.MustCompile(`^((19|20)\d\d-\d\d|\d\d?[-/.](\d\d?|[A-Za-z]{3})[-/.]\d\d)$`)
	yearLike    = regexp.MustCompile(`^(19|20)\d\d$`)
	missingLike = regexp.MustCompile(`^(?i:|null|none|n/?a|nan|-|\\N|#[A-Z/0]+[!?]|#N/A)$`)
)

func kindOf(field string) kind {
	const longestValue = 80
	if len(field) > longestValue {
		return word
	}
	_, dayFirst := textual.ScanMoment([]byte(field), model.DayFirst)
	_, monthFirst := textual.ScanMoment([]byte(field), model.MonthFirst)
	switch {
	case missingLike.MatchString(field):
		return missing
	case dayFirst == nil, monthFirst == nil, dateLike.MatchString(field):
		return moment
	case amountLike.MatchString(field):
		return amount
	case strings.EqualFold(field, "true"), strings.EqualFold(field, "false"):
		return truth
	default:
		return word
	}
}

// role is what the first row of a table holds.
type role uint8

const (
	// words stand above words, which is usually a header, but nothing shows it.
	words role = iota
	names
	values
	// torn has signs of both.
	torn
)

// roleOf lets each column vote: a word above values is a name, and a value above values is not.
func roleOf(table []record) role {
	var named, valued, years, repeated int
	for i, field := range table[0].fields[:min(len(table[0].fields), maxColumns)] {
		below := cells(table[1:], i)
		switch kind := kindOf(field); {
		case kind == missing:
		case yearLike.MatchString(field) && len(below) > 0 && !mostly(below, yearLike.MatchString):
			years++
		case kind == word && mostly(below, func(cell string) bool { return kindOf(cell).isValue() }),
			kind == moment && mostly(below, func(cell string) bool { return kindOf(cell) == amount }):
			named++
		case kind.isValue(), isCodeLike(field, below):
			valued++
		case slices.Contains(below, field):
			repeated++
		}
	}
	switch {
	case years == 1 && named+valued+repeated == 0:
		return torn
	case years > 1 || named > 0:
		named += years
	}
	switch {
	case named > 2*valued:
		return names
	case named > 0 && valued <= 2*named:
		return torn
	case valued+repeated > 0:
		return values
	default:
		return words
	}
}

// cells returns the first values of one column.
func cells(records []record, column int) (fields []string) {
	const enough = 200
	for i := 0; i < len(records) && len(fields) < enough; i++ {
		if row := records[i].fields; column < len(row) && !missingLike.MatchString(row[column]) {
			fields = append(fields, row[column])
		}
	}
	return fields
}

func mostly(fields []string, matches func(string) bool) bool {
	return 2*len(slices.DeleteFunc(slices.Clone(fields), matches)) < len(fields)
}

// isCodeLike reports whether a field is an e-mail address or a code such as AB-001, like those below it.
func isCodeLike(field string, below []string) bool {
	if strings.Contains(field, "@") {
		return mostly(below, func(cell string) bool { return strings.Contains(cell, "@") })
	}
	shape := shapeOf(field)
	return strings.Count(shape, "9") > 1 && mostly(below, func(cell string) bool { return shapeOf(cell) == shape })
}

func shapeOf(field string) string {
	return strings.Map(func(r rune) rune {
		switch {
		case unicode.IsDigit(r):
			return '9'
		case unicode.IsUpper(r):
			return 'A'
		default:
			return r
		}
	}, field)
}
