package advisor

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"

	"github.com/ssistune/ssistune/advisor/internal/analysis"
	"github.com/ssistune/ssistune/advisor/internal/fixer"
	"github.com/ssistune/ssistune/advisor/internal/rule"
	"github.com/ssistune/ssistune/advisor/result"
	"github.com/ssistune/ssistune/internal/model"
	"github.com/ssistune/ssistune/internal/units"
	"github.com/ssistune/ssistune/internal/usage"
)

// FixOptions say which fixes to apply, and where. With neither Out nor InPlace it is a preview: nothing
// is written, each patch has its diff, and the findings are those of the files as they are.
type FixOptions struct {
	// Accept names the fixes to apply besides the safe ones.
	Accept []string
	// Out is the folder for copies of the files that change, each in its place below the paths' common folder.
	Out string
	// InPlace replaces those files instead.
	InPlace bool
}

func (o *FixOptions) validate() error {
	if o.InPlace && o.Out != "" {
		return errors.New("fixes go either in place or to a folder")
	}
	known := riskNames()
	for _, name := range o.Accept {
		if !slices.Contains(known, name) {
			return unknownRisk(name, known)
		}
	}
	return nil
}

// unknownRisk knows that a rule's id is the likeliest mistake.
func unknownRisk(name string, known []string) error {
	for _, r := range packageRules {
		if string(r.ID) == name && len(r.Risks) == 1 {
			return fmt.Errorf("%s is a rule; its fix is accepted as %s", name, r.Risks[0].Name)
		}
	}
	return usage.Unknown("fix", name, known)
}

// fix returns the analysis of the files as it leaves them, or nil if it could not start to write.
func (a *analyzer) fix(ctx context.Context, before *analysis.Outcome, o FixOptions) (*analysis.Outcome, error) {
	plan, err := fixer.NewPlan(ctx, a.request, before, o.Accept)
	if err != nil {
		return nil, err
	}
	copies := fixer.Copies{Folder: o.Out, Paths: a.request.Paths}
	if o.Out != "" {
		if err := copies.Check(plan); err != nil {
			return nil, err
		}
		if old := copies.Leftovers(plan); old != nil {
			a.result.Notes = append(a.result.Notes, fmt.Sprintf("The folder for copies also holds %s that this run did not write, such as %s.",
				units.Plural(int64(len(old)), "file"), filepath.ToSlash(old[0])))
		}
	}
	a.addErrors(plan.Refusals...)
	a.result.Patches, a.result.LeftFixes = []result.Patch{}, leftFixes(plan.After.Findings, o.Accept)
	unwritten := map[string]bool{}
	for _, f := range plan.Files {
		if ctx.Err() != nil {
			unwritten[f.Path] = true
		} else if err := a.deliver(f, o.InPlace, copies); err != nil {
			unwritten[f.Path] = true
			a.addErrors(&model.FileError{Location: model.Location{Path: f.Path}, Err: fmt.Errorf("not fixed: %w", err)})
		}
	}
	if o.Out == "" && !o.InPlace {
		return before, ctx.Err()
	}
	after := plan.After
	isUnwritten := func(f rule.Finding) bool { return unwritten[f.Location.Path] }
	after.Findings = slices.DeleteFunc(slices.Clone(after.Findings), isUnwritten)
	for _, f := range before.Findings {
		if isUnwritten(f) {
			after.Findings = append(after.Findings, f)
		}
	}
	rule.Rank(after.Findings)
	return after, ctx.Err()
}

// deliver writes or previews one file, and records its patches.
func (a *analyzer) deliver(f *fixer.File, inPlace bool, copies fixer.Copies) (err error) {
	output := ""
	switch {
	case inPlace:
		output, err = f.Path, f.Replace()
	case copies.Folder != "":
		output = copies.Of(f.Path)
		err = f.Save(output)
	}
	if err != nil {
		return err
	}
	for _, steps := range f.Members() {
		patch := result.Patch{Input: analysis.Spell(steps[0].Location), Output: filepath.ToSlash(output)}
		if output == "" {
			if patch.Diff, err = f.Diff(steps[0].Location); err != nil {
				return err
			}
		}
		for _, s := range steps {
			patch.Edits = append(patch.Edits, result.Edit{
				Rule: string(s.Finding.Rule.ID), Fix: describeFix(s.Finding).Name, Object: string(s.Object), Name: a.names.Of(s.Finding.Package, s.Object),
				Line: s.Line, Property: cmp.Or(s.Keyword, string(s.Property)), Old: s.OldValue, New: s.Value.String(),
			})
		}
		a.result.Patches = append(a.result.Patches, patch)
	}
	return nil
}

// leftFixes lists those that were not accepted, the one with most at stake first.
func leftFixes(findings []rule.Finding, accepted []string) (left []result.LeftFix) {
	for _, f := range findings {
		if !fixer.Awaits(f, accepted) {
			continue
		}
		i := slices.IndexFunc(left, func(l result.LeftFix) bool { return l.Name == f.Fix.Risk.Name })
		if i < 0 {
			i, left = len(left), append(left, result.LeftFix{Fix: describeRisk(f.Fix.Risk)})
		}
		left[i].Findings++
	}
	return left
}
