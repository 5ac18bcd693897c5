package workloads

import (
	"cmp"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/ssistune/ssistune/internal/flatfile"
	"github.com/ssistune/ssistune/internal/model"
	"github.com/ssistune/ssistune/workloads/internal/suggest"
)

// FileOptions overrides what is suggested for a flat file. A zero field leaves its matter to be worked out.
type FileOptions struct {
	// Delimiter separates columns. It may be named: tab (or `\t`), comma, semicolon, pipe or space.
	Delimiter string
	// Qualifier is the character that quotes a field, or "none". The default is a double quote.
	Qualifier string
	Header    *bool
	// SkipLines counts the lines above the header or the first row.
	SkipLines *int
	// CodePage is a Windows code page. The default is UTF-8, and a byte order mark overrides either.
	CodePage int
	// Decimal is "point" or "comma".
	Decimal string
	// DateOrder is "dmy" or "mdy".
	DateOrder string
	// Types sets the types of columns, each as "NAME=TYPE", such as "zip=DT_WSTR(10)".
	Types []string
	// Table names the table to load. The default is the file's name without its extension.
	Table string
}

var (
	delimiterWords = map[string]string{"tab": "\t", `\t`: "\t", "comma": ",", "semicolon": ";", "pipe": "|", "space": " "}
	decimalWords   = []string{"point", "comma"}
	dateOrderWords = []string{model.UnknownOrder: "", model.DayFirst: "dmy", model.MonthFirst: "mdy"}
)

func (o FileOptions) isZero() bool { return reflect.ValueOf(o).IsZero() }

func (o FileOptions) given() (g suggest.Given, err error) {
	g = suggest.Given{Header: o.Header, SkipLines: o.SkipLines, CodePage: o.CodePage}
	g.Delimiter = cmp.Or(delimiterWords[strings.ToLower(o.Delimiter)], o.Delimiter)
	switch {
	case strings.EqualFold(o.Qualifier, "none"):
		g.Qualifier = new(byte(0))
	case len(o.Qualifier) == 1 && o.Qualifier[0] > ' ' && o.Qualifier[0] < utf8.RuneSelf:
		g.Qualifier = new(o.Qualifier[0])
	case o.Qualifier != "":
		return g, fmt.Errorf("--qualifier is one ASCII character or none, not %q", o.Qualifier)
	}
	if quote := string(*cmp.Or(g.Qualifier, new(byte('"')))); strings.ContainsAny(g.Delimiter, "\r\n"+quote) {
		return g, errors.New("--delimiter cannot hold a line end or the qualifier")
	}
	if o.SkipLines != nil && *o.SkipLines < 0 {
		return g, errors.New("--skip-lines cannot be negative")
	}
	if o.CodePage != 0 {
		if _, err := flatfile.Encoding(o.CodePage); err != nil {
			return g, err
		}
	}
	if o.Decimal != "" {
		i := slices.Index(decimalWords, strings.ToLower(o.Decimal))
		if i < 0 {
			return g, fmt.Errorf("--decimal is point or comma, not %q", o.Decimal)
		}
		g.DecimalComma = new(i == 1)
	}
	order := slices.Index(dateOrderWords, strings.ToLower(o.DateOrder))
	if order < 0 {
		return g, fmt.Errorf("--date-order is dmy or mdy, not %q", o.DateOrder)
	}
	g.DateOrder = model.DateOrder(order)
	g.Types, err = parseTypes(o.Types)
	return g, err
}

func parseTypes(settings []string) (map[string]model.Type, error) {
	types := map[string]model.Type{}
	for _, setting := range settings {
		at := strings.LastIndexByte(setting, '=')
		if at < 0 {
			return nil, fmt.Errorf("--type is NAME=TYPE, not %q", setting)
		}
		t, err := model.ParseType(setting[at+1:])
		if err != nil {
			return nil, fmt.Errorf("--type %s: %w", setting[:at], err)
		}
		types[strings.ToLower(strings.TrimSpace(setting[:at]))] = t
	}
	return types, nil
}
