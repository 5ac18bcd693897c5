package ruletest

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/ssistune/ssistune/advisor/internal/rule"
	"github.com/ssistune/ssistune/internal/dtsx"
	"github.com/ssistune/ssistune/internal/model"
)

// Run checks each of a set of rules against its fixtures. The whole set runs on each, so that a
// fixture can show one rule superseding another.
func Run(t *testing.T, rules ...*rule.Rule) {
	for _, r := range rules {
		t.Run(string(r.ID), func(t *testing.T) {
			paths, _ := filepath.Glob(filepath.Join("testdata", string(r.ID)+".*dtsx"))
			fired := false
			for _, path := range paths {
				fired = load(t, path).check(t, r, rules) || fired
			}
			if !fired {
				t.Errorf("the rule fires in none of testdata/%s.*dtsx", r.ID)
			}
		})
	}
}

// fixture is a file of testdata, spelled out.
type fixture struct {
	path string
	data []byte
}

func load(t *testing.T, path string) fixture {
	t.Helper()
	data, err := os.ReadFile(path)
	if err == nil {
		data, err = Expand(data)
	}
	if err != nil {
		t.Fatalf("%s: %v", path, err)
	}
	return fixture{path, data}
}

var targetComment = regexp.MustCompile(`<!-- target (\d+) -->`)

func (f fixture) findings(t *testing.T, rules []*rule.Rule) []rule.Finding {
	t.Helper()
	pkg, err := dtsx.Parse(f.path, f.data)
	if match := targetComment.FindSubmatch(f.data); err == nil && match != nil {
		pkg.Target.Basis = model.FromProject
		pkg.Target.Version, err = model.ParseVersion(string(match[1]))
	}
	if err != nil {
		t.Fatal(err)
	}
	findings, errs := rule.Check(rules, pkg)
	for _, err := range errs {
		t.Error(err)
	}
	return findings
}

// check compares the findings of one rule, and of any other that the fixture names, with its comments.
func (f fixture) check(t *testing.T, r *rule.Rule, rules []*rule.Rule) (fired bool) {
	t.Helper()
	wants := wantsIn(string(f.data))
	judged := []rule.ID{r.ID}
	for _, w := range wants {
		judged = append(judged, w.rule)
	}
	for _, found := range f.findings(t, rules) {
		if !slices.Contains(judged, found.Rule.ID) {
			continue
		}
		fired = fired || found.Rule == r
		text := strings.Join([]string{string(found.Severity), found.Message, found.Advice, found.SQL, describe(found.Fix)}, " | ")
		if i := slices.IndexFunc(wants, func(w want) bool { return w.matches(found, text) }); i >= 0 {
			wants = slices.Delete(wants, i, i+1)
		} else {
			t.Errorf("%s:%d: unexpected %s: %s", f.path, found.Line, found.Rule.ID, text)
		}
		if found.Fix != nil {
			f.checkFix(t, found, rules)
		}
	}
	for _, w := range wants {
		t.Errorf("%s:%d: no finding of %s with %q", f.path, w.line, w.rule, w.texts)
	}
	return fired
}
