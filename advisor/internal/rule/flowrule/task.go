package flowrule

import (
	"fmt"
	"slices"

	"github.com/ssistune/ssistune/advisor/internal/rule"
	"github.com/ssistune/ssistune/internal/dtsx"
	"github.com/ssistune/ssistune/internal/footprint"
	"github.com/ssistune/ssistune/internal/model"
)

// knows reports whether the saved values of a task's properties are those that will run.
func knows(flow *rule.Flow, properties ...model.PropertyName) bool {
	return !flow.Task.Overridden(properties...) && !flow.Package.HasOpaqueConfiguration()
}

// onTask starts a finding about a property of a Data Flow task.
func onTask(flow *rule.Flow, property model.PropertyName, message string) rule.Finding {
	return rule.Finding{Object: flow.Task.RefID, Line: flow.Task.LineOf(property), Message: message}
}

func setOnTask(flow *rule.Flow, property model.PropertyName, value dtsx.Value) *rule.Fix {
	return &rule.Fix{
		Description: fmt.Sprintf("Set %s to %s", property, value),
		Edits:       []rule.Edit{{Object: flow.Task.RefID, Property: property, Value: value}},
	}
}

// mayDependOnTiming reports whether a flow may write a table that it also uses elsewhere, so that its pace could change its rows or its locks.
func mayDependOnTiming(flow *rule.Flow) bool {
	touched := footprint.OfTask(flow.Scope)
	for i, a := range touched.Tables {
		if slices.ContainsFunc(touched.Tables[:i], func(b footprint.Table) bool { return (a.Action.Writes() || b.Action.Writes()) && a.MayBe(b) }) {
			return true
		}
	}
	return touched.Unknown != ""
}
