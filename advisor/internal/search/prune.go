package search

import (
	"context"
	"math"

	"github.com/ssistune/ssistune/advisor/result"
)

// A kept gain was at least largeSpeedup when it was found, so it takes few pairs to see if it still is.
const (
	pruningPairs = 3
	// stillNeeded is the speed-up that settles the question at once.
	stillNeeded = 1.2
	// redundant is the speed-up below which, after all pairs, the change goes.
	redundant = 1.07
)

// prune leaves each kept gain out of the choice in turn, since a later change may have made it needless.
// The other changes need no such test: they were screened with the kept ones in force.
func (s *study) prune(ctx context.Context) error {
	for _, kept := range s.pass().base {
		if len(s.choice) < 2 {
			break
		}
		rest := s.choice.without(s.choice.of(kept.factor))
		needed, err := s.outruns(ctx, s.choice, rest, "checking that "+kept.factor.Name+" still matters")
		if err != nil {
			return err
		}
		if !needed {
			s.choice = rest
		}
	}
	return nil
}

// outruns tells whether a setting is clearly faster than a part of it. In doubt it says yes.
func (s *study) outruns(ctx context.Context, whole, part setting, activity string) (bool, error) {
	var c comparison
	for range pruningPairs {
		without, err := s.sample(ctx, request{purpose: result.ForPruning, activity: activity, setting: part, cutOff: cutOffAfter(s.seconds())})
		if err != nil || !without.clean() {
			return true, err
		}
		with, err := s.sample(ctx, request{purpose: result.ForPruning, activity: activity, setting: whole, cutOff: cutOffAfter(s.seconds())})
		if err != nil || !with.clean() {
			return true, err
		}
		c.runs, c.references = append(c.runs, with), append(c.references, without)
		if c.saving().Mean > math.Log(stillNeeded) {
			return true, nil
		}
	}
	// The medians, so that one stall cannot cost a real gain its place.
	return medianSeconds(c.references)/medianSeconds(c.runs) > redundant, nil
}

// pruningPrice allows one pair for each kept gain, which is what a needed one takes.
func (s *study) pruningPrice() cost {
	without := min(s.unchangedSeconds(), cutOffAfter(s.seconds()))
	return s.price(s.seconds()).plus(s.price(without)).times(len(s.pass().base))
}
