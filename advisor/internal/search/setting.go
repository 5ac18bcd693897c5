package search

import (
	"maps"
	"slices"

	"github.com/ssistune/ssistune/advisor/internal/stats"
	"github.com/ssistune/ssistune/advisor/result"
)

// option is a level that could take the place of the package's own. A nil option is the package's own.
type option struct {
	Level
	factor *Factor
	standing
}

// standing is what a study knows of an option, besides its runs.
type standing struct {
	// number is its effect in the model, and its place in the first ranking.
	number int
	// admitted is set once the limits are known to have room for it.
	admitted bool
	// firstRun is zero until it has been tried.
	firstRun int
	// verified is set once it has written the baseline's rows.
	verified bool
	// out takes it out of the search. A ruling with a verdict stands in place of its estimate.
	out    bool
	ruling conclusion
}

// effect returns the option's number in a model.
func (o *option) effect() int {
	if o == nil {
		return stats.None
	}
	return o.number
}

// setting holds at most one option of each factor. The empty setting is the baseline.
type setting []*option

// of returns the option that s has for a factor.
func (s setting) of(factor *Factor) *option {
	for _, o := range s {
		if o.factor == factor {
			return o
		}
	}
	return nil
}

func (s setting) has(o *option) bool { return slices.Contains(s, o) }

// with returns s with the given options added, each in place of any other of its factor.
func (s setting) with(options ...*option) setting {
	replaced := func(o *option) bool { return setting(options).of(o.factor) != nil }
	return append(slices.DeleteFunc(slices.Clone(s), replaced), options...)
}

func (s setting) without(options ...*option) setting {
	return slices.DeleteFunc(slices.Clone(s), setting(options).has)
}

func (s setting) changes() result.Changes {
	changes := result.Changes{}
	for _, o := range s {
		maps.Copy(changes, o.Changes)
	}
	if i := slices.IndexFunc(s, func(o *option) bool { return o.factor.Settle != nil }); i >= 0 {
		return s[i].factor.Settle(changes)
	}
	return changes
}

// labels maps the name of each factor that s sets to the label of its level.
func (s setting) labels() map[string]string {
	labels := make(map[string]string, len(s))
	for _, o := range s {
		labels[o.factor.Name] = o.Label
	}
	return labels
}

func (s setting) String() string { return s.changes().String() }
