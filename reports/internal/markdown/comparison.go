package markdown

import (
	"io"

	"github.com/ssistune/ssistune/reports/internal/view"
)

// WriteComparison renders c to w.
func WriteComparison(w io.Writer, c *view.Comparison) error {
	var d document
	var sides []view.Fact
	for _, side := range c.Sides {
		sides = append(sides, view.Fact{Label: side.Name, Text: side.Subject})
	}
	d.add("# "+escape(c.Verdict.Headline), paragraph(c.Verdict.Detail), facts(sides))
	d.section("Caveats", list(c.Caveats))
	for _, h := range c.Handicaps {
		d.section("Worse on "+h.Name, facts(h.Leads))
		d.section("Found only on "+h.Name, findings(h.Findings))
	}
	d.section("Different in kind", list(c.Contrasts))
	if len(c.Sections) > 0 {
		d.section("Side by side", paragraph(c.Legend))
	}
	for _, section := range c.Sections {
		d.add(table(c.Table(section.Title, section.Pairs)))
	}
	return d.flush(w)
}
