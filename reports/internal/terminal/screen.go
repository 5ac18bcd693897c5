package terminal

import (
	"fmt"
	"io"
	"os"
	"strings"

	"github.com/olekukonko/tablewriter/pkg/twwidth"
	"golang.org/x/term"

	"github.com/ssistune/ssistune/reports/internal/plain"
)

const (
	// A screen is as wide as its terminal, within these bounds.
	narrowest, widest = 72, 100
	// marginWidth holds the longest label, "Unconfirmed", and a gutter.
	marginWidth = 13
)

// cells measures as tablewriter does, whatever the locale.
var cells plain.Ruler = func(r rune) float64 {
	return float64(twwidth.WidthWithOptions(string(r), twwidth.Options{}))
}

// screen collects lines of text.
type screen struct {
	width int
	lines []string
	err   error
}

func newScreen(w io.Writer) *screen {
	if file, ok := w.(*os.File); ok {
		if width, _, err := term.GetSize(int(file.Fd())); err == nil {
			return &screen{width: min(max(width, narrowest), widest)}
		}
	}
	return &screen{width: widest}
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
	for _, line := range cells.Wrap(text, float64(s.width-len(lead))) {
		s.lines = append(s.lines, lead+line)
		lead = strings.Repeat(" ", len(lead))
	}
}

// unbroken writes what must be copied or clicked whole, however long it is, and nothing if it is empty.
func (s *screen) unbroken(lead, text string) {
	if text != "" {
		s.lines = append(s.lines, lead+text)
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
