package knob

import (
	"fmt"

	"github.com/ssistune/ssistune/advisor/result"
	"github.com/ssistune/ssistune/internal/model"
	"github.com/ssistune/ssistune/internal/units"
)

var fastParse = &Knob{
	Name:    "FastParse",
	Summary: "Parse integers, dates and times without regard to locale",
	Default: no, Values: boolean{},
	Stages: inSource, needs: "a Flat File source or a Data Conversion with integers, dates or times",
	get: func(o Object) (result.Value, bool) {
		columns := fastParsable(o)
		return result.Bool(len(columns) > 0 && columns[0].FastParse), len(columns) > 0
	},
	set: func(o Object, v result.Value) {
		for _, column := range fastParsable(o) {
			column.FastParse = v == yes
		}
	},
	try: func(s Situation, _ result.Value) []option {
		columns := 0
		for _, o := range s.holders {
			columns += len(fastParsable(o))
		}
		return []option{
			{value: no, stake: 1.01, claim: "Standard parsing shows what FastParse is worth"},
			{value: yes, stake: 1.1, claim: fmt.Sprintf("FastParse on %s of integers, dates or times may save the work of allowing for a locale", units.Plural(int64(columns), "column"))},
		}
	},
	advise: func(v result.Value) (action, price string) {
		if v == yes {
			price = "Values with thousands separators, and dates that are not ISO 8601, will be refused."
		}
		return fmt.Sprintf("In the source's Advanced Editor, set FastParse to %s on each integer, date and time output column.", v), price
	},
}

// fastParsable leaves out the dates of a file that spells them with the day or the month first.
func fastParsable(o Object) (columns []*model.Column) {
	isoDates := true
	switch spec := o.spec().(type) {
	case model.FlatFileSource:
		if c := o.Package.Connection(spec.Connection); c != nil && c.File != nil {
			isoDates = c.File.Locale.DateOrder == model.UnknownOrder
		}
	case model.DataConversion:
	default:
		return nil
	}
	for _, out := range o.Component.Outputs {
		for i, column := range out.Columns {
			if kind := column.Type.Kind; out.Role == model.Main && kind.AllowsFastParse() && (isoDates || !kind.HasDate()) {
				columns = append(columns, &out.Columns[i])
			}
		}
	}
	return columns
}
