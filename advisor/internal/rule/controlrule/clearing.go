package controlrule

import (
	"runtime"
	"slices"
	"sync"
	"weak"

	"github.com/ssistune/ssistune/internal/footprint"
	"github.com/ssistune/ssistune/internal/model"
	"github.com/ssistune/ssistune/internal/sqltext"
)

// clearing is what a package does to get rid of rows.
type clearing struct {
	// tables holds, by their keys, those that it empties or deletes from.
	tables map[string][]sqltext.Name
	// opaque is set if it may clear any other.
	opaque bool
}

// clearings spares each package of a project from scanning all the others again. An entry goes with its package.
var clearings sync.Map

func clearingOf(pkg *model.Package) clearing {
	key := weak.Make(pkg)
	if known, ok := clearings.Load(key); ok {
		return known.(clearing)
	}
	c := clearing{tables: map[string][]sqltext.Name{}, opaque: pkg.HasOpaqueConfiguration()}
	for scope := range pkg.Walk() {
		touched := footprint.OfTask(scope)
		c.opaque = c.opaque || touched.Unknown != "" && mayClearTables(scope.Task)
		for _, t := range touched.Tables {
			if t.Action.Empties() || t.Action == sqltext.Delete || t.Action == sqltext.Merge {
				c.tables[t.Table.Key()] = append(c.tables[t.Table.Key()], t.Table)
			}
		}
	}
	clearings.Store(key, c)
	runtime.AddCleanup(pkg, func(key weak.Pointer[model.Package]) { clearings.Delete(key) }, key)
	return c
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

func (c clearing) clears(table sqltext.Name) bool {
	return slices.ContainsFunc(c.tables[table.Key()], table.MayBe)
}
