package fixer

import (
	"strings"

	"github.com/aymanbagabas/go-udiff"

	"github.com/ssistune/ssistune/advisor/internal/analysis"
	"github.com/ssistune/ssistune/internal/dtsx"
	"github.com/ssistune/ssistune/internal/model"
	"github.com/ssistune/ssistune/internal/units"
)

// Diff returns the changes to the file, or to one of its entries, as a unified diff without secrets.
func (f *File) Diff(location model.Location) (string, error) {
	before, err := dtsx.Source(location, f.Before)
	if err != nil {
		return "", err
	}
	after, err := dtsx.Source(location, f.After)
	if err != nil {
		return "", err
	}
	name := units.Printable(analysis.Spell(location))
	if strings.Contains(name, " ") {
		// Without a tab after it, patch takes a name to end at its first space.
		name += "\t"
	}
	return unified(name, before, after)
}

// unified gives up context to keep a diff exact, so that it can be applied. If that is not enough, it withholds values.
func unified(name, before, after string) (string, error) {
	screened := screen(before)
	edits, screenedEdits := udiff.Lines(before, after), udiff.Lines(screened, screen(after))
	for context := udiff.DefaultContextLines; context > 0; context-- {
		exact, err := udiff.ToUnified(name, name, before, edits, context)
		if err != nil {
			return "", err
		}
		if safe, err := udiff.ToUnified(name, name, screened, screenedEdits, context); err != nil || safe == exact {
			return safe, err
		}
	}
	return udiff.ToUnified(name, name, screened, screenedEdits, udiff.DefaultContextLines)
}
