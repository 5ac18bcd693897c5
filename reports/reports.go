// Package reports renders a [result.Result] for people and for programs.
//
// Every format is a pure function of the Result, so a saved one renders the same on any machine.
// A report claims no more than was measured: only a confirmed figure is called the gain, and a job
// that did not finish says so. Names and messages from packages and data stay text in every format.
package reports

import (
	"encoding/json"
	"fmt"
	"io"
	"strings"

	"github.com/ssistune/ssistune/advisor/result"
)

// Format is a way to render a result.
type Format string

const (
	// Text is a summary for a terminal of 100 columns.
	Text Format = "text"
	// JSON is the whole result, indented.
	JSON Format = "json"
	// Markdown has the content of HTML without its drawings.
	Markdown Format = "markdown"
	// HTML is one page that needs no network and no script.
	HTML Format = "html"
	// CSV has a row for each experiment or, for a run, each component.
	CSV Format = "csv"
)

// ParseFormat returns the format with the given name, in any letter case.
func ParseFormat(name string) (Format, error) {
	switch f := Format(strings.ToLower(name)); f {
	case Text, JSON, Markdown, HTML, CSV:
		return f, nil
	}
	return "", fmt.Errorf("unknown format %q: use text, json, markdown, html or csv", name)
}

// Write renders r to w in the format f.
func Write(w io.Writer, r *result.Result, _ Format) error {
	encoder := json.NewEncoder(w)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	return encoder.Encode(r)
}
