package search

import (
	"fmt"
	"math"
	"strings"
	"time"

	"github.com/ssistune/ssistune/internal/units"
)

// openingRuns covers the warm-up, the baseline, and locating two bottlenecks.
const openingRuns = 12

// noteLooseEnds says what the tune left undone: because the limits were spent, because it was stopped,
// or because it had to cut its plan to fit.
func (t *tuning) noteLooseEnds(spent, stopped bool) {
	untested, cramped := t.options, spent
	if s := t.whole; s != nil {
		untested = s.untested()
		if s.unconfirmed() {
			t.noteUnconfirmed(s.choice)
		} else if c := s.confirmation; c != nil && c.planned < fullPairs {
			t.note("The limits left room for only %d confirming pairs instead of %d, which widens the interval.", c.planned, fullPairs)
			cramped = true
		}
	}
	if len(untested) > 0 && (len(t.baseline) > 0 || !stopped) {
		t.note("Not tested: %s.", list(untested))
		cramped = true
	}
	if cramped && !stopped {
		t.note("The limits were too small for the whole job: %s would do.", t.limitsFor(t.wholePrice()))
	}
	if t.pipeline != nil && !stopped {
		t.notePipelineLooseEnds()
	}
}

func (t *tuning) notePipelineLooseEnds() {
	if untested := t.pipeline.untested(); len(untested) > 0 {
		t.note("Not tested without the destination, for lack of time or runs: %s.", list(untested))
	}
	switch c := t.pipeline.confirmation; {
	case t.pipeline.unconfirmed():
		t.note("Without the destination %s looked promising, but the limits left no room to confirm it.", t.pipeline.choice)
	case c != nil && c.planned < fullPairs:
		t.note("Without the destination the limits left room for only %d confirming pairs instead of %d.", c.planned, fullPairs)
	}
}

func (t *tuning) notePipelineSkipped() {
	pipeline, _ := t.pipelinePrice()
	t.note("The destination may hide what the other knobs are worth, and the limits left no room to measure them without it: %s would do.",
		t.limitsFor(t.wholePrice().plus(pipeline).padded(reserveMargin)))
}

// wholePrice is an ample cost for the end-to-end job. Without a finished run it is a lower bound.
func (t *tuning) wholePrice() cost {
	seconds := t.baselineSeconds()
	if len(t.baseline) == 0 {
		seconds = t.elapsed()
	}
	opening := t.price(seconds).plus(t.digestPrice()).times(openingRuns)
	return t.usualPrice(len(t.options), seconds).plus(opening).padded(reserveMargin)
}

// limitsFor spells the flags that would allow a cost, and in any case more than now.
func (t *tuning) limitsFor(c cost) string {
	var flags []string
	if t.total.seconds < c.seconds || math.IsInf(t.total.runs, 1) {
		flags = append(flags, "--budget "+spellBudget(t.preparation+max(c.seconds, t.total.seconds*reserveMargin)))
	}
	if t.total.runs < c.runs || len(flags) == 0 {
		flags = append(flags, fmt.Sprintf("--max-runs %.0f", max(c.runs, t.total.runs*reserveMargin)))
	}
	limits := strings.Join(flags, " ")
	if len(t.log) == 0 || t.log[0].CutOff {
		limits = fmt.Sprintf("not one run finished in %s, so nothing less than %s", units.Seconds(t.preparation+t.elapsed()), limits)
	}
	return limits
}

// spellBudget rounds up to whole seconds or, beyond two minutes, whole minutes.
func spellBudget(seconds float64) string {
	if minute := time.Minute.Seconds(); seconds > 2*minute {
		return fmt.Sprintf("%.0fm", math.Ceil(seconds/minute))
	}
	return fmt.Sprintf("%.0fs", math.Ceil(seconds))
}

func list(options []*option) string {
	names := make([]string, len(options))
	for i, o := range options {
		names[i] = o.Changes.String()
	}
	return strings.Join(names, "; ")
}
