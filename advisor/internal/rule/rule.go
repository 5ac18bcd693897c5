// Package rule runs performance rules over a package, without running the package.
//
// A rule is one value: what it is called, why the pattern hurts, what to do, and a check that reports
// through the pass that it is handed. People change production on a finding's word, so a check that
// cannot be sure says nothing, and one cause is one finding.
package rule

import "github.com/ssistune/ssistune/advisor/result"

// ID names a rule for good, in kebab-case: baselines and config files cite it.
type ID string

// Rule is one thing to look for.
type Rule struct {
	ID ID
	// Title names the pattern in a few words, without a full stop.
	Title string
	// Severity is the highest that its findings can have.
	Severity result.Severity
	// Why says how the pattern hurts, and Cure what to do about it in general, in whole sentences.
	Why, Cure string
	Evidence  result.Evidence
	Stake     Stake
	// Test is the change of knobs that would measure what the cure is worth, if there is one.
	Test result.Changes
	// Risks lists those that its fixes can carry, so that --accept knows their names.
	Risks []*Risk
	// Supersedes lists the rules that fall silent on an object where this one has a finding.
	Supersedes []ID
	Check      func(*Pass)
}

// Stake orders findings of one severity. It is never shown as a speed-up.
type Stake uint8

// The stakes, from the least, after what such changes gave in published cases.
const (
	// Upkeep is validation time, clutter, or a risk that costs no time.
	Upkeep Stake = iota + 1
	// Tuning is buffers, parsing and packets: 6-15%.
	Tuning
	// Volume is bytes that are moved, or held, for nothing.
	Volume
	// Loading is locks, commits and work that could overlap: 1.5-5x.
	Loading
	// Blocking is a step that holds every row.
	Blocking
	// Design is work done for each row that could be done once: 8-600x.
	Design
)
