package controlrule

import (
	"fmt"
	"slices"
	"strings"

	"github.com/ssistune/ssistune/internal/model"
	"github.com/ssistune/ssistune/internal/units"
)

// mostNamed keeps a message to a line or two.
const mostNamed = 3

// listOf joins names as "a, b and c", or as "a, b, c and 4 more".
func listOf(names []string) string {
	last := len(names) - 1
	switch {
	case last < 1:
		return strings.Join(names, "")
	case len(names) > mostNamed:
		return fmt.Sprintf("%s and %d more", strings.Join(names[:mostNamed], ", "), len(names)-mostNamed)
	default:
		return strings.Join(names[:last], ", ") + " and " + names[last]
	}
}

func quoted(name string) string { return `"` + name + `"` }

func namesOf(scopes []*model.Scope) string {
	names := make([]string, len(scopes))
	for i, scope := range scopes {
		names[i] = quoted(scope.Task.Name)
	}
	return listOf(names)
}

func rows(n int) string { return units.Plural(int64(n), "row") }

// distinct drops repeats and keeps the order.
func distinct(names []string) []string {
	seen := map[string]bool{}
	return slices.DeleteFunc(names, func(name string) bool {
		repeated := seen[name]
		seen[name] = true
		return repeated
	})
}
