package plan_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/ssistune/ssistune/internal/design"
	"github.com/ssistune/ssistune/internal/model"
	"github.com/ssistune/ssistune/internal/plan"
)

var integer = model.Type{Kind: model.I4}

// newSource starts a flow with the integer columns a, b and c.
func newSource() (*design.Flow, design.Stream) {
	flow := design.NewFlow("Flow")
	return flow, flow.Source("Source", model.FlatFileSource{}, []model.TableColumn{{Name: "a", Type: integer}, {Name: "b", Type: integer}, {Name: "c", Type: integer}})
}

func mustPlan(t *testing.T, flow *design.Flow) *plan.Flow {
	t.Helper()
	planned, err := plan.New(flow.Task.DataFlow)
	if err != nil {
		t.Fatal(err)
	}
	return planned
}

// trees spells each tree as its root and the components that its buffers pass.
func trees(planned *plan.Flow) (spelled []string) {
	for _, tree := range planned.Trees {
		text := fmt.Sprintf("%s.%s:", tree.Root.Node.Name, tree.Root.Name)
		for _, in := range tree.Inputs {
			text += " " + in.Node.Name
		}
		spelled = append(spelled, text)
	}
	return spelled
}

func TestEachAsynchronousOutputStartsATree(t *testing.T) {
	flow, rows := newSource()
	rows.Errors().Into("Rejects", model.Discard{})
	derived := rows.Derive("Derive", design.Derived{Name: "d", Type: integer, Expression: "a / b"})
	derived.Errors().Into("Undefined", model.Discard{})
	split := derived.Split("Split", design.Case{Name: "Large", Condition: "d > 9"})
	split[0].Sort("Sort", model.Sort{}, "d").Into("Sorted", model.Discard{}, "d")
	split[1].Aggregate("Aggregate", split[1].Same("a")...).Into("Groups", model.Discard{}, "a")
	// The order in which a package lists its components means nothing.
	slices.Reverse(flow.Task.DataFlow.Components)

	want := []string{
		"Source.Output: Derive Split Undefined Sort Aggregate",
		"Source.Error Output: Rejects",
		"Sort.Output: Sorted",
		"Aggregate.Output: Groups",
	}
	if diff := cmp.Diff(want, trees(mustPlan(t, flow))); diff != "" {
		t.Errorf("trees (-want +got):\n%s", diff)
	}
}

func TestAnErrorOutputThatLeadsNowhereIsSizedButNotListed(t *testing.T) {
	flow, rows := newSource()
	rows.Errors()
	rows.Into("Destination", model.Discard{}, "a")
	planned := mustPlan(t, flow)
	if diff := cmp.Diff([]string{"Source.Output: Destination"}, trees(planned)); diff != "" {
		t.Errorf("trees (-want +got):\n%s", diff)
	}
	if got := planned.Nodes[0].Outputs[1].Tree.RowsPerBuffer; got != 10_000 {
		t.Errorf("its buffers hold %d rows, want 10000", got)
	}
}

func TestOtherBranchesStillSeeAReplacedColumn(t *testing.T) {
	flow, rows := newSource()
	split := rows.Split("Split", design.Case{Name: "Odd", Condition: "b % 2 == 1"})
	split[0].Derive("Replace", design.Derived{Name: "a", Expression: "a + 1"}).Into("New", model.Discard{}, "a")
	split[1].Into("Old", model.Discard{}, "a")

	seen := map[string]plan.Column{}
	for _, node := range mustPlan(t, flow).Nodes {
		if node.Stage() == model.Destination {
			seen[node.Name] = node.Inputs[0].Listed()[0]
		}
	}
	if seen["New"].Slot == seen["Old"].Slot || seen["New"].Origin != "Source" {
		t.Errorf("the new value is %+v and the old %+v; want two slots of one origin", seen["New"], seen["Old"])
	}
}

func TestFlowsThatCannotBePlanned(t *testing.T) {
	const source, derive, destination = 0, 1, 2
	for want, damage := range map[string]func(*model.DataFlow){
		`Destination: no column upstream has the lineage id "gone"`: func(f *model.DataFlow) {
			f.Components[destination].Inputs[0].Columns[0].Lineage = "gone"
		},
		`Derive: column "d": no column upstream has the lineage id "gone"`: func(f *model.DataFlow) {
			f.Components[derive].Outputs[0].Columns[0].From[0] = "gone"
		},
		`Source: column "b": another column of its output has the lineage id`: func(f *model.DataFlow) {
			columns := f.Components[source].Outputs[0].Columns
			columns[1].Lineage = columns[0].Lineage
		},
		`Source: column "a": the length of DT_WSTR(0) must be`: func(f *model.DataFlow) {
			f.Components[source].Outputs[0].Columns[0].Type.Kind = model.WStr
		},
		"Derive: the paths that lead to it form a cycle": func(f *model.DataFlow) {
			f.Components, f.Paths = f.Components[:destination], []model.Path{{From: f.Paths[1].From, To: f.Paths[0].To}}
		},
		"to nowhere has a loose end":                                     func(f *model.DataFlow) { f.Paths[1].To = "nowhere" },
		"shares an end with another":                                     func(f *model.DataFlow) { f.Paths[1].From = f.Paths[0].From },
		`Destination: nothing is attached to its input "Input"`:          func(f *model.DataFlow) { f.Paths = f.Paths[:1] },
		`Derive: output "Output" is synchronous with other, which is no`: func(f *model.DataFlow) { f.Components[derive].Outputs[0].SynchronousInput = "other" },
		`Derive: two objects have the refId Package\Flow\Source`:         func(f *model.DataFlow) { f.Components[derive].RefID = f.Components[source].RefID },
		"Derive: it does not say what kind of component it is":           func(f *model.DataFlow) { f.Components[derive].Spec = nil },
		"EngineThreads (0) must be positive":                             func(f *model.DataFlow) { f.EngineThreads = 0 },
	} {
		flow, rows := newSource()
		rows.Derive("Derive", design.Derived{Name: "d", Type: integer, Expression: "a"}).Into("Destination", model.Discard{}, "d")
		damage(flow.Task.DataFlow)
		if _, err := plan.New(flow.Task.DataFlow); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}
