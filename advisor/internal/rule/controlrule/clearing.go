package controlrule

import (
	"slices"
	"strings"

	"github.com/ssistune/ssistune/internal/footprint"
	"github.com/ssistune/ssistune/internal/model"
	"github.com/ssistune/ssistune/internal/sqltext"
)

// clears reports whether a package empties a table, or deletes from it. Every package of a project may
// ask this of every other, so only the statements that hold the table's name are scanned.
func clears(pkg *model.Package, table sqltext.Name) bool {
	key := table.Key()
	for scope := range pkg.Walk() {
		if mentions(scope.Task, key) && slices.ContainsFunc(footprint.OfTask(scope).Tables, func(t footprint.Table) bool {
			return (t.Action.Empties() || t.Action == sqltext.Delete || t.Action == sqltext.Merge) && table.MayBe(t.Table)
		}) {
			return true
		}
	}
	return false
}

func mentions(task *model.Task, key string) bool {
	holdsKey := func(sql string) bool { return strings.Contains(strings.ToUpper(sql), key) }
	if task.DataFlow == nil {
		return task.ExecuteSQL != nil && holdsKey(task.ExecuteSQL.SQL)
	}
	for i := range task.DataFlow.Components {
		if sql, _ := task.DataFlow.Components[i].Property(model.SQLCommand); holdsKey(sql.Value) {
			return true
		}
	}
	return false
}

// mayClearAny reports whether a package does something unseen, which could be to empty any table.
func mayClearAny(pkg *model.Package) bool {
	for scope := range pkg.Walk() {
		if mayClearTables(scope.Task) && footprint.OfTask(scope).Unknown != "" {
			return true
		}
	}
	return pkg.HasOpaqueConfiguration()
}

func mayClearTables(task *model.Task) bool {
	switch {
	case task.ExecutePackage != nil:
		// A child in the same project is looked at in its own right.
		return task.ExecutePackage.Connection != ""
	case task.DataFlow != nil, task.FileSystem != nil:
		return false
	default:
		return task.Kind != "SendMailTask" && task.Kind != "FtpTask"
	}
}
