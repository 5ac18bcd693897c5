package extract

import (
	"fmt"
	"iter"
	"slices"
	"strings"

	"github.com/ssistune/ssistune/internal/model"
	"github.com/ssistune/ssistune/internal/plan"
)

// graph follows and changes the paths of a flow. Removing a component moves the others.
type graph struct{ flow *model.DataFlow }

func (g graph) component(id model.RefID) *model.Component {
	return &g.flow.Components[slices.IndexFunc(g.flow.Components, func(c model.Component) bool { return c.RefID == id })]
}

// next returns the component that is attached to an output, or nil.
func (g graph) next(out *model.Output) *model.Component {
	for _, path := range g.flow.Paths {
		for i := 0; path.From == out.RefID && i < len(g.flow.Components); i++ {
			if c := &g.flow.Components[i]; slices.ContainsFunc(c.Inputs, func(in model.Input) bool { return in.RefID == path.To }) {
				return c
			}
		}
	}
	return nil
}

// columns yields every column of the flow, with the component that defines it.
func (g graph) columns() iter.Seq2[*model.Component, *model.Column] {
	return func(yield func(*model.Component, *model.Column) bool) {
		for i := range g.flow.Components {
			for _, out := range g.flow.Components[i].Outputs {
				for j := range out.Columns {
					if !yield(&g.flow.Components[i], &out.Columns[j]) {
						return
					}
				}
			}
		}
	}
}

// isReplaced reports whether some component gives a column new values.
func (g graph) isReplaced(id model.LineageID) bool {
	definitions := 0
	for _, column := range g.columns() {
		if column.Lineage == id {
			definitions++
		}
	}
	return definitions > 1
}

// onlyExit returns the one output by which rows leave a component.
func (g graph) onlyExit(c *model.Component) (*model.Output, error) {
	var exits []*model.Output
	for i := range c.Outputs {
		if g.next(&c.Outputs[i]) != nil {
			exits = append(exits, &c.Outputs[i])
		}
	}
	if len(exits) != 1 || exits[0].Role == model.Errors {
		return nil, fmt.Errorf("%q sends its rows more than one way", c.Name)
	}
	return exits[0], nil
}

// checkUncited makes sure that no expression would lose a column that it cites by its component.
func (g graph) checkUncited(c *model.Component) error {
	cites := func(expression string) bool {
		return strings.Contains(expression, c.Name+"].") || strings.Contains(expression, c.Name+".")
	}
	for _, other := range g.flow.Components {
		for _, out := range other.Outputs {
			if cites(out.Condition) || slices.ContainsFunc(out.Columns, func(column model.Column) bool { return cites(column.Expression) }) {
				return fmt.Errorf("an expression of %q cites %q by name", other.Name, c.Name)
			}
		}
	}
	return nil
}

// bypass removes a component, and joins what fed it to what one of its outputs fed.
func (g graph) bypass(id, exit model.RefID) {
	input := g.component(id).Inputs[0].RefID
	in := slices.IndexFunc(g.flow.Paths, func(p model.Path) bool { return p.To == input })
	out := slices.IndexFunc(g.flow.Paths, func(p model.Path) bool { return p.From == exit })
	g.flow.Paths[in].To = g.flow.Paths[out].To
	g.flow.Paths = slices.Delete(g.flow.Paths, out, out+1)
	g.flow.Components = slices.DeleteFunc(g.flow.Components, func(c model.Component) bool { return c.RefID == id })
}

func (g graph) dropUnread(out *model.Output) {
	if planned, err := plan.New(g.flow); err == nil {
		DropUnread(g.flow, out, planned.Usage())
	}
}

// DropUnread removes the columns of an output that nothing needs, and those that are made from them.
// The others keep their numbers.
func DropUnread(flow *model.DataFlow, out *model.Output, usage plan.Usage) {
	flow.PinColumnNumbers()
	dropped := map[model.LineageID]bool{}
	drop := func(from *model.Output, goes func(model.Column) bool) {
		from.Columns = slices.DeleteFunc(from.Columns, func(c model.Column) bool {
			if usage.Needs(&c) || !goes(c) {
				return false
			}
			dropped[c.Lineage] = true
			return true
		})
	}
	drop(out, func(model.Column) bool { return true })
	for known := 0; known < len(dropped); {
		known = len(dropped)
		for _, c := range flow.Components {
			for i := range c.Outputs {
				drop(&c.Outputs[i], func(c model.Column) bool {
					return dropped[c.Lineage] || slices.ContainsFunc(c.From, func(id model.LineageID) bool { return dropped[id] })
				})
			}
		}
	}
}
