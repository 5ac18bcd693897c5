package knob

import (
	"cmp"
	"slices"

	"github.com/ssistune/ssistune/advisor/internal/search"
	"github.com/ssistune/ssistune/advisor/result"
	"github.com/ssistune/ssistune/internal/model"
	"github.com/ssistune/ssistune/internal/plan"
)

// Situation is what a knob looks at to say which of its values are worth trying.
type Situation struct {
	Package *model.Package
	// Rows is how many rows a run reads.
	Rows int64
	// Sampled says that those are only the first of the real input.
	Sampled bool

	// holders are the objects that have the knob.
	holders []Object
}

// busiestTree returns the tree in which the rows of the first source travel.
func (s Situation) busiestTree() *plan.Tree {
	if planned, err := plan.New(s.holders[0].Task.DataFlow); err == nil && len(planned.Trees) > 0 {
		return planned.Trees[0]
	}
	return &plan.Tree{RowBytes: 1, RowsPerBuffer: 1}
}

// option is a value worth trying.
type option struct {
	value result.Value
	// with holds the knobs that must change along with it, and label names them all together.
	with  result.Changes
	label string
	claim string
	// stake is the speed-up that such a change has given on real SSIS, or below 1 for one that usually loses.
	stake float64
}

// Hypotheses returns the choices that a tune of a package should look into.
func Hypotheses(s Situation) (factors []search.Factor) {
	all := objects(s.Package)
	for _, k := range All {
		if s.holders = k.holders(all); k.try != nil && len(s.holders) > 0 {
			factors = append(factors, k.factor(s))
		}
	}
	return factors
}

func (k *Knob) factor(s Situation) search.Factor {
	current, _ := k.get(s.holders[0])
	options := k.try(s, current)
	if !slices.ContainsFunc(options, func(o option) bool { return o.value == current }) {
		options = append(options, option{value: current})
	}
	slices.SortStableFunc(options, func(a, b option) int { return cmp.Compare(whole(a.value), whole(b.value)) })
	f := search.Factor{Name: cmp.Or(k.choice, k.Name), Stages: k.Stages}
	if k.moot != nil {
		f.NotApplicable = k.moot(s)
	}
	for _, o := range options {
		level := search.Level{Label: cmp.Or(o.label, k.Values.Label(o.value))}
		if o.value == current {
			f.Baseline = level.Label
		} else {
			level.Changes, level.Claim, level.Stake = result.Changes{k.Name: o.value}, o.claim, o.stake
			for name, value := range o.with {
				level.Changes[name] = value
			}
		}
		f.Levels = append(f.Levels, level)
	}
	return f
}

// Grid returns the factors of a sweep.
func Grid(pkg *model.Package, settings []Setting) (factors []search.Factor, err error) {
	for _, s := range settings {
		scope, err := s.scope(objects(pkg))
		if err != nil {
			return nil, err
		}
		f := search.Factor{Name: s.String(), Stages: s.Stages}
		if holders := s.holders(scope); len(holders) == 0 {
			f.NotApplicable = "it needs " + s.needs
		} else {
			current, _ := s.get(holders[0])
			f.Baseline = s.Values.Label(current)
		}
		for _, value := range slices.SortedStableFunc(slices.Values(s.Choices), func(a, b result.Value) int { return cmp.Compare(whole(a), whole(b)) }) {
			f.Levels = append(f.Levels, search.Level{Label: s.Values.Label(value), Changes: result.Changes{s.String(): value}})
		}
		factors = append(factors, f)
	}
	return factors, nil
}
