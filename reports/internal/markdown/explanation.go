package markdown

import (
	"strings"

	"github.com/ssistune/ssistune/reports/internal/view"
)

func (d *document) explanation(x *view.Explanation) {
	var memory []view.Fact
	for _, bar := range x.Memory {
		memory = append(memory, view.Fact{Label: bar.Label, Text: bar.Figure})
	}
	d.section("Memory", facts(memory))
	d.section("Unknown", list(x.Unknown))
	d.section("Data flows", table(x.Overview))
	for _, flow := range x.Flows {
		d.section("Data flow: "+flow.Name, paragraph(flow.Summary+"."), table(flow.Components), trees(flow.Trees), facts(flow.Facts), table(flow.Memory))
	}
	if x.Control != nil {
		d.section("Control flow", paragraph(x.Control.Parallel), outline(x.Control.Outline))
	}
	d.section("Evidence", paragraph(x.Basis...))
}

func trees(all []view.TreePlan) string {
	var lines []string
	for _, tree := range all {
		lines = append(lines, facts([]view.Fact{{Label: tree.Label, Text: tree.Size}}))
		lines = append(lines, details(view.Fact{Label: "Widest", Text: tree.Widest}, view.Fact{Label: "Unused", Text: tree.Unused})...)
	}
	return strings.Join(lines, "\n")
}

func outline(items []view.OutlineItem) string {
	lines := make([]string, len(items))
	for i, item := range items {
		lines[i] = strings.Repeat("  ", item.Depth) + "- " + strong(item.Name) + " (" + escape(item.Detail) + ")"
	}
	return strings.Join(lines, "\n")
}
