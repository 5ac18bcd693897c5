package rule

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/ssistune/ssistune/advisor/internal/knob"
	"github.com/ssistune/ssistune/advisor/result"
)

var (
	kebabCase = regexp.MustCompile(`^[a-z0-9]+(-[a-z0-9]+)*$`)
	speedUp   = regexp.MustCompile(`\d\s?(x\b|%|times (faster|slower))`)
)

// Validate lists all that is wrong with a set of rules.
func Validate(rules []*Rule) error {
	var errs []error
	byID := map[ID]*Rule{}
	for _, r := range rules {
		if byID[r.ID] != nil {
			errs = append(errs, fmt.Errorf("%s: two rules have this id", r.ID))
		}
		byID[r.ID] = r
	}
	for _, r := range rules {
		for _, fault := range r.faults(byID) {
			errs = append(errs, fmt.Errorf("%s: %s", r.ID, fault))
		}
	}
	return errors.Join(errs...)
}

func (r *Rule) faults(byID map[ID]*Rule) (faults []string) {
	require := func(ok bool, fault string) {
		if !ok {
			faults = append(faults, fault)
		}
	}
	require(kebabCase.MatchString(string(r.ID)), "its id is not in kebab-case")
	require(r.Title != "" && !strings.HasSuffix(r.Title, "."), "it needs a title, without a full stop")
	require(strings.HasSuffix(r.Why, ".") && strings.HasSuffix(r.Cure, "."), "Why and Cure must be whole sentences")
	require(r.Severity.Compare(result.SeverityNote) >= 0, "it has no severity")
	require(r.Evidence == result.ComputedEvidence || r.Evidence == result.GuidanceEvidence, "its evidence must be computed or guidance")
	require(!speedUp.MatchString(r.Why+r.Cure), "it quotes a speed-up that was not measured")
	require(Upkeep <= r.Stake && r.Stake <= Design, "it has no stake")
	require(r.Check != nil, "it has no check")
	for name := range r.Test {
		_, err := knob.Named(name)
		require(err == nil, "its test changes "+name+", which is not a knob")
	}
	for _, risk := range r.Risks {
		require(kebabCase.MatchString(risk.Name) && strings.HasSuffix(risk.Price, "."), "a risk needs a name in kebab-case, and a price")
	}
	for _, id := range r.Supersedes {
		require(byID[id] != nil, "it supersedes "+string(id)+", which is not a rule")
	}
	require(!r.supersedesItself(byID), "it supersedes itself, directly or through others")
	return faults
}

func (r *Rule) supersedesItself(byID map[ID]*Rule) bool {
	reached := slices.Clone(r.Supersedes)
	for i := 0; i < len(reached); i++ {
		if other := byID[reached[i]]; other != nil {
			for _, id := range other.Supersedes {
				if !slices.Contains(reached, id) {
					reached = append(reached, id)
				}
			}
		}
	}
	return slices.Contains(reached, r.ID)
}
