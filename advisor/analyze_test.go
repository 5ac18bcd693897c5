package advisor

import (
	"context"
	"errors"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/ssistune/ssistune/advisor/internal/rule"
	"github.com/ssistune/ssistune/internal/sharedtest"
)

func TestRulesAreWholeAndDistinct(t *testing.T) {
	if err := rule.Validate(packageRules); err != nil {
		t.Error(err)
	}
	ids, prices := map[string]bool{}, map[string]string{}
	for _, r := range Rules() {
		if ids[r.ID] || r.Title == "" {
			t.Errorf("%s has no title, or is there twice", r.ID)
		}
		ids[r.ID] = true
		for _, fix := range r.Fixes {
			if price, seen := prices[fix.Name]; seen && price != fix.Price {
				t.Errorf("--accept %s has two prices", fix.Name)
			}
			prices[fix.Name] = fix.Price
		}
	}
}

func TestAnalysisIsRankedAndRepeatable(t *testing.T) {
	paths := []string{sharedtest.Corpus(t)}
	first, _ := Analyze(t.Context(), paths, AnalyzeOptions{})
	second, _ := Analyze(t.Context(), paths, AnalyzeOptions{})
	if diff := cmp.Diff(first.Findings, second.Findings) + cmp.Diff(first.Errors, second.Errors); diff != "" || len(first.Findings) == 0 {
		t.Fatalf("%d findings, which differ: %s", len(first.Findings), diff)
	}
	for i, f := range first.Findings[1:] {
		if f.Severity.Compare(first.Findings[i].Severity) > 0 || f.Line == 0 || f.Name == "" {
			t.Errorf("%+v is out of order, or has no line or name", f)
		}
	}
}

func TestAnInterruptedAnalysisHasNoResult(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if r, err := Analyze(ctx, []string{"."}, AnalyzeOptions{}); r != nil || !errors.Is(err, context.Canceled) {
		t.Errorf("got %v and %v", r, err)
	}
}
