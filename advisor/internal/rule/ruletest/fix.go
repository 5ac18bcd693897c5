package ruletest

import (
	"slices"
	"testing"

	"github.com/ssistune/ssistune/advisor/internal/rule"
	"github.com/ssistune/ssistune/internal/dtsx"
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

// checkFix applies one fix alone, and looks at the package again.
func (f fixture) checkFix(t *testing.T, found rule.Finding, rules []*rule.Rule) {
	t.Helper()
	if risk := found.Fix.Risk; risk != nil && !slices.ContainsFunc(found.Rule.Risks, func(r *rule.Risk) bool { return r.Name == risk.Name }) {
		t.Errorf("%s:%d: %s does not list the risk %s", f.path, found.Line, found.Rule.ID, risk.Name)
	}
	patched, _, err := dtsx.Patch(f.path, f.data, found.Fix.Edits)
	if err != nil {
		t.Errorf("%s:%d: the fix of %s: %v", f.path, found.Line, found.Rule.ID, err)
		return
	}
	for _, again := range (fixture{f.path, patched}).findings(t, rules) {
		if again.Rule == found.Rule && again.Object == found.Object {
			t.Errorf("%s:%d: after its fix, %s still says: %s", f.path, found.Line, found.Rule.ID, again.Message)
		}
	}
}
