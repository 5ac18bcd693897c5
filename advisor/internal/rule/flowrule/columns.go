package flowrule

import (
	"slices"

	"github.com/ssistune/ssistune/advisor/internal/rule"
	"github.com/ssistune/ssistune/internal/model"
	"github.com/ssistune/ssistune/internal/plan"
)

func columnsWhere(out *plan.Output, keep func(*model.Column) bool) (columns []*model.Column) {
	for i := range out.Columns {
		if keep(&out.Columns[i]) {
			columns = append(columns, &out.Columns[i])
		}
	}
	return columns
}

// widthOf takes a type that SSIS would refuse, as an external column can have, for no width.
func widthOf(t model.Type) int {
	if t.Validate() != nil {
		return 0
	}
	return plan.ColumnBytes(t)
}

func totalWidth(columns []*model.Column) (bytes int) {
	for _, c := range columns {
		bytes += widthOf(c.Type)
	}
	return bytes
}

// declares reports whether a component chooses the types of its columns, rather than copies them from its input.
func declares(n *plan.Node) bool {
	return n.Stage() == model.Source || is[model.DerivedColumn](n) || is[model.DataConversion](n) || is[model.Lookup](n)
}

// failsLoudly reports whether a bad value stops the flow. Otherwise the flow relies on where and how it is parsed.
func failsLoudly(c *model.Column) bool { return c.Dispositions == model.Dispositions{} }

// use is one thing that a tree does with a column.
type use struct {
	by *plan.Node
	// as is the type that the value is converted to or loaded as. It is zero for any other use.
	as model.Type
}

// usesIn lists what the components of a tree do with each column.
func usesIn(flow *rule.Flow, tree *plan.Tree) map[model.LineageID][]use {
	uses := map[model.LineageID][]use{}
	for _, in := range tree.Inputs {
		for _, listed := range in.Columns {
			uses[listed.Lineage] = append(uses[listed.Lineage], use{in.Node, loadedAs(in, listed)})
		}
		for _, out := range in.Node.Outputs {
			for _, made := range columnsWhere(out, flow.Used.Needs) {
				u := use{by: in.Node}
				if is[model.DataConversion](in.Node) && failsLoudly(made) {
					u.as = made.Type
				}
				for _, id := range made.From {
					uses[id] = append(uses[id], u)
				}
			}
		}
	}
	return uses
}

func loadedAs(in *plan.Input, listed model.InputColumn) model.Type {
	i := slices.IndexFunc(in.ExternalColumns, func(c model.TableColumn) bool { return c.Name == listed.External })
	if i < 0 || !is[model.DatabaseDestination](in.Node) || in.Dispositions != (model.Dispositions{}) {
		return model.Type{}
	}
	return in.ExternalColumns[i].Type
}

// soleType returns the one type that all uses of a column turn it into, or zero.
func soleType(uses []use) model.Type {
	if len(uses) == 0 || slices.ContainsFunc(uses, func(u use) bool { return u.as != uses[0].as }) {
		return model.Type{}
	}
	return uses[0].as
}
