package ruletest

import (
	"slices"
	"testing"

	"github.com/ssistune/ssistune/advisor/internal/rule"
)

// describe spells a fix for want comments to match.
func describe(fix *rule.Fix) string {
	switch {
	case fix == nil:
		return "no fix"
	case fix.Risk == nil:
		return "safe fix: " + fix.Description
	default:
		return "accept " + fix.Risk.Name + ": " + fix.Description
	}
}

func (f fixture) checkFix(t *testing.T, found rule.Finding, _ []*rule.Rule) {
	t.Helper()
	if risk := found.Fix.Risk; risk != nil && !slices.ContainsFunc(found.Rule.Risks, func(r *rule.Risk) bool { return r.Name == risk.Name }) {
		t.Errorf("%s:%d: %s does not list the risk %s", f.path, found.Line, found.Rule.ID, risk.Name)
	}
}
