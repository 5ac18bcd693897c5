package footprint

import (
	"strings"

	"github.com/ssistune/ssistune/internal/model"
	"github.com/ssistune/ssistune/internal/sqltext"
)

const setAtRunTime = "gets its table or SQL at run time"

func (c *collector) tree(scope *model.Scope) {
	if scope.Disabled() {
		return
	}
	c.task(scope)
	for _, inner := range append(Children(scope), scopesOf(scope, scope.Executable().EventHandlers)...) {
		c.tree(inner)
	}
}

func (c *collector) task(scope *model.Scope) {
	c.scope, c.subject = scope, scope.Package.Name
	task := scope.Task
	if task != nil {
		c.subject = task.Name
	}
	c.overrides(&scope.Executable().Saved)
	_, constraints := contents(scope)
	for _, constraint := range constraints {
		c.expression(constraint.Expression)
	}
	switch {
	case task == nil:
	case task.Container != nil:
		c.loop(task.Container)
	case task.DataFlow != nil:
		for i := range task.DataFlow.Components {
			c.component(&task.DataFlow.Components[i])
		}
	case task.ExecuteSQL != nil:
		c.executeSQL(task)
	case task.Expression != nil:
		c.assignment(task.Expression.Assignment)
	case task.FileSystem != nil:
		c.fileSystem(task)
	case task.BulkInsert != nil:
		c.file(task.BulkInsert.FileConnection, false)
		if task.Overridden("DestinationTableName", "DestinationConnection", "SourceConnection") {
			c.unknown(setAtRunTime)
		} else {
			c.table(task.BulkInsert.Connection, task.BulkInsert.Table, sqltext.Insert)
		}
	case task.Script != nil:
		c.script(task.Script)
	case task.ExecutePackage != nil:
		c.bindings(task.ExecutePackage.Parameters)
		c.unknown("runs another package")
	case task.ExecuteProcess != nil:
		c.bindings(task.ExecuteProcess.Streams)
		c.unknown("starts a program")
	default:
		c.unknown("is a kind of task whose effects are not known")
	}
}

func (c *collector) script(script *model.Script) {
	for _, name := range script.ReadOnlyVariables {
		c.variable(name, false)
	}
	for _, name := range script.ReadWriteVariables {
		c.variable(name, true)
	}
	c.unknown("runs a script")
}

func (c *collector) loop(container *model.Container) {
	c.assignment(container.Init)
	c.expression(container.Condition)
	c.assignment(container.Step)
	each := container.Enumerator
	if each == nil {
		return
	}
	c.overrides(&each.Saved)
	for _, mapping := range each.Mappings {
		c.variable(mapping.Variable, true)
	}
	switch each.Kind {
	case model.EachFile:
		folder := File{Path: each.Folder}
		if len(each.Overrides) > 0 {
			folder.Path = ""
		}
		c.Files = append(c.Files, folder)
	case model.EachRow:
		// Going over a recordset moves its one cursor.
		c.variable(each.Variable, true)
	case model.EachFromVariable, model.EachItem:
		c.variable(each.Variable, false)
	default:
		c.unknown("goes over something that is not known")
	}
}

func (c *collector) assignment(text string) {
	target, value, assigns := strings.Cut(text, "=")
	// Real packages also assign with ":=".
	name, isVariable := strings.CutPrefix(strings.TrimSpace(strings.TrimSuffix(target, ":")), "@")
	if !assigns || !isVariable || strings.HasPrefix(value, "=") || strings.ContainsAny(name, "<>!") {
		c.expression(text)
		return
	}
	c.variable(strings.Trim(name, "[]"), true)
	c.expression(value)
}

func (c *collector) executeSQL(task *model.Task) {
	run := task.ExecuteSQL
	c.bindings(run.Parameters)
	for _, result := range run.Results {
		c.variable(result.Variable, true)
	}
	c.variable(run.SQLVariable, false)
	switch {
	case run.SQLVariable != "" || run.SQLConnection != "" || task.Overridden(model.SQLStatementSource, "Connection"):
		c.connection(run.Connection)
		c.unknown(setAtRunTime)
	case run.IsStoredProcedure:
		c.connection(run.Connection)
		c.unknown("calls a procedure")
	default:
		c.sql(run.Connection, run.SQL)
	}
}

func (c *collector) fileSystem(task *model.Task) {
	if task.Overridden("Source", "Destination", "Operation") {
		c.unknown("gets its paths at run time")
		return
	}
	use := func(operand model.FileOperand, writes bool) {
		if operand.Variable != "" {
			c.variable(operand.Variable, false)
			c.Files = append(c.Files, File{Writes: writes})
		} else if operand.Connection != "" {
			c.file(operand.Connection, writes)
		}
	}
	use(task.FileSystem.Source, !strings.HasPrefix(task.FileSystem.Operation, "Copy"))
	use(task.FileSystem.Destination, true)
}
