package plan

import (
	"fmt"
	"slices"

	"github.com/ssistune/ssistune/internal/model"
)

// layout assigns outputs to trees and columns to slots, one node at a time in flow order.
type layout struct {
	flow *Flow
	keep func(*model.Column) bool
	// numbers counts the columns that optimized mode drops too, so that the mode changes no ErrorColumn.
	numbers map[*model.Column]int
}

func (l *layout) place(node *Node) error {
	for _, in := range node.Inputs {
		in.From.Tree.Inputs = append(in.From.Tree.Inputs, in)
		for _, column := range in.Columns {
			if in.From.Visible.index(column.Lineage) < 0 {
				return lineError{missingColumn(column.Lineage), column.Line}
			}
		}
	}
	for _, out := range node.Outputs {
		if err := l.join(out); err != nil {
			return err
		}
		for i := range out.Columns {
			if err := l.add(out, &out.Columns[i]); err != nil {
				return lineError{fmt.Errorf("column %q: %w", out.Columns[i].Name, err), out.Columns[i].Line}
			}
		}
	}
	return nil
}

// join puts an output in the tree of its input, or at the root of a new one.
func (l *layout) join(out *Output) error {
	if out.SynchronousInput == "" {
		out.Tree = &Tree{Root: out}
		// SSIS plans no tree for an error output that leads nowhere.
		if out.To != nil || out.Role != model.Errors {
			l.flow.Trees = append(l.flow.Trees, out.Tree)
		}
		return nil
	}
	for _, in := range out.Node.Inputs {
		if in.RefID == out.SynchronousInput {
			out.Tree, out.Visible = in.From.Tree, slices.Clone(in.From.Visible)
			return nil
		}
	}
	return fmt.Errorf("output %q is synchronous with %s, which is not one of its inputs", out.Name, out.SynchronousInput)
}

func (l *layout) add(out *Output, column *model.Column) error {
	if !l.keep(column) || out.To == nil && out.Role == model.Errors {
		return nil
	}
	if err := column.Type.Validate(); err != nil {
		return err
	}
	for _, id := range column.From {
		if !slices.ContainsFunc(out.Node.Inputs, func(in *Input) bool { return in.From.Visible.index(id) >= 0 }) {
			return missingColumn(id)
		}
	}
	if Schema(out.Added).index(column.Lineage) >= 0 {
		return fmt.Errorf("another column of its output has the lineage id %q", column.Lineage)
	}
	placed := Column{Column: column, Slot: len(out.Tree.Slots), Origin: out.Node.Name, Number: l.numbers[column]}
	if replaced := out.Visible.index(column.Lineage); replaced >= 0 {
		placed.Origin = out.Visible[replaced].Origin
		out.Visible[replaced] = placed
	} else {
		out.Visible = append(out.Visible, placed)
		out.Tree.RowBytes += ColumnBytes(column.Type)
	}
	out.Tree.Slots = append(out.Tree.Slots, column.Type)
	out.Added = append(out.Added, placed)
	return nil
}

func missingColumn(id model.LineageID) error {
	return fmt.Errorf("no column upstream has the lineage id %q", id)
}
