package terminal

import (
	"strings"

	"github.com/ssistune/ssistune/reports/internal/view"
)

func (s *screen) explanation(x *view.Explanation) {
	for _, bar := range x.Memory[min(1, len(x.Memory)):] {
		s.item("Host", bar.Figure+".")
	}
	s.item("Unknown", x.Unknown...)
	s.table(x.Overview)
	for _, flow := range x.Flows {
		s.gap()
		s.rule()
		s.flowPlan(flow)
	}
	if s.gap(); x.Control != nil && len(x.Control.Outline) > 1 {
		s.rule()
		s.item("Control flow", x.Control.Parallel)
		for _, item := range x.Control.Outline {
			s.outlineItem(item)
		}
		s.gap()
	}
	s.item("Evidence", strings.Join(x.Basis, " "))
}

func (s *screen) flowPlan(flow view.FlowPlan) {
	s.item("Data flow", flow.Name+": "+flow.Summary+".")
	s.table(flow.Components)
	s.gap()
	for _, tree := range flow.Trees {
		s.item(tree.Label, tree.Size)
		s.hang(margin("")+"Widest: ", tree.Widest)
		s.hang(margin("")+"Unused: ", tree.Unused)
	}
	for _, fact := range flow.Facts {
		s.item(fact.Label, fact.Text)
	}
	s.indented(flow.Memory)
}

func (s *screen) rule() { s.unbroken("", strings.Repeat("=", s.width)) }

func (s *screen) outlineItem(item view.OutlineItem) {
	s.hang(strings.Repeat("  ", item.Depth+1)+"- ", item.Name+" ("+item.Detail+")")
}
