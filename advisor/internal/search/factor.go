package search

import "github.com/ssistune/ssistune/advisor/result"

// Factor is one choice to make. No two factors change the same knob.
type Factor struct {
	Name string
	// Levels are in the order of a chart's axis. In a tune, one of them is the package's own.
	Levels []Level
	// Baseline labels the package's own value.
	Baseline string
	// Stages are where the factor's cost lies.
	Stages []result.Stage
	// NotApplicable, if set, says why the factor changes nothing in this package.
	NotApplicable string
}

// Level is one value of a factor.
type Level struct {
	Label string
	// Changes is empty for the package's own value in a tune. A sweep always spells it out.
	Changes result.Changes
	// Claim says in plain words why the level might be faster, as a sentence without a full stop:
	// "Dropping the 3 indexes and building them after the load may beat updating them for every row".
	Claim string
	// Stake is the speed-up that such a change gives where it works, from published cases. It only
	// orders hypotheses. Below 1, the level usually loses badly and is tried for the other direction.
	Stake float64
}
