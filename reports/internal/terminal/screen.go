package terminal

import (
	"fmt"
	"io"
	"strings"

	"github.com/olekukonko/tablewriter/pkg/twwidth"

	"github.com/ssistune/ssistune/reports/internal/plain"
)

const (
	screenWidth = 100
	// marginWidth holds the longest label, "Unconfirmed", and a gutter.
	marginWidth = 13
)

// cells measures as tablewriter does, whatever the locale.
var cells plain.Ruler = func(r rune) float64 {
	return float64(twwidth.WidthWithOptions(string(r), twwidth.Options{}))
}

// screen collects lines of text.
type screen struct {
	lines []string
	err   error
}

func margin(label string) string { return fmt.Sprintf("%-*s", marginWidth, label) }

// gap ends a group of lines, if one is open.
func (s *screen) gap() {
	if n := len(s.lines); n > 0 && s.lines[n-1] != "" {
		s.lines = append(s.lines, "")
	}
}

// hang wraps text to the right of lead.
func (s *screen) hang(lead, text string) {
	for _, line := range cells.Wrap(text, float64(screenWidth-len(lead))) {
		s.lines = append(s.lines, lead+line)
		lead = strings.Repeat(" ", len(lead))
	}
}

// item writes paragraphs beside a label, and nothing if they are empty.
func (s *screen) item(label string, paragraphs ...string) {
	for _, paragraph := range paragraphs {
		s.hang(margin(label), paragraph)
		label = ""
	}
}

func (s *screen) flush(w io.Writer) error {
	if s.err != nil {
		return s.err
	}
	_, err := fmt.Fprintln(w, strings.TrimRight(strings.Join(s.lines, "\n"), "\n"))
	return err
}
