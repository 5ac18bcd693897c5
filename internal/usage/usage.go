// Package usage tells a mistake in what was asked for from a failure of the job.
package usage

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/agnivade/levenshtein"
)

type mistake struct{ error }

func (m mistake) Unwrap() error { return m.error }

// Mark makes err, unless it is nil, a mistake of usage.
func Mark(err error) error {
	if err == nil {
		return nil
	}
	return mistake{err}
}

// Is reports whether err is a mistake of usage.
func Is(err error) bool {
	_, ok := errors.AsType[mistake](err)
	return ok
}

// Unknown reports a name that is none of the known ones. It lists those near it, or else all.
func Unknown(what, name string, known []string) error {
	const mostSuggestions = 4
	distance := func(other string) int {
		a, b := strings.ToLower(name), strings.ToLower(other)
		if len(a) > 2 && strings.Contains(b, a) {
			return 1
		}
		return levenshtein.ComputeDistance(a, b)
	}
	near := slices.DeleteFunc(slices.Clone(known), func(other string) bool { return 2*distance(other) > max(len(name), len(other))-2 })
	if len(near) == 0 {
		return Mark(fmt.Errorf("unknown %s %q; choose from %s", what, name, strings.Join(known, ", ")))
	}
	slices.SortStableFunc(near, func(a, b string) int { return distance(a) - distance(b) })
	return Mark(fmt.Errorf("unknown %s %q; did you mean %s?", what, name, strings.Join(near[:min(len(near), mostSuggestions)], " or ")))
}
