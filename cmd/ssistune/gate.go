package main

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/ssistune/ssistune/advisor/result"
	"github.com/ssistune/ssistune/internal/units"
	"github.com/ssistune/ssistune/internal/usage"
)

// errGate is in the error for findings that reach the severity of --fail-on.
var errGate = errors.New("--fail-on")

// gate is the least severity that fails a command. With none, no finding does.
type gate result.Severity

func (g *gate) String() string { return string(*g) }

func (g *gate) Type() string { return "severity" }

func (g *gate) Set(name string) error {
	known := []string{string(result.SeverityNote), string(result.SeverityWarning), string(result.SeverityError)}
	if *g = gate(strings.ToLower(name)); !slices.Contains(known, g.String()) {
		return usage.Unknown("severity", name, known)
	}
	return nil
}

func (g *gate) check(findings []result.Finding) error {
	var n int64
	for i := range findings {
		if *g != "" && findings[i].Severity.Compare(result.Severity(*g)) >= 0 {
			n++
		}
	}
	if n == 0 {
		return nil
	}
	return fmt.Errorf("%s tripped %w %s", units.Plural(n, "finding"), errGate, g)
}
