package reports_test

import (
	"encoding/json"
	"io"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/ssistune/ssistune/advisor/result"
	"github.com/ssistune/ssistune/reports"
)

// sarifValues returns the strings that a log has under a key.
func sarifValues(t *testing.T, r *result.Result, key string) (values []string) {
	t.Helper()
	for _, match := range regexp.MustCompile(`"`+key+`": (".*")`).FindAllStringSubmatch(render(t, r, reports.SARIF), -1) {
		var value string
		if err := json.Unmarshal([]byte(match[1]), &value); err != nil {
			t.Fatal(err)
		}
		values = append(values, value)
	}
	return values
}

func TestSARIFAddresses(t *testing.T) {
	for file, want := range map[string]string{
		"./etl/Größe 100%.dtsx":    "etl/Gr%C3%B6%C3%9Fe%20100%25.dtsx",
		"../a?b#c.dtsx":            "../a%3Fb%23c.dtsx",
		"tpch:q1":                  "./tpch:q1",
		"/srv/etl/a.dtsx":          "file:///srv/etl/a.dtsx",
		`D:\My ETL\a.dtsx`:         "file:///D:/My%20ETL/a.dtsx",
		"//files/share/a.dtsx":     "file://files/share/a.dtsx",
		"bin/All.ISPAC!Load.dtsx":  "bin/All.ISPAC",
		"etl/Important!/Load.dtsx": "etl/Important%21/Load.dtsx",
	} {
		r := &result.Result{Findings: []result.Finding{{Package: file, Line: 7}}}
		got, base := sarifValues(t, r, "uri"), sarifValues(t, r, "uriBaseId")
		if !slices.Equal(got, []string{want}) || strings.HasPrefix(want, "file:") != (base == nil) {
			t.Errorf("%s: got %q from %q, want %s", file, got, base, want)
		}
	}
}

func TestSARIFFingerprintsSurviveEdits(t *testing.T) {
	const key = "ssistuneObject/v1"
	r := load(t, "analyze")
	r.Findings = append(r.Findings, r.Findings[0])
	before := sarifValues(t, r, key)
	if distinct := slices.Compact(slices.Sorted(slices.Values(before))); len(distinct) != len(r.Findings) {
		t.Errorf("findings share a fingerprint: %q", before)
	}
	r.Analysis.Root = "/agent/7"
	for i := range r.Findings {
		f := &r.Findings[i]
		f.Line, f.Message, f.Package = f.Line+9, "reworded", "/agent/7/"+f.Package
	}
	if after := sarifValues(t, r, key); !slices.Equal(before, after) {
		t.Errorf("got %q, want %q", after, before)
	}
}

func TestSARIFMessagesStayText(t *testing.T) {
	r := &result.Result{Findings: []result.Finding{{Rule: "a-rule", Message: "{0} [here](1)\x1b"}}}
	if got := sarifValues(t, r, "text"); !slices.Contains(got, `{{0}} [here] (1)\x1b`) {
		t.Errorf("got %q", got)
	}
}

func TestSARIFOfOtherResults(t *testing.T) {
	profile := load(t, "profile")
	if rules, results := sarifValues(t, profile, "id"), sarifValues(t, profile, "ruleId"); len(results) != len(profile.Findings) || !slices.Equal(rules, results) {
		t.Errorf("the rules are %q, and the results %q", rules, results)
	}
	if got := render(t, load(t, "run"), reports.SARIF); !strings.Contains(got, `"results": []`) {
		t.Errorf("a run without findings gives:\n%s", got)
	}
	if err := reports.Compare(io.Discard, profile, profile, [2]string{}, reports.SARIF); err == nil {
		t.Error("a comparison was written as SARIF")
	}
}
