package terminal

import (
	"io"
	"slices"

	"github.com/ssistune/ssistune/reports/internal/view"
)

// WriteComparison renders c to w. Of the hosts' readings it shows at most those that differ.
func WriteComparison(w io.Writer, c *view.Comparison) error {
	s := newScreen(w)
	for _, side := range c.Sides {
		s.hang("", side.Name+": "+side.Subject)
	}
	s.gap()
	s.verdict(c.Verdict)
	s.item("Caveat", c.Caveats...)
	for _, h := range c.Handicaps {
		s.gap()
		s.hang("", "Worse on "+h.Name+":")
		s.item("Measured", labelEach(h.Leads)...)
		s.briefFindings("Only there", h.Findings)
	}
	s.gap()
	s.item("Different", c.Contrasts...)

	// With the loads on the screen, the leads above are all that there is room for of the hosts.
	hasLoads := slices.ContainsFunc(c.Sections, func(section view.Section) bool { return section.IsAboutLoad })
	var hosts []view.Pair
	for _, section := range c.Sections {
		if section.IsAboutLoad {
			s.table(c.Table(section.Title, section.Pairs))
		} else if !hasLoads {
			hosts = append(hosts, section.Differences()...)
		}
	}
	s.table(c.Table("The hosts", hosts))
	if s.gap(); len(c.Sections) > 0 {
		s.item("Not shown", "The rest of the hosts' readings: see --format html.")
	}
	return s.flush(w)
}
