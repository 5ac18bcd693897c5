package component

import (
	"fmt"

	"github.com/ssistune/ssistune/engine/internal/dataflow"
	"github.com/ssistune/ssistune/engine/internal/eval"
	"github.com/ssistune/ssistune/internal/plan"
	"github.com/ssistune/ssistune/internal/textual"
)

// computedColumns is Derived Column and Data Conversion, which differ only in where a column's program comes from.
type computedColumns struct {
	node    *plan.Node
	codes   errorCodes
	compile func(plan.Column) (*eval.Program, error)
}

func newDerivedColumn(env *Environment, node *plan.Node) *computedColumns {
	return &computedColumns{node, derivedCodes, func(column plan.Column) (*eval.Program, error) {
		return eval.CompileAs(column.Expression, env.scopeOf(node), column.Type)
	}}
}

func newDataConversion(node *plan.Node) *computedColumns {
	return &computedColumns{node, conversionCodes, func(column plan.Column) (*eval.Program, error) {
		from, err := madeFrom(node, column)
		if err != nil {
			return nil, err
		}
		return eval.Conversion(from.Slot, from.Type, column.Type, textual.Style{Fast: column.FastParse})
	}}
}

func (c *computedColumns) NewStep(int) (dataflow.Step, error) {
	columns := c.node.Outputs[0].Added
	subjects, programs := each(columns, columnSubject), make([]*eval.Program, len(columns))
	for i, column := range columns {
		err := checkFastParse(column)
		if err == nil {
			programs[i], err = c.compile(column)
		}
		if err != nil {
			return dataflow.Step{}, fmt.Errorf("column %q: %w", column.Name, err)
		}
	}
	failed := newErrorRows(c.node, c.codes)
	return dataflow.Step{Work: func(_ *dataflow.Thread, b *dataflow.Batch) error {
		for i, program := range programs {
			for _, fault := range program.Eval(b.Columns, b.Size, b.Rows, b.Columns[columns[i].Slot]) {
				failed.add(&subjects[i], fault)
			}
		}
		return failed.apply(b)
	}}, nil
}

func checkFastParse(column plan.Column) error {
	if column.FastParse && !column.Type.Kind.AllowsFastParse() {
		return fmt.Errorf("FastParse is only for integers, dates and times, not for %s", column.Type)
	}
	return nil
}
