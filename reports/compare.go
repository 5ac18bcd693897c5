package reports

import (
	"encoding/csv"
	"errors"
	"io"

	"github.com/ssistune/ssistune/advisor/result"
	"github.com/ssistune/ssistune/reports/internal/markdown"
	"github.com/ssistune/ssistune/reports/internal/page"
	"github.com/ssistune/ssistune/reports/internal/terminal"
	"github.com/ssistune/ssistune/reports/internal/view"
)

// Compare renders a and b side by side, as far as they have parts in common, and leads with what differs
// most. It calls them by their hosts' names or, if those do not tell them apart, by the labels, which may
// be empty. Like Write, it accepts any results and leaves them unchanged.
func Compare(w io.Writer, a, b *result.Result, labels [2]string, f Format) error {
	c := view.NewComparison(a, b, labels)
	switch f {
	case Text:
		return terminal.WriteComparison(w, c)
	case JSON:
		return writeJSON(w, newComparisonDocument(c))
	case Markdown:
		return markdown.WriteComparison(w, c)
	case HTML:
		return page.WriteComparison(w, c)
	case CSV:
		return csv.NewWriter(w).WriteAll(newComparisonDocument(c).records())
	case SARIF:
		return errors.New("a comparison has no SARIF form: use text, json, markdown, html or csv")
	}
	return unknownFormat(string(f))
}
