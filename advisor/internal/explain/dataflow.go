package explain

import (
	"errors"
	"slices"
	"strings"

	"github.com/ssistune/ssistune/advisor/internal/runner"
	"github.com/ssistune/ssistune/advisor/result"
	"github.com/ssistune/ssistune/internal/model"
	"github.com/ssistune/ssistune/internal/plan"
)

var (
	blockingClasses = [...]result.Blocking{
		plan.Streams: result.Streaming, plan.BlocksPartly: result.PartlyBlocking, plan.Blocks: result.FullyBlocking, plan.MayBlock: result.UnknownBlocking,
	}
	limits = [...]result.BufferLimit{
		plan.ByMaxRows: result.MaxRowsLimit, plan.ByBufferSize: result.BufferSizeLimit,
		plan.BySmallestBuffer: result.SmallestBuffer, plan.ByLargestBuffer: result.LargestBuffer,
	}
	contents = [...]result.Content{
		plan.Buffers: result.BufferContent, plan.AllRows: result.RowContent, plan.Groups: result.GroupContent,
		plan.WholeReference: result.FullCacheContent, plan.RecentMatches: result.PartialCacheContent,
		plan.BLOBData: result.BLOBContent, plan.Undisclosed: result.UnknownContent,
	}
)

func (e *Explanation) dataFlow(scope *model.Scope, volume plan.Volume) result.DataFlow {
	task := scope.Task
	var known knowledge
	effective := *task
	effective.DataFlow = new(*task.DataFlow)
	effective.DataFlow.Settings, known = e.settings(scope)
	planned, err := plan.OfTask(scope.Package, &effective)
	if err != nil {
		return e.unplanned(scope, err)
	}

	flow := runner.DescribeFlow(task.Name, planned)
	flow.RefID, flow.Dropped, flow.Threads = string(task.RefID), dropped(task.DataFlow, planned), threads(planned)
	if known.threads {
		flow.Threads.EngineThreads = planned.Settings.EngineThreads
	}
	for i, node := range planned.Nodes {
		flow.Components[i] = component(node.Component)
		e.overridden(node.RefID, &node.Saved, model.CacheType)
	}
	columns := planned.DeclaredColumns()
	for i, tree := range planned.Trees {
		described := &flow.Trees[i]
		described.Columns, described.RowsPerBuffer = widestFirst(columns[tree]), 0
		if known.buffers {
			described.RowsPerBuffer, described.LimitedBy, described.BufferBytes = tree.RowsPerBuffer, limits[planned.Limit(tree)], tree.OneBufferBytes()
		}
	}
	if len(planned.Trees) > 0 {
		flow.Memory = memory(planned.Holdings(volume), known)
	}
	return flow
}

func component(c *model.Component) result.Component {
	described := runner.DescribeComponent(c)
	other, isOther := c.Spec.(model.Other)
	described.Blocking, described.Unrecognized = blockingClasses[plan.BlockingOf(c)], isOther && !other.Kind.ComesWithSSIS()
	return described
}

// unplanned describes what the file shows of a flow without a plan: its components and its paths.
func (e *Explanation) unplanned(scope *model.Scope, err error) result.DataFlow {
	task := scope.Task
	if fault, ok := errors.AsType[*model.FileError](err); ok {
		// A flow that is turned off, or still being drawn, is not a fault of the file.
		if err = fault.Err; !scope.Disabled() && !errors.Is(err, plan.ErrUnattached) {
			e.Faults = append(e.Faults, fault)
		}
	}
	flow := result.DataFlow{RefID: string(task.RefID), Name: task.Name, Trees: []result.Tree{}, Unplanned: strings.TrimPrefix(err.Error(), task.Name+": ")}
	starts, ends := map[model.RefID]result.Path{}, map[model.RefID]string{}
	for i := range task.DataFlow.Components {
		c := &task.DataFlow.Components[i]
		flow.Components = append(flow.Components, component(c))
		for _, in := range c.Inputs {
			ends[in.RefID] = string(c.RefID)
		}
		for _, out := range c.Outputs {
			starts[out.RefID] = result.Path{From: string(c.RefID), Output: out.Name}
		}
	}
	for _, p := range task.DataFlow.Paths {
		path := starts[p.From]
		path.To = ends[p.To]
		flow.Paths = append(flow.Paths, path)
	}
	return flow
}

func dropped(flow *model.DataFlow, planned *plan.Flow) (names []string) {
	runs := map[model.RefID]bool{}
	for _, node := range planned.Nodes {
		runs[node.RefID] = true
	}
	for _, c := range flow.Components {
		if !runs[c.RefID] {
			names = append(names, c.Name)
		}
	}
	return names
}

func threads(planned *plan.Flow) *result.Threads {
	var t result.Threads
	for _, node := range planned.Nodes {
		if len(node.Inputs) == 0 {
			t.Sources++
		}
	}
	for _, tree := range planned.Trees {
		// A tree behind a blocking component starts only when the one before it has ended.
		if len(tree.Inputs) > 0 && plan.BlockingOf(tree.Root.Node.Component) != plan.Blocks {
			t.Workers++
		}
	}
	return &t
}

func widestFirst(declared []plan.DeclaredColumn) (columns []result.TreeColumn) {
	for _, c := range declared {
		// A column that is dropped was never checked, and one without a type has no width.
		if c.Type.Validate() == nil {
			columns = append(columns, result.TreeColumn{
				Name: c.Name, Type: c.Type.String(), Bytes: plan.ColumnBytes(c.Type), Component: string(c.Node.RefID), Unused: c.Unused, Dropped: c.Dropped,
			})
		}
	}
	slices.SortStableFunc(columns, func(a, b result.TreeColumn) int { return b.Bytes - a.Bytes })
	return columns
}

func memory(holdings []plan.Holding, known knowledge) (described []result.Holding) {
	for _, h := range holdings {
		holding := result.Holding{Content: contents[h.Content], RowBytes: h.RowBytes, Rows: h.Rows, Bytes: h.Bytes}
		if h.Node != nil {
			holding.Component = string(h.Node.RefID)
		}
		if h.Content == plan.Buffers && !known.buffers {
			holding.Bytes = 0
		}
		described = append(described, holding)
	}
	return described
}
