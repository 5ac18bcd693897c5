package flowrule_test

import (
	"slices"
	"testing"

	"github.com/ssistune/ssistune/advisor/internal/rule"
	"github.com/ssistune/ssistune/advisor/internal/rule/flowrule"
	"github.com/ssistune/ssistune/internal/dtsx"
	"github.com/ssistune/ssistune/internal/model"
	"github.com/ssistune/ssistune/internal/sharedtest"
)

func TestEveryEnabledCommandInTheCorpusIsFound(t *testing.T) {
	corpus, err := dtsx.Read(t.Context(), []string{sharedtest.Corpus(t)}, dtsx.Options{})
	if err != nil {
		t.Fatal(err)
	}
	total := 0
	for _, pkg := range corpus.Packages {
		var got []model.RefID
		findings, _ := rule.Check(flowrule.Rules, pkg)
		for _, f := range findings {
			if f.Rule.ID == "row-by-row-command" {
				got = append(got, f.Object)
			}
		}
		want := enabledCommands(pkg)
		if slices.Sort(got); !slices.Equal(got, want) {
			t.Errorf("%s: found %q, want %q", pkg.Location, got, want)
		}
		total += len(got)
	}
	// This was counted in the XML, without the reader.
	if total != 19 {
		t.Errorf("found %d commands, want 19", total)
	}
}

func enabledCommands(pkg *model.Package) (ids []model.RefID) {
	for scope := range pkg.Walk() {
		if scope.Task.DataFlow == nil || scope.Disabled() {
			continue
		}
		for _, c := range scope.Task.DataFlow.Components {
			if _, ok := c.Spec.(model.Command); ok {
				ids = append(ids, c.RefID)
			}
		}
	}
	slices.Sort(ids)
	return ids
}
