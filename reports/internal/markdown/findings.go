package markdown

import (
	"strings"

	"github.com/ssistune/ssistune/reports/internal/view"
)

const nested = "    "

func findings(all view.Findings) string {
	var lines []string
	for _, f := range all {
		lines = append(lines, "- "+strong(f.Severity+": "+f.Name())+" "+paragraph(f.Message, f.Why))
		lines = append(lines, details(view.Fact{Label: "Where", Text: f.Place}, view.Fact{Label: "What to do", Text: f.Advice})...)
		if f.SQL != "" {
			// Every line is indented, so that none can end the item and with it the fence.
			indent := nested
			if f.Place+f.Advice != "" {
				indent += "  "
			}
			lines = append(lines, indent+strings.ReplaceAll(code(f.SQL), "\n", "\n"+indent))
		}
		lines = append(lines, details(view.Fact{Label: "Fix", Text: f.Fix}, view.Fact{Label: "Price", Text: f.Price}, view.Fact{Label: "Evidence", Text: f.Basis})...)
	}
	return strings.Join(lines, "\n")
}

// details are the lines of a list within an item, without those that have nothing to say.
func details(all ...view.Fact) (lines []string) {
	for _, detail := range all {
		if detail.Text != "" {
			lines = append(lines, nested+"- "+detail.Label+": "+escape(detail.Text))
		}
	}
	return lines
}
