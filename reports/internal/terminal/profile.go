package terminal

import (
	"strings"
	"unicode"

	"github.com/ssistune/ssistune/reports/internal/view"
)

func (s *screen) profile(p *view.Profile) {
	s.table(p.Ceilings.Table)
	for _, disk := range p.Disks {
		s.gap()
		s.item("Disk", strings.TrimSuffix(disk.Path+": "+disk.About, ": "), disk.Caveat)
		s.indented(disk.Tests)
	}
	s.gap()
	for _, part := range p.Parts {
		s.item(part.Title, runTogether(part.Facts()))
	}
	s.item("Unknown", labelEach(p.Unknown)...)
}

// runTogether makes one paragraph of facts, which takes a third of the lines of a list.
func runTogether(facts []view.Fact) string {
	clauses := labelEach(facts)
	for i, clause := range clauses {
		// An acronym keeps its capitals.
		if i > 0 && unicode.IsLower(rune(clause[1])) {
			clauses[i] = strings.ToLower(clause[:1]) + clause[1:]
		}
	}
	return strings.Join(clauses, "; ")
}

func labelEach(facts []view.Fact) []string {
	lines := make([]string, len(facts))
	for i, fact := range facts {
		lines[i] = fact.Label + ": " + fact.Text
	}
	return lines
}
