package reports

import (
	"encoding/json"
	"fmt"
	"io"
	"strings"

	"github.com/ssistune/ssistune/advisor/result"
	"github.com/ssistune/ssistune/reports/internal/plain"
	"github.com/ssistune/ssistune/reports/internal/sarif"
)

func writeJSON[D *result.Result | comparisonDocument | *sarif.Log](w io.Writer, d D) error {
	var document, safe strings.Builder
	encoder := json.NewEncoder(&document)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	if err := encoder.Encode(d); err != nil {
		return err
	}
	// The encoder lets through control codes above the space, and terminals obey some of them.
	for _, c := range document.String() {
		if c > ' ' && plain.IsControl(c) {
			fmt.Fprintf(&safe, `\u%04x`, c)
		} else {
			safe.WriteRune(c)
		}
	}
	_, err := io.WriteString(w, safe.String())
	return err
}
