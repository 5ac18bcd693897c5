package dtsx

import (
	"cmp"
	"strings"

	"github.com/ssistune/ssistune/internal/model"
)

// outcomes are in the order in which files number them.
var outcomes = []model.Outcome{model.Success, model.Failure, model.Completion, model.Cancellation}

// contents reads the tasks of a package or a container, and the constraints between them.
func (r *reader) contents(e *element, id model.RefID) (tasks []model.Task, constraints []model.Constraint) {
	siblings := map[string]model.RefID{}
	for _, child := range e.All("Executables", "Executable") {
		task := r.task(child, id)
		if siblings[string(task.RefID)] != "" {
			r.failf(child.Line, "two tasks have the refId %s", task.RefID)
		}
		siblings[string(task.RefID)], siblings[strings.ToUpper(unscreened(child, "DTSID"))] = task.RefID, task.RefID
		tasks = append(tasks, task)
	}
	delete(siblings, "")
	for _, child := range e.All("PrecedenceConstraints", "PrecedenceConstraint") {
		constraints = append(constraints, r.constraint(child, siblings))
	}
	r.refuseCycle(constraints)
	return tasks, constraints
}

func (r *reader) constraint(e *element, siblings map[string]model.RefID) model.Constraint {
	const expressionOnly, outcomeOnly, either = 1, 2, 4
	o := r.executableObject(e)
	c := model.Constraint{From: siblings[e.Get("From")], To: siblings[e.Get("To")], Or: !o.flag("LogicalAnd"), Line: e.Line}
	for _, stub := range e.All("", "Executable") {
		end := &c.To
		if isFrom, _ := parseFlag(stub.Get("IsFrom")); isFrom {
			end = &c.From
		}
		*end = siblings[strings.ToUpper(stub.Get("IDREF"))]
	}
	if c.From == "" || c.To == "" {
		r.failf(e.Line, "a precedence constraint names a task that is not in its container")
	}
	operation := o.number("EvalOp", outcomeOnly)
	if operation < expressionOnly || operation > either {
		r.failf(o.LineOf("EvalOp"), "EvalOp is not from 1 to 4")
	}
	if operation != expressionOnly {
		c.Outcome = choice(o, "Value", 0, outcomes...)
	}
	if operation != outcomeOnly {
		c.Expression, c.EitherSuffices = r.expression("", unscreened(e, "Expression")), operation == either
	}
	return c
}

// refuseCycle spares all who follow constraints from going round for ever. The designer draws no cycle.
func (r *reader) refuseCycle(constraints []model.Constraint) {
	waiting, successors := map[model.RefID]int{}, map[model.RefID][]model.RefID{}
	for _, c := range constraints {
		waiting[c.To]++
		successors[c.From] = append(successors[c.From], c.To)
	}
	var released []model.RefID
	for task, next := range successors {
		if waiting[task] == 0 {
			released = append(released, next...)
		}
	}
	for ; len(released) > 0; released = released[1:] {
		if waiting[released[0]]--; waiting[released[0]] == 0 {
			released = append(released, successors[released[0]]...)
		}
	}
	for _, c := range constraints {
		if waiting[c.From] > 0 {
			r.failf(c.Line, "the precedence constraints that lead to %s form a cycle", c.To)
		}
	}
}

func (r *reader) container(e *element, id model.RefID, kind model.ContainerKind) *model.Container {
	c := &model.Container{Kind: kind}
	c.Tasks, c.Constraints = r.contents(e, id)
	switch kind {
	case model.ForLoop:
		expression := func(name string) string { return r.expression(name, unscreened(e, name)) }
		c.Init, c.Condition, c.Step = expression("InitExpression"), expression("EvalExpression"), expression("AssignExpression")
	case model.ForeachLoop:
		c.Enumerator = r.enumerator(e)
	}
	return c
}

func (r *reader) eventHandler(e *element, owner model.RefID) model.Task {
	name := cmp.Or(unscreened(e, "EventName"), unscreened(e, "CreationName"))
	t := model.Task{Name: name, Kind: "EventHandler", RefID: refID(e, string(owner), ".EventHandlers[", name, "]"), Variables: r.variables(e)}
	t.Container = r.container(e, t.RefID, model.EventHandler)
	t.Executable = r.executable(e, r.executableObject(e), t.RefID)
	return t
}
