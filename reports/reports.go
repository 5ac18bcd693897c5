// Package reports renders a [result.Result] for people and for programs.
//
// Every format is a pure function of the Result, so a saved one renders the same on any machine.
// A report claims no more than was measured: only a confirmed figure is called the gain, and a job
// that did not finish says so. Names and messages from packages and data stay text in every format.
package reports

import (
	"fmt"
	"io"
	"strings"

	"github.com/ssistune/ssistune/advisor/result"
	"github.com/ssistune/ssistune/reports/internal/markdown"
	"github.com/ssistune/ssistune/reports/internal/page"
	"github.com/ssistune/ssistune/reports/internal/terminal"
	"github.com/ssistune/ssistune/reports/internal/view"
)

// Format is a way to render a result.
type Format string

const (
	// Text is a summary in 100 columns, or in fewer when it is written to a narrower terminal.
	Text Format = "text"
	// JSON is the whole result, or the readings of a comparison, indented.
	JSON Format = "json"
	// Markdown has the content of HTML without its drawings.
	Markdown Format = "markdown"
	// HTML is one page that needs no network and no script.
	HTML Format = "html"
	// CSV has a row for each experiment, each component of a run, or each reading of a profile.
	CSV Format = "csv"
)

// ParseFormat returns the format with the given name, in any letter case.
func ParseFormat(name string) (Format, error) {
	switch f := Format(strings.ToLower(name)); f {
	case Text, JSON, Markdown, HTML, CSV:
		return f, nil
	}
	return "", unknownFormat(name)
}

// Write renders r to w in the format f. It accepts any result, however partial, and leaves it unchanged.
func Write(w io.Writer, r *result.Result, f Format) error {
	switch f {
	case Text:
		return terminal.Write(w, view.New(r))
	case JSON:
		return writeJSON(w, r)
	case Markdown:
		return markdown.Write(w, view.New(r))
	case HTML:
		return page.Write(w, view.New(r))
	case CSV:
		return writeCSV(w, r)
	}
	return unknownFormat(string(f))
}

func unknownFormat(name string) error {
	return fmt.Errorf("unknown format %q: use text, json, markdown, html or csv", name)
}
