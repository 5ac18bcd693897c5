package plan_test

import (
	"strings"
	"testing"

	"github.com/ssistune/ssistune/internal/design"
	"github.com/ssistune/ssistune/internal/model"
	"github.com/ssistune/ssistune/internal/plan"
)

// work spells the components that will run, each with the columns that it fills.
func work(planned *plan.Flow) string {
	var components []string
	for _, node := range planned.Nodes {
		words := []string{node.Name}
		for _, out := range node.Outputs {
			for _, column := range out.Added {
				words = append(words, column.Name)
			}
		}
		components = append(components, strings.Join(words, " "))
	}
	return strings.Join(components, ", ")
}

func TestOptimizedModeDropsWhatNothingUses(t *testing.T) {
	positive := design.Case{Name: "Positive", Condition: "a > 0"}
	for _, c := range []struct {
		name           string
		draw           func(design.Stream)
		all, optimized string
	}{
		{"columns, and those they are made from", func(s design.Stream) {
			s.Derive("Derive", design.Derived{Name: "d", Type: integer, Expression: "a"}, design.Derived{Name: "e", Type: integer, Expression: "b"}).
				Into("End", model.Discard{}, "d")
		}, "Source a b c, Derive d e, End", "Source a, Derive d, End"},
		{"columns that a Sort only carries", func(s design.Stream) {
			s.Sort("Sort", model.Sort{}, "a").Into("End", model.Discard{}, "b")
		}, "Source a b c, Sort a b c, End", "Source a b, Sort b, End"},
		{"aggregations, but not keys", func(s design.Stream) {
			s.Aggregate("Total", append(s.Same("a"), design.Computed{Name: "sum", Type: integer, From: "b", How: model.Sum})...).Into("End", model.Discard{})
		}, "Source a b c, Total a sum, End", "Source a, Total a, End"},
		{"a branch that leads nowhere", func(s design.Stream) {
			split := s.Split("Split", positive)
			split[0].Derive("Derive").Sort("Sort", model.Sort{}, "b")
			split[1].Into("End", model.Discard{}, "a")
		}, "Source a b c, Split, Derive, End, Sort a b c", "Source a, Split, End"},
		{"not a Row Count", func(s design.Stream) { s.Count("Count", "Rows") }, "Source a b c, Count", "Source, Count"},
		{"not a column that redirects rows", func(s design.Stream) {
			s.Output().Columns[2].OnTruncation = model.RedirectRow
			s.Into("End", model.Discard{}, "a")
		}, "Source a b c, End", "Source a c, End"},
		{"not the makings of a replacement that it keeps", func(s design.Stream) {
			s.Split("Split", positive)[0].Derive("Replace", design.Derived{Name: "a", Expression: "b"}).Into("End", model.Discard{})
		}, "Source a b c, Split, Replace a, End", "Source a b, Split, Replace a, End"},
		{"not a column cited by its component or lineage id", func(s design.Stream) {
			s.Derive("Shadow", design.Derived{Name: "a", Type: integer, Expression: "0"}).
				Derive("Derive", design.Derived{Name: "d", Type: integer, Expression: "[Source].[a] + #{" + string(s.Output().Columns[1].Lineage) + "}"}).
				Into("End", model.Discard{}, "d")
		}, "Source a b c, Shadow a, Derive d, End", "Source a b, Shadow, Derive d, End"},
	} {
		t.Run(c.name, func(t *testing.T) {
			flow, rows := newSource()
			c.draw(rows)
			for optimized, want := range map[bool]string{false: c.all, true: c.optimized} {
				flow.Task.DataFlow.RunInOptimizedMode = optimized
				if got := work(mustPlan(t, flow)); got != want {
					t.Errorf("optimized = %t: got %q, want %q", optimized, got, want)
				}
			}
		})
	}
}

func TestOptimizedModeKeepsTheNumbersOfColumns(t *testing.T) {
	flow, rows := newSource()
	split := rows.Split("Split", design.Case{Name: "Positive", Condition: "a > 0"})
	split[0].Derive("Dead end", design.Derived{Name: "d", Type: integer, Expression: "a"})
	split[1].Derive("Derive", design.Derived{Name: "e", Type: integer, Expression: "a"}).Into("End", model.Discard{}, "e")
	for _, optimized := range []bool{false, true} {
		flow.Task.DataFlow.RunInOptimizedMode = optimized
		nodes := mustPlan(t, flow).Nodes
		if got := nodes[len(nodes)-1].Inputs[0].Listed()[0].Number; got != 5 {
			t.Errorf("optimized = %t: the fifth column has the number %d", optimized, got)
		}
	}
}
