package knob

import (
	"fmt"
	"slices"

	"github.com/ssistune/ssistune/advisor/result"
	"github.com/ssistune/ssistune/internal/model"
)

const minEngineThreads = 3

var engineThreads = &Knob{
	Name:    "EngineThreads",
	Summary: "The most threads that work on a data flow at once",
	Default: count(model.DefaultSettings().EngineThreads),
	Values:  number{least: 1, most: 1024, leastInSSIS: minEngineThreads},
	Stages:  everywhere, OnTask: true, needs: needsDataFlow,
	get: func(o Object) (result.Value, bool) { return count(o.Task.DataFlow.EngineThreads), true },
	set: func(o Object, v result.Value) { o.Task.DataFlow.EngineThreads = int(whole(v)) },
	try: func(_ Situation, current result.Value) (options []option) {
		for _, threads := range []int64{minEngineThreads, 10, 20} {
			effect := "let more buffers be worked on at once"
			if threads < whole(current) {
				effect = "compete less for the processors"
			}
			options = append(options, option{
				value: result.Number(threads), stake: 1.05,
				claim: fmt.Sprintf("%d engine threads instead of %s may %s", threads, current, effect),
			})
		}
		return options
	},
	advise: func(v result.Value) (action, price string) {
		return setProperty("EngineThreads", v.String()) + " SSIS takes it only as a hint.", ""
	},
}

var runInOptimizedMode = &Knob{
	Name:    "RunInOptimizedMode",
	Summary: "Drop the columns and components that nothing uses",
	Default: yes, Values: boolean{},
	Stages: inPipeline, OnTask: true, needs: needsDataFlow,
	get: func(o Object) (result.Value, bool) { return result.Bool(o.Task.DataFlow.RunInOptimizedMode), true },
	set: func(o Object, v result.Value) { o.Task.DataFlow.RunInOptimizedMode = v == yes },
	try: func(Situation, result.Value) []option {
		return []option{
			{value: no, stake: 1.01, claim: "Running without optimized mode, which carries unused columns along, shows what that mode is worth"},
			{value: yes, stake: 1.3, claim: "Optimized mode may save the work on columns that nothing uses"},
		}
	},
	moot: func(s Situation) string {
		if slices.ContainsFunc(objects(s.Package), func(o Object) bool { return o.Component != nil && unusedColumns(o) > 0 }) {
			return ""
		}
		return "every column is used"
	},
	advise: func(v result.Value) (action, price string) { return setProperty("RunInOptimizedMode", v.String()), "" },
}

// unusedColumns counts the columns that a component puts out for nothing.
func unusedColumns(o Object) (n int) {
	for _, out := range o.Component.Outputs {
		for i := range out.Columns {
			if out.Role == model.Main && !o.Usage.Needs(&out.Columns[i]) {
				n++
			}
		}
	}
	return n
}
