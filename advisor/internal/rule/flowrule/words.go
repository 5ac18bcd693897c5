package flowrule

import (
	"fmt"
	"strings"

	"github.com/ssistune/ssistune/internal/model"
	"github.com/ssistune/ssistune/internal/plan"
	"github.com/ssistune/ssistune/internal/units"
)

// namesShown keeps a message to a line or two.
const namesShown = 4

func quote(name string) string { return `"` + name + `"` }

// list names some things, and counts the rest: "a, b and c", "a, b, c and 9 more".
func list(names []string) string {
	if n := len(names); n > namesShown {
		names = append(names[:namesShown-1:namesShown-1], fmt.Sprintf("%d more", n-namesShown+1))
	}
	if last := len(names) - 1; last > 0 {
		return strings.Join(names[:last], ", ") + " and " + names[last]
	}
	return strings.Join(names, "")
}

func count(n int, noun string) string { return units.Plural(int64(n), noun) }

func size(bytes int) string { return units.Bytes(int64(bytes)) }

func mapped[From, To any](items []From, convert func(From) To) []To {
	converted := make([]To, len(items))
	for i, item := range items {
		converted[i] = convert(item)
	}
	return converted
}

func columnNames(columns []*model.Column) string {
	return list(mapped(columns, func(c *model.Column) string { return c.Name }))
}

func nodeNames(nodes []*plan.Node) string {
	return list(mapped(nodes, func(n *plan.Node) string { return quote(n.Name) }))
}

func refIDs(nodes []*plan.Node) []model.RefID {
	return mapped(nodes, func(n *plan.Node) model.RefID { return n.RefID })
}
