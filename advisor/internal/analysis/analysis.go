// Package analysis reads package files and checks them all, without running anything.
//
// The same files give the same findings in the same order, however the work was shared out.
package analysis

import (
	"context"
	"runtime"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"

	"github.com/ssistune/ssistune/advisor/internal/rule"
	"github.com/ssistune/ssistune/advisor/internal/suppress"
	"github.com/ssistune/ssistune/internal/dtsx"
	"github.com/ssistune/ssistune/internal/model"
)

// Request says what to check, and for what.
type Request struct {
	Paths   Paths
	Reading dtsx.Options
	Rules   []*rule.Rule
	Config  *suppress.Config
}

// Outcome is what was read and found.
type Outcome struct {
	// Collection's errors include the data flows that could not be checked.
	*dtsx.Collection
	// Findings are ranked.
	Findings []rule.Finding
	// Hidden counts the findings that the config turned off, and Excused holds the errors.
	Hidden  int
	Excused []*model.FileError
}

// Run reads and checks. Its only error is that of ctx.
func (r Request) Run(ctx context.Context) (*Outcome, error) {
	collection, err := dtsx.Read(ctx, r.Paths.List, r.Reading)
	if err != nil {
		return nil, err
	}
	beside, err := dtsx.Read(ctx, unreadSiblings(collection), r.Reading)
	if err != nil {
		return nil, err
	}
	findings, errs := r.check(ctx, collection.Packages, beside.Packages)
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	rule.Rank(findings)
	findings, errs = onceEach(findings), append(collection.Errors, errs...)
	slices.SortStableFunc(errs, func(a, b *model.FileError) int { return strings.Compare(a.Location.String(), b.Location.String()) })

	o := &Outcome{Collection: collection}
	o.Errors = nil
	for _, e := range errs {
		if r.Config.Excludes(e.Location.String()) {
			o.Excused = append(o.Excused, e)
		} else {
			o.Errors = append(o.Errors, e)
		}
	}
	o.Findings = slices.DeleteFunc(findings, func(f rule.Finding) bool { return r.Config.Hides(string(f.Rule.ID), f.Location.String()) })
	o.Hidden = len(findings) - len(o.Findings)
	return o, nil
}

func (r Request) check(ctx context.Context, packages, beside []*model.Package) ([]rule.Finding, []*model.FileError) {
	members, families := map[string][]*model.Package{}, map[string]*rule.Family{}
	for _, pkg := range slices.Concat(packages, beside) {
		members[family(pkg)] = append(members[family(pkg)], pkg)
	}
	for name, all := range members {
		families[name] = rule.NewFamily(all...)
	}
	findings, errs := make([][]rule.Finding, len(packages)), make([][]*model.FileError, len(packages))
	var workers errgroup.Group
	workers.SetLimit(runtime.GOMAXPROCS(0))
	for i, pkg := range packages {
		workers.Go(func() error {
			if ctx.Err() == nil {
				findings[i], errs[i] = families[family(pkg)].Check(r.Rules, pkg)
			}
			return nil
		})
	}
	_ = workers.Wait()
	return slices.Concat(findings...), slices.Concat(errs...)
}

// Files lists those on disk that were read, or could not be, in order.
func (o *Outcome) Files() (files []string) {
	for _, l := range o.Locations() {
		files = append(files, l.Path)
	}
	slices.Sort(files)
	return slices.Compact(files)
}

// Locations lists the packages and the connection managers of projects, readable or not.
func (o *Outcome) Locations() (locations []model.Location) {
	for _, pkg := range o.Packages {
		locations = append(locations, pkg.Location)
	}
	for _, project := range o.Projects {
		for i := range project.Connections {
			locations = append(locations, project.Connections[i].Location)
		}
	}
	for _, e := range slices.Concat(o.Errors, o.Excused) {
		locations = append(locations, e.Location)
	}
	return locations
}

// onceEach keeps the first of the findings that several packages make about a file that they share.
func onceEach(findings []rule.Finding) []rule.Finding {
	seen := map[Subject]bool{}
	return slices.DeleteFunc(findings, func(f rule.Finding) bool {
		subject := SubjectOf(f)
		repeated := seen[subject]
		seen[subject] = f.Location != f.Package.Location
		return repeated
	})
}

// Subject is what a finding is about. It outlasts an edit of the file.
type Subject struct {
	Rule     rule.ID
	Location model.Location
	Object   model.RefID
}

// SubjectOf returns the subject of a finding.
func SubjectOf(f rule.Finding) Subject { return Subject{f.Rule.ID, f.Location, f.Object} }
