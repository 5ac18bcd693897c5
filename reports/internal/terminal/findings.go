package terminal

import (
	"strings"

	"github.com/ssistune/ssistune/reports/internal/view"
)

// findings writes each finding in full, beside its severity.
func (s *screen) findings(all view.Findings) {
	for _, f := range all {
		label := severity(f)
		if f.Place != "" {
			s.unbroken(margin(label), f.Place)
			label = ""
		}
		s.item(label, f.Brief()+" "+f.Why+" ["+f.Rule+"]")
		s.cure(f)
	}
}

func (s *screen) cure(f view.Finding) {
	s.hang(margin("")+"-> ", f.Advice)
	s.sql(margin("")+"   ", f.SQL)
	s.hang(margin("")+"   Fix: ", f.Fix)
	s.hang(margin("")+"   Price: ", f.Price)
}

func severity(f view.Finding) string {
	return capital(strings.Join(cells.Fit(f.Severity, marginWidth-1, 1), ""))
}

// briefFindings gives each finding one sentence.
func (s *screen) briefFindings(label string, all view.Findings) {
	for _, f := range all {
		s.item(label, f.Gist())
		label = ""
	}
}

func capital(word string) string {
	for _, first := range word {
		return strings.Replace(word, string(first), strings.ToUpper(string(first)), 1)
	}
	return ""
}
