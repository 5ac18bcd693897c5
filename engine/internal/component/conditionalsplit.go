package component

import (
	"errors"
	"fmt"

	"github.com/ssistune/ssistune/engine/internal/dataflow"
	"github.com/ssistune/ssistune/engine/internal/eval"
	"github.com/ssistune/ssistune/internal/model"
	"github.com/ssistune/ssistune/internal/plan"
	"github.com/ssistune/ssistune/internal/vector"
)

var errNullCondition = errors.New("it is NULL, where true or false is needed")

type conditionalSplit struct {
	env  *Environment
	node *plan.Node
}

// splitCase is one condition, with the work space of one lane.
type splitCase struct {
	subject
	output    int
	condition *eval.Program
	answers   *vector.Vector
	met, left vector.Rows
}

func (s *conditionalSplit) NewStep(int) (dataflow.Step, error) {
	var cases []*splitCase
	for i, out := range s.node.Outputs {
		if out.Role != model.Main {
			continue
		}
		c := &splitCase{subject: subject{name: fmt.Sprintf("the condition of %q", out.Name), Dispositions: out.Dispositions}, output: i}
		var err error
		if c.condition, err = eval.Compile(out.Condition, s.env.scopeOf(s.node)); err != nil {
			return dataflow.Step{}, fmt.Errorf("%s: %w", c.name, err)
		}
		if c.condition.Type().Kind != model.Bool {
			return dataflow.Step{}, fmt.Errorf("%s gives %s, not DT_BOOL", c.name, c.condition.Type())
		}
		c.answers = vector.New(c.condition.Type())
		cases = append(cases, c)
	}
	failed, fallback := newErrorRows(s.node, splitCodes), s.node.Output(model.Unmatched)
	return dataflow.Step{Work: func(_ *dataflow.Thread, b *dataflow.Batch) error {
		rows := b.Rows
		for _, c := range cases {
			c.divide(b, rows, failed)
			b.Out[c.output], rows = c.met, c.left
		}
		if fallback >= 0 {
			b.Out[fallback] = rows
		}
		return failed.apply(b)
	}}, nil
}

// divide sorts rows into those that meet the condition and those left for the next. An ignored failure is false.
func (c *splitCase) divide(b *dataflow.Batch, rows vector.Rows, failed *errorRows) {
	faults := c.condition.Eval(b.Columns, b.Size, rows, c.answers)
	met, left, answers := c.met[:0], c.left[:0], c.answers
	for _, row := range rows {
		isNull := answers.IsNull(int(row))
		if hasFault := len(faults) > 0 && faults[0].Row == row; hasFault || isNull {
			fault := eval.Fault{Row: row, Err: errNullCondition}
			if hasFault {
				fault, faults = faults[0], faults[1:]
			}
			if !failed.add(&c.subject, fault) {
				continue
			}
		}
		if !isNull && answers.Ints[row] != 0 {
			met = append(met, row)
		} else {
			left = append(left, row)
		}
	}
	c.met, c.left = met, left
}
