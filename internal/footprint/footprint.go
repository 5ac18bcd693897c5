// Package footprint tells what tasks read and write, and which of them can run at the same time.
//
// It errs on the side of "unknown" and "may be the same". Even so it knows only what a package
// says: two names that differ can still meet in a view, a synonym, a trigger or a foreign key.
// Advice that rests on it must say so; Caveat has the words.
package footprint

import (
	"github.com/ssistune/ssistune/internal/model"
	"github.com/ssistune/ssistune/internal/sqltext"
)

// Caveat goes with any claim that tasks are independent.
const Caveat = "Views, triggers and foreign keys do not show in a package: check that none ties these tables together."

// Footprint is what something touches when it runs.
type Footprint struct {
	Tables    []Table
	Files     []File
	Variables []Variable
	// Sessions are the connections that it uses and that keep one session for all their tasks.
	Sessions []*model.Connection
	// Unknown, if set, says why it may touch more, as in `"Load" calls a procedure or dynamic SQL`.
	Unknown string
}

// Table is one use of a table.
type Table struct {
	sqltext.Use
	// Connection is nil if the package does not have the one that it names.
	Connection *model.Connection
	// Unsettled is set if the connection can lead to another database at run time than it does as saved.
	Unsettled bool
}

// File is one use of a file, a folder or a cache.
type File struct {
	// Connection is nil if a variable holds the path.
	Connection *model.Connection
	// Path is empty if it is known only at run time, and for a cache in memory.
	Path   string
	Writes bool
}

// Variable is one use of a variable or a parameter.
type Variable struct {
	Name string
	// Declared tells apart variables of one name. It is nil for those that SSIS itself provides.
	Declared *model.Variable
	Writes   bool
}

// Of returns the footprint of a task or of the package, with all that it contains and its event
// handlers. What is disabled touches nothing.
func Of(scope *model.Scope) Footprint {
	var c collector
	c.tree(scope)
	return c.Footprint
}

// OfTask is like Of, but leaves out the tasks and event handlers inside.
func OfTask(scope *model.Scope) Footprint {
	var c collector
	if !scope.Disabled() {
		c.task(scope)
	}
	return c.Footprint
}

// OfComponent returns the footprint of one component of the data flow in scope.
func OfComponent(scope *model.Scope, component *model.Component) Footprint {
	c := collector{scope: scope}
	c.component(component)
	return c.Footprint
}

// OfConnection returns the variables that decide where a connection leads.
func OfConnection(scope *model.Scope, name string) Footprint {
	c := collector{scope: scope, subject: name}
	c.connection(name)
	return c.Footprint
}

// Children returns the tasks directly inside a container or the package, disabled or not.
func Children(scope *model.Scope) []*model.Scope {
	tasks, _ := contents(scope)
	return scopesOf(scope, tasks)
}

func contents(scope *model.Scope) ([]model.Task, []model.Constraint) {
	switch {
	case scope.Task == nil:
		return scope.Package.Tasks, scope.Package.Constraints
	case scope.Task.Container != nil:
		return scope.Task.Container.Tasks, scope.Task.Container.Constraints
	default:
		return nil, nil
	}
}

func scopesOf(parent *model.Scope, tasks []model.Task) []*model.Scope {
	scopes := make([]*model.Scope, len(tasks))
	for i := range tasks {
		scopes[i] = &model.Scope{Package: parent.Package, Task: &tasks[i], Parent: parent}
	}
	return scopes
}
