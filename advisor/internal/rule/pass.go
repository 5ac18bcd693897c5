package rule

import (
	"cmp"
	"errors"

	"github.com/ssistune/ssistune/internal/model"
	"github.com/ssistune/ssistune/internal/plan"
	"github.com/ssistune/ssistune/internal/units"
)

// Pass is what a check gets: groundwork that is done once for a package. A check changes none of it.
type Pass struct {
	Package *model.Package
	// Version is the release that advice must fit. Package.Target says how sure that is.
	Version model.Version
	// Scopes are the tasks, containers and event handlers that can run, each before what it holds.
	Scopes []*model.Scope
	// Flows are the data flows among Scopes, less those that cannot be planned.
	Flows []*Flow
	// Unplanned are the other data flows.
	Unplanned []Unplanned

	family   *Family
	rule     *Rule
	findings []Finding
}

// Flow is a Data Flow task with its plan.
type Flow struct {
	*model.Scope
	// Flow is the plan as it runs: in optimized mode it lacks dead components and unused columns.
	*plan.Flow
	// Used holds the columns that something reads.
	Used plan.Usage
}

// HasLargeBuffers reports whether someone has prepared the flow for many rows. Little else in a package tells.
func (f *Flow) HasLargeBuffers() bool {
	set, usual := f.Settings, model.DefaultSettings()
	// A size that wide rows need to reach the usual number says nothing of how many there are.
	explained := usual.DefaultBufferSize
	for _, tree := range f.Trees {
		explained = max(explained, tree.RowBytes*usual.DefaultBufferMaxRows+units.MB)
	}
	return !f.Task.Overridden(model.DefaultBufferSize, model.DefaultBufferMaxRows, model.AutoAdjustBufferSize) &&
		(set.DefaultBufferSize > explained || set.DefaultBufferMaxRows > usual.DefaultBufferMaxRows)
}

// Report records a finding of the rule that is being checked.
func (p *Pass) Report(f Finding) {
	f.Rule, f.Package = p.rule, p.Package
	f.Location = cmp.Or(f.Location, p.Package.Location)
	f.Advice = cmp.Or(f.Advice, p.rule.Cure)
	if f.Severity == "" || f.Severity.Compare(p.rule.Severity) > 0 {
		f.Severity = p.rule.Severity
	}
	if f.Test == nil {
		f.Test = p.rule.Test
	}
	p.findings = append(p.findings, f)
}

// Check runs rules over a package and returns their findings, ranked, with an error for each data flow
// that is broken. One that is only unfinished is left to a rule.
func Check(rules []*Rule, pkg *model.Package) ([]Finding, []*model.FileError) {
	return NewFamily(pkg).Check(rules, pkg)
}

// Check is for one package of a family, whose rules may then look at the others.
func (f *Family) Check(rules []*Rule, pkg *model.Package) ([]Finding, []*model.FileError) {
	pass, errs := newPass(pkg, f)
	for _, r := range rules {
		pass.rule = r
		r.Check(pass)
	}
	findings := dropSuperseded(pass.findings)
	Rank(findings)
	return findings, errs
}

func newPass(pkg *model.Package, family *Family) (pass *Pass, errs []*model.FileError) {
	pass = &Pass{Package: pkg, Version: pkg.Target.Version, family: family}
	for scope := range pkg.Walk() {
		if scope.Disabled() {
			continue
		}
		pass.Scopes = append(pass.Scopes, scope)
		if scope.Task.DataFlow == nil {
			continue
		}
		planned, err := plan.OfTask(pkg, scope.Task)
		if err == nil {
			pass.Flows = append(pass.Flows, &Flow{Scope: scope, Flow: planned, Used: planned.Usage()})
		} else if located, ok := errors.AsType[*model.FileError](err); ok {
			unplanned := Unplanned{scope, located}
			if pass.Unplanned = append(pass.Unplanned, unplanned); !unplanned.IsUnfinished() {
				errs = append(errs, located)
			}
		}
	}
	return pass, errs
}
