package controlrule

import (
	"slices"

	"github.com/ssistune/ssistune/advisor/internal/rule"
	"github.com/ssistune/ssistune/internal/footprint"
	"github.com/ssistune/ssistune/internal/model"
	"github.com/ssistune/ssistune/internal/sqltext"
)

// clearing is what some packages empty or delete from.
type clearing struct {
	// tables is keyed by the names' Key.
	tables map[string][]sqltext.Name
	// opaque says that they do something unseen, which could be to empty any table.
	opaque bool
}

var familyClearing = &rule.Survey[clearing]{Take: clearingBy}

func clearingBy(packages []*model.Package) clearing {
	c := clearing{tables: map[string][]sqltext.Name{}}
	for _, pkg := range packages {
		c.opaque = c.opaque || pkg.HasOpaqueConfiguration()
		for scope := range pkg.Walk() {
			touched := footprint.OfTask(scope)
			c.opaque = c.opaque || touched.Unknown != "" && mayClearTables(scope.Task)
			for _, t := range touched.Tables {
				if t.Action.Empties() || t.Action == sqltext.Delete || t.Action == sqltext.Merge {
					c.tables[t.Table.Key()] = append(c.tables[t.Table.Key()], t.Table)
				}
			}
		}
	}
	return c
}

func (c clearing) clears(table sqltext.Name) bool {
	return slices.ContainsFunc(c.tables[table.Key()], table.MayBe)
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
