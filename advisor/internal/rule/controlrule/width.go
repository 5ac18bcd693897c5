package controlrule

import (
	"slices"

	"github.com/ssistune/ssistune/advisor/internal/rule"
	"github.com/ssistune/ssistune/internal/footprint"
	"github.com/ssistune/ssistune/internal/model"
)

// widthOf counts the tasks that move data and that the constraints let run at once. Those behind a
// condition are left out, since conditions often choose one of several.
func widthOf(scope *model.Scope) (width int) {
	if scope.Task != nil && scope.Task.Container == nil {
		if movesData(scope) {
			return 1
		}
		return 0
	}
	order := footprint.OrderOf(scope)
	conditional := map[*model.Task]bool{}
	for i, task := range order.Tasks {
		conditional[task.Task] = slices.ContainsFunc(order.In[i], func(l footprint.Link) bool {
			return l.Constraint.Expression != "" || l.Constraint.Outcome == model.Failure
		})
	}
	passOnConditions(order, conditional)
	for _, stage := range order.Stages() {
		sum := 0
		for _, task := range stage {
			if !conditional[task.Task] {
				sum += widthOf(task)
			}
		}
		width = max(width, sum)
	}
	return width
}

// passOnConditions marks all that follows a marked task.
func passOnConditions(order *footprint.Order, marked map[*model.Task]bool) {
	var pending []int
	for i, task := range order.Tasks {
		if marked[task.Task] {
			pending = append(pending, i)
		}
	}
	for ; len(pending) > 0; pending = pending[1:] {
		for _, link := range order.Out[pending[0]] {
			if next := order.Tasks[link.To].Task; !marked[next] {
				marked[next] = true
				pending = append(pending, link.To)
			}
		}
	}
}

// concurrencyLimit returns MaxConcurrentExecutables, if the package sets it.
func concurrencyLimit(pass *rule.Pass) (limit int, set bool) {
	limit = pass.Package.MaxConcurrentExecutables
	return limit, limit > 0 && !pass.Package.Overridden(model.MaxConcurrentExecutables)
}

func findingOnPackage(pass *rule.Pass, property model.PropertyName, format string, args ...any) rule.Finding {
	f := findingOn(rootOf(pass), format, args...)
	f.Line = pass.Package.LineOf(property)
	return f
}
