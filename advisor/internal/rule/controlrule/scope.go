package controlrule

import (
	"fmt"
	"strings"

	"github.com/ssistune/ssistune/advisor/internal/rule"
	"github.com/ssistune/ssistune/internal/footprint"
	"github.com/ssistune/ssistune/internal/model"
	"github.com/ssistune/ssistune/internal/plan"
	"github.com/ssistune/ssistune/internal/sqltext"
)

func refIDOf(scope *model.Scope) model.RefID {
	if scope.Task == nil {
		return model.PackageRefID
	}
	return scope.Task.RefID
}

// findingOn starts a finding on a task, a container or the package.
func findingOn(scope *model.Scope, format string, args ...any) rule.Finding {
	return rule.Finding{Object: refIDOf(scope), Line: scope.Executable().Line, Message: fmt.Sprintf(format, args...)}
}

func rootOf(pass *rule.Pass) *model.Scope { return &model.Scope{Package: pass.Package} }

// withRoot lists the package itself, and then all in it that can run.
func withRoot(pass *rule.Pass) []*model.Scope {
	return append([]*model.Scope{rootOf(pass)}, pass.Scopes...)
}

// tasksIn lists the enabled tasks in a container, at any depth, or else the task itself.
func tasksIn(scope *model.Scope) []*model.Scope {
	if scope.Disabled() {
		return nil
	}
	if scope.Task != nil && scope.Task.Container == nil {
		return []*model.Scope{scope}
	}
	var tasks []*model.Scope
	for _, child := range footprint.Children(scope) {
		tasks = append(tasks, tasksIn(child)...)
	}
	return tasks
}

func isDataFlow(scope *model.Scope) bool { return scope.Task.DataFlow != nil }

// movesData reports whether a task is of a kind that takes long, and wants processors and memory of its own.
func movesData(scope *model.Scope) bool {
	return isDataFlow(scope) || scope.Task.ExecutePackage != nil || scope.Task.BulkInsert != nil
}

// inTransaction reports whether a task starts or joins a distributed transaction, or may.
func inTransaction(scope *model.Scope) bool {
	for ; scope != nil; scope = scope.Parent {
		switch e := scope.Executable(); {
		case e.Transaction == model.Required || e.Overridden(model.TransactionOption):
			return true
		case e.Transaction == model.NotSupported:
			return false
		}
	}
	return false
}

// scriptOf scans the SQL of an Execute SQL task. It is zero for other tasks, and where the SQL is not known.
func scriptOf(scope *model.Scope) sqltext.Script {
	if run := scope.Task.ExecuteSQL; run != nil && !scope.Task.Overridden(model.SQLStatementSource) && !strings.Contains(run.SQL, model.Withheld) {
		return sqltext.Scan(run.SQL)
	}
	return sqltext.Script{}
}

// queryOf returns what a database source or a Lookup reads.
func queryOf(node *plan.Node) (model.Query, bool) {
	switch spec := node.Spec.(type) {
	case model.DatabaseSource:
		return spec.Query, true
	case model.Lookup:
		return spec.Query, !spec.FromCache
	default:
		return model.Query{}, false
	}
}

// connectionOf names the connection of a database source, a Lookup or a database destination.
func connectionOf(node *plan.Node) string {
	if spec, ok := node.Spec.(model.DatabaseDestination); ok {
		return spec.Connection
	}
	query, _ := queryOf(node)
	return query.Connection
}
