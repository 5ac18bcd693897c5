package advisor

import (
	"cmp"
	"slices"

	"github.com/ssistune/ssistune/advisor/internal/hostrule"
	"github.com/ssistune/ssistune/advisor/internal/rule"
	"github.com/ssistune/ssistune/advisor/internal/rule/controlrule"
	"github.com/ssistune/ssistune/advisor/internal/rule/flowrule"
	"github.com/ssistune/ssistune/advisor/result"
)

// packageRules are in order of what is at stake, the most first.
var packageRules = slices.SortedFunc(slices.Values(slices.Concat(flowrule.Rules, controlrule.Rules)), func(a, b *rule.Rule) int {
	return cmp.Or(b.Severity.Compare(a.Severity), cmp.Compare(b.Stake, a.Stake), cmp.Compare(a.ID, b.ID))
})

// Rules lists all that is checked, in packages, on hosts and then on database servers, each by what is at stake.
func Rules() (rules []result.Rule) {
	for _, r := range packageRules {
		described := result.Rule{ID: string(r.ID), Title: r.Title, Severity: r.Severity, Why: r.Why, Cure: r.Cure, Evidence: r.Evidence}
		for _, risk := range r.Risks {
			described.Fixes = append(described.Fixes, describeRisk(risk))
		}
		rules = append(rules, described)
	}
	return slices.Concat(rules, describeProfileRules(hostrule.All, result.HostEvidence), describeProfileRules(hostrule.OnServer, result.DatabaseEvidence))
}

func describeProfileRules(all []hostrule.Rule, evidence result.Evidence) (rules []result.Rule) {
	for _, r := range all {
		rules = append(rules, result.Rule{
			ID: r.ID, Title: r.Title, Severity: r.Severity, Why: r.Why + " When it fires: " + r.Threshold, Cure: r.Advice, Evidence: evidence,
		})
	}
	return rules
}

func describeRisk(risk *rule.Risk) result.Fix { return result.Fix{Name: risk.Name, Price: risk.Price} }

// citedRules describes the rules that have findings or edits in a result.
func citedRules(r *result.Result) []result.Rule {
	cited := map[string]bool{}
	for i := range r.Findings {
		cited[r.Findings[i].Rule] = true
	}
	for _, patch := range r.Patches {
		for _, edit := range patch.Edits {
			cited[edit.Rule] = true
		}
	}
	rules := slices.DeleteFunc(Rules(), func(r result.Rule) bool { return !cited[r.ID] })
	slices.SortFunc(rules, func(a, b result.Rule) int { return cmp.Compare(a.ID, b.ID) })
	return rules
}

func packageRuleIDs() (ids []string) {
	for _, r := range packageRules {
		ids = append(ids, string(r.ID))
	}
	slices.Sort(ids)
	return ids
}

func riskNames() (names []string) {
	for _, r := range packageRules {
		for _, risk := range r.Risks {
			names = append(names, risk.Name)
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}
