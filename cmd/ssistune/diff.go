package main

import (
	"fmt"
	"io"
	"strings"

	"github.com/ssistune/ssistune/advisor/result"
	"github.com/ssistune/ssistune/internal/units"
)

// writeDiff keeps standard output for the diff alone, so that it can be saved and applied.
func writeDiff(stdout, stderr io.Writer, r *result.Result) error {
	var edits int64
	for _, patch := range r.Patches {
		if _, err := io.WriteString(stdout, patch.Diff); err != nil {
			return err
		}
		edits += int64(len(patch.Edits))
	}
	lines := []string{fmt.Sprintf("%s in %s. Nothing was written.", units.Plural(edits, "change"), units.Plural(int64(len(r.Patches)), "file"))}
	for _, left := range r.LeftFixes {
		lines = append(lines, fmt.Sprintf("--accept %s would fix %s. %s", left.Name, units.Plural(int64(left.Findings), "finding"), left.Price))
	}
	lines = append(lines, r.Notes...)
	for _, e := range r.Errors {
		lines = append(lines, fmt.Sprintf("%s: %s", strings.TrimSuffix(fmt.Sprint(e.Path, ":", e.Line), ":0"), e.Message))
	}
	_, err := fmt.Fprintln(stderr, units.Printable(strings.Join(lines, "\n")))
	return err
}
