package knob

import (
	"fmt"
	"math"

	"github.com/ssistune/ssistune/advisor/result"
	"github.com/ssistune/ssistune/internal/extract"
	"github.com/ssistune/ssistune/internal/model"
	"github.com/ssistune/ssistune/internal/units"
)

var fastFirstRows = &Knob{
	Name:    "FastFirstRows",
	Summary: "Ask SQL Server for a plan that gives so many rows soonest; 0 does not ask",
	Default: count(0), Values: number{most: math.MaxInt32, names: map[int64]string{0: "no hint"}},
	Stages: inSource, needs: needsDatabaseSource, onServer: true, lacks: obstacleTo(extract.FastFirstRows),
	get: getter(func(s model.DatabaseSource) result.Value { return count(s.FastFirstRows) }),
	set: setter(func(s *model.DatabaseSource, v result.Value) { s.FastFirstRows = int(whole(v)) }),
	try: func(s Situation, _ result.Value) []option {
		rows := s.busiestTree().RowsPerBuffer
		return []option{
			{value: count(0), stake: 1.01, claim: "A query without OPTION (FAST n) shows what that is worth"},
			{value: count(rows), stake: 1.05, claim: fmt.Sprintf("A plan that gives the first %s soonest may let the flow start earlier", units.Plural(int64(rows), "row"))},
		}
	},
	advise: func(v result.Value) (action, price string) {
		if whole(v) == 0 {
			return "Take OPTION (FAST n) out of the source's SQL command.", ""
		}
		return fmt.Sprintf("End the source's SQL command with OPTION (FAST %s).", v),
			"The plan is chosen for its first rows, and can be far slower for all of them once the table has grown."
	},
}

const parallelPrice = "The best value depends on what else the server is doing when the load runs."

var maxDOP = &Knob{
	Name:    "MaxDOP",
	Summary: "The most processors that the server gives a source's query; 0 leaves it to the server",
	Default: count(0), Values: number{most: 64, names: map[int64]string{0: "the server's"}},
	Stages: inSource, needs: needsDatabaseSource, onServer: true, lacks: obstacleTo(extract.MaxDOP),
	get: getter(func(s model.DatabaseSource) result.Value { return count(s.MaxDOP) }),
	set: setter(func(s *model.DatabaseSource, v result.Value) { s.MaxDOP = int(whole(v)) }),
	try: func(Situation, result.Value) []option {
		return []option{
			{value: count(0), stake: 1.01, claim: "The server's own limit on parallelism shows what another is worth"},
			{value: count(1), stake: 1.1, claim: "A serial query may save gathering rows from several threads"},
			{value: count(4), stake: 1.1, claim: "Up to 4 processors for the query may suit it better than the server's own limit"},
		}
	},
	advise: func(v result.Value) (action, price string) {
		if whole(v) == 0 {
			return "Take OPTION (MAXDOP n) out of the source's SQL command.", ""
		}
		return fmt.Sprintf("End the source's SQL command with OPTION (MAXDOP %s), and leave the server's own setting alone.", v), parallelPrice
	},
	onPostgres: func(v result.Value) (action, price string) {
		if whole(v) == 0 {
			return "Leave max_parallel_workers_per_gather to the server.", ""
		}
		return fmt.Sprintf("Have the source's connection run SET max_parallel_workers_per_gather = %d as it opens, and leave the server's own setting alone.", whole(v)-1), parallelPrice
	},
}
