package runner

import (
	"github.com/ssistune/ssistune/advisor/result"
	"github.com/ssistune/ssistune/engine"
	"github.com/ssistune/ssistune/internal/model"
	"github.com/ssistune/ssistune/internal/plan"
)

// Describe turns what the engine did with a package into a part of a result.
func Describe(pkg *model.Package, e engine.Execution, status result.Status) result.Run {
	byRefID := map[string]result.Component{}
	for c := range Components(pkg) {
		byRefID[string(c.RefID)] = DescribeComponent(c)
	}
	run := result.Run{
		Status: status, RowsRead: e.Counters.RowsRead, RowsWritten: e.Counters.RowsWritten,
		Seconds: e.Duration.Seconds(), Counters: result.Counters(e.Counters),
	}
	for _, c := range e.Components {
		run.Components = append(run.Components, result.ComponentRun{
			Component: byRefID[c.RefID], RowsIn: c.RowsIn, RowsOut: c.RowsOut, PeakMemoryBytes: c.PeakMemory,
			BusySeconds: c.Busy.Seconds(), WaitingSeconds: c.Waiting.Seconds(), BlockedSeconds: c.Blocked.Seconds(),
		})
	}
	return run
}

// DescribeComponent names a component and its kind.
func DescribeComponent(c *model.Component) result.Component {
	kind, stage := c.Spec.Class()
	return result.Component{RefID: string(c.RefID), Name: c.Name, Kind: kind, Stage: result.Stage(stage.String())}
}

// Shape describes the data flows of a package, as they will run.
func Shape(pkg *model.Package) (result.Package, error) {
	shape := result.Package{Path: pkg.Name}
	for task := range pkg.DataFlows() {
		planned, err := plan.New(task.DataFlow)
		if err != nil {
			return shape, err
		}
		shape.DataFlows = append(shape.DataFlows, DescribeFlow(task.Name, planned))
	}
	return shape, nil
}

// DescribeFlow gives the components, paths and trees of a plan, each in the order of the plan.
func DescribeFlow(name string, planned *plan.Flow) result.DataFlow {
	flow := result.DataFlow{Name: name, Components: []result.Component{}, Paths: []result.Path{}, Trees: []result.Tree{}}
	places := map[*plan.Tree]int{}
	for i, tree := range planned.Trees {
		places[tree] = i + 1
		described := result.Tree{Components: []string{string(tree.Root.Node.RefID)}, RowBytes: tree.RowBytes, RowsPerBuffer: tree.RowsPerBuffer}
		for _, in := range tree.Inputs {
			described.Components = append(described.Components, string(in.Node.RefID))
		}
		flow.Trees = append(flow.Trees, described)
	}
	for _, node := range planned.Nodes {
		flow.Components = append(flow.Components, DescribeComponent(node.Component))
		for _, in := range node.Inputs {
			from := in.From
			flow.Paths = append(flow.Paths, result.Path{From: string(from.Node.RefID), To: string(node.RefID), Output: from.Name, Tree: places[from.Tree]})
		}
	}
	return flow
}
