package rule

import (
	"errors"
	"iter"

	"github.com/ssistune/ssistune/internal/model"
	"github.com/ssistune/ssistune/internal/plan"
)

// Unplanned is a Data Flow task that is broken or unfinished. Its components can be judged only one by one.
type Unplanned struct {
	*model.Scope
	Fault *model.FileError
}

// IsUnfinished reports whether the fault is an input without a path, which is usual while a flow is being drawn.
func (u Unplanned) IsUnfinished() bool { return errors.Is(u.Fault, plan.ErrUnattached) }

// FedInUnplanned yields each component of those flows that a path leads to, with the one at the path's start.
func (p *Pass) FedInUnplanned() iter.Seq2[*model.Component, *model.Component] {
	return func(yield func(fed, feeder *model.Component) bool) {
		for _, u := range p.Unplanned {
			flow := u.Task.DataFlow
			owners, starts := map[model.RefID]*model.Component{}, map[model.RefID]model.RefID{}
			for _, path := range flow.Paths {
				starts[path.To] = path.From
			}
			for i, c := range flow.Components {
				for _, out := range c.Outputs {
					owners[out.RefID] = &flow.Components[i]
				}
			}
			for i, c := range flow.Components {
				if len(c.Inputs) == 0 {
					continue
				}
				if feeder := owners[starts[c.Inputs[0].RefID]]; feeder != nil && !yield(&flow.Components[i], feeder) {
					return
				}
			}
		}
	}
}
