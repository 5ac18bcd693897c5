package suppress

import (
	"slices"
	"testing"

	"github.com/ssistune/ssistune/advisor/result"
)

func sortIn(file, message string) result.Finding {
	return result.Finding{Rule: "blocking-sort", Package: file, Object: `Package\Load\Sort`, Message: message}
}

func baselineOf(root string, findings ...result.Finding) *Baseline {
	return &Baseline{"base.json", &result.Result{Analysis: &result.Analysis{Root: root}, Findings: findings}}
}

func TestBaselineFollowsItsFolder(t *testing.T) {
	for name, c := range map[string]struct {
		root           string
		old, now, want []string
	}{
		"the same place":      {".", []string{"a/P.dtsx"}, []string{"a/P.dtsx", "b/P.dtsx"}, []string{"b/P.dtsx"}},
		"from Windows":        {"D:/Agent/1/s", []string{"D:/Agent/1/s/A/p.dtsx"}, []string{"src/a/P.dtsx", "src/b/P.dtsx"}, []string{"src/b/P.dtsx"}},
		"a part of it":        {"/old", []string{"/old/a/P.dtsx", "/old/b/Q.dtsx"}, []string{"new/b/Q.dtsx"}, nil},
		"more than it":        {"/old/b", []string{"/old/b/P.dtsx"}, []string{"a/P.dtsx", "b/P.dtsx"}, []string{"a/P.dtsx"}},
		"a namesake":          {".", []string{"a/P.dtsx"}, []string{"b/P.dtsx"}, []string{"b/P.dtsx"}},
		"a copy below":        {"/old", []string{"/old/P.dtsx"}, []string{"new/copy/P.dtsx", "new/P.dtsx"}, []string{"new/copy/P.dtsx"}},
		"copies that outvote": {".", []string{"P.dtsx", "Q.dtsx"}, []string{"P.dtsx", "c/P.dtsx", "c/Q.dtsx"}, []string{"c/P.dtsx", "c/Q.dtsx"}},
		"an archive":          {"old", []string{"old/P.ispac!A.dtsx"}, []string{"new/P.ispac!A.dtsx", "new/P.ispac!B.dtsx"}, []string{"new/P.ispac!B.dtsx"}},
	} {
		var old, now []result.Finding
		for _, file := range c.old {
			old = append(old, sortIn(file, "as it was"))
		}
		for _, file := range c.now {
			now = append(now, sortIn(file, "reworded"))
		}
		fresh, _ := baselineOf(c.root, old...).Sift(now, c.now)
		var got []string
		for _, f := range fresh {
			got = append(got, f.Package)
		}
		if !slices.Equal(got, c.want) {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
	}
}

func TestBaselineCountsDuplicates(t *testing.T) {
	baseline := baselineOf(".", sortIn("P.dtsx", "kept"), sortIn("P.dtsx", "old words"))
	now := []result.Finding{sortIn("P.dtsx", "new words"), sortIn("P.dtsx", "added"), sortIn("P.dtsx", "kept")}
	if fresh, _ := baseline.Sift(now, []string{"P.dtsx"}); !slices.Equal(fresh, now[1:2]) {
		t.Errorf("got %v, want only the added one", fresh)
	}
}

func TestBaselineSaysWhenItCannotServe(t *testing.T) {
	baseline := baselineOf(".", sortIn("P.dtsx", ""))
	baseline.saved.Analysis.HiddenByBaseline = 1
	if _, notes := baseline.Sift(nil, []string{"Q.dtsx"}); len(notes) != 2 {
		t.Errorf("got %q, want a note on its files and one on its origin", notes)
	}
}
