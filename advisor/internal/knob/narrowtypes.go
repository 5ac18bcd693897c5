package knob

import (
	"github.com/ssistune/ssistune/advisor/result"
	"github.com/ssistune/ssistune/internal/database"
	"github.com/ssistune/ssistune/internal/extract"
	"github.com/ssistune/ssistune/internal/model"
)

var narrowTypes = &Knob{
	Name:    "NarrowTypes",
	Summary: "Give a source's columns the smallest types that hold the table's values",
	Default: no, Values: boolean{},
	Stages: inSource, needs: needsDatabaseSource, onServer: true, lacks: obstacleTo(extract.NarrowTypes),
	get: getter(func(s model.DatabaseSource) result.Value { return result.Bool(s.NarrowTypes) }),
	set: setter(func(s *model.DatabaseSource, v result.Value) { s.NarrowTypes = v == yes }),
	try: func(Situation, result.Value) []option {
		return []option{
			{value: no, stake: 1.01, claim: "The declared types show what narrower ones are worth"},
			{value: yes, stake: 1.1, claim: "Narrower types may send fewer bytes, and fit more rows in a buffer"},
		}
	},
	moot: func(s Situation) string {
		if o := s.holders[0]; o.product() == database.SQLite && s.busiestTree().RowsPerBuffer >= o.Task.DataFlow.DefaultBufferMaxRows {
			return "SQLite has no wire to spare, and a buffer already holds DefaultBufferMaxRows"
		}
		return ""
	},
	advise: func(v result.Value) (action, price string) {
		if v == no {
			return "Leave the source's columns with the types that the table declares.", ""
		}
		return "CAST numbers to smaller types in the source's SQL command. Shorten text to its longest value in the source's Advanced Editor, " +
				"with truncation set to fail the component, and not with a CAST, which cuts without an error.",
			"The types fit the values of today. The load fails on the first that outgrows one, so leave room in keys that keep rising."
	},
}
