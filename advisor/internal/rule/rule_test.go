package rule_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/ssistune/ssistune/advisor/internal/rule"
	"github.com/ssistune/ssistune/advisor/result"
	"github.com/ssistune/ssistune/internal/dtsx/dtsxtest"
	"github.com/ssistune/ssistune/internal/model"
	"github.com/ssistune/ssistune/internal/plan"
)

// reporting returns a valid rule that reports the given findings.
func reporting(id rule.ID, severity result.Severity, stake rule.Stake, findings ...rule.Finding) *rule.Rule {
	return &rule.Rule{
		ID: id, Title: "Title", Why: "Why.", Cure: "Cure.", Severity: severity, Stake: stake, Evidence: result.GuidanceEvidence,
		Check: func(p *rule.Pass) {
			for _, f := range findings {
				p.Report(f)
			}
		},
	}
}

func requireFindings(t *testing.T, rules []*rule.Rule, want ...string) {
	t.Helper()
	findings, _ := rule.Check(rules, &model.Package{})
	var got []string
	for _, f := range findings {
		got = append(got, fmt.Sprint(f.Rule.ID, " ", f.Object, " ", f.Severity, " ", f.Advice))
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}

func TestFindingsAreRankedAndNeverOutrankTheirRule(t *testing.T) {
	requireFindings(t, []*rule.Rule{
		reporting("minor", result.SeverityNote, rule.Tuning, rule.Finding{Object: "a", Severity: result.SeverityError}),
		reporting("major", result.SeverityWarning, rule.Design,
			rule.Finding{Object: "b", Severity: result.SeverityNote}, rule.Finding{Object: "c", Line: 9}, rule.Finding{Object: "d", Line: 2, Advice: "Own."}),
	}, "major d warning Own.", "major c warning Cure.", "major b note Cure.", "minor a note Cure.")
}

func TestOneCauseIsOneFinding(t *testing.T) {
	cause := reporting("cause", result.SeverityNote, rule.Design, rule.Finding{Object: "a", Covers: []model.RefID{"b"}})
	cause.Supersedes = []rule.ID{"symptom"}
	requireFindings(t, []*rule.Rule{
		reporting("symptom", result.SeverityNote, rule.Volume, rule.Finding{Object: "a"}, rule.Finding{Object: "b"}, rule.Finding{Object: "c"}),
		reporting("other", result.SeverityNote, rule.Upkeep, rule.Finding{Object: "a"}),
		cause,
	}, "cause a note Cure.", "symptom c note Cure.", "other a note Cure.")
}

func TestPassHoldsOnlyWhatCanRun(t *testing.T) {
	const (
		source      = `<component name="Read" componentClassID="Microsoft.OLEDBSource"><output refId="read"/></component>`
		destination = `<component name="Write" componentClassID="Microsoft.OLEDBDestination"><input refId="write"><inputColumn lineageId="lost"/></input></component>`
	)
	pkg := dtsxtest.Package(t, dtsxtest.FlowXML("Sound", source)+dtsxtest.FlowXML("Disabled", source)+dtsxtest.FlowXML("Unfinished", destination)+
		"\n"+dtsxtest.FlowXML("Broken", source+destination+`<path startId="read" endId="write"/>`))
	pkg.Tasks[1].Disabled = true
	var pass rule.Pass
	_, errs := rule.Check([]*rule.Rule{{Check: func(p *rule.Pass) { pass = *p }}}, pkg)
	if len(pass.Scopes) != 3 || len(pass.Flows) != 1 {
		t.Errorf("the pass has %d scopes and %d flows, want 3 and 1", len(pass.Scopes), len(pass.Flows))
	}
	if len(pass.Unplanned) != 2 || !pass.Unplanned[0].IsUnfinished() || pass.Unplanned[1].IsUnfinished() {
		t.Errorf("unplanned = %v, want Unfinished and Broken", pass.Unplanned)
	}
	var fed []string
	for c, feeder := range pass.FedInUnplanned() {
		fed = append(fed, feeder.Name+" > "+c.Name)
	}
	if diff := cmp.Diff([]string{"Read > Write"}, fed); diff != "" {
		t.Error(diff)
	}
	if len(errs) != 1 || !strings.HasPrefix(errs[0].Error(), "test.dtsx:2: Broken") {
		t.Errorf("errors = %v, want one for Broken on line 2", errs)
	}
}

func TestValidateRefuses(t *testing.T) {
	for want, spoil := range map[string]func(*rule.Rule){
		"kebab-case":        func(r *rule.Rule) { r.ID = "Not_kebab" },
		"two rules":         func(r *rule.Rule) { r.ID = "other" },
		"needs a title":     func(r *rule.Rule) { r.Title = "" },
		"whole sentences":   func(r *rule.Rule) { r.Cure = "" },
		"no severity":       func(r *rule.Rule) { r.Severity = "grave" },
		"its evidence":      func(r *rule.Rule) { r.Evidence = result.EngineEvidence },
		"quotes a speed-up": func(r *rule.Rule) { r.Why = "It is 40x slower." },
		"no stake":          func(r *rule.Rule) { r.Stake = 0 },
		"no check":          func(r *rule.Rule) { r.Check = nil },
		"not a knob":        func(r *rule.Rule) { r.Test = result.Changes{"Turbo": result.Bool(true)} },
		"and a price":       func(r *rule.Rule) { r.Risks = []*rule.Risk{{Name: "free"}} },
		"not a rule":        func(r *rule.Rule) { r.Supersedes = []rule.ID{"missing"} },
		"supersedes itself": func(r *rule.Rule) { r.Supersedes = []rule.ID{"other"} },
	} {
		rules := []*rule.Rule{reporting("one", result.SeverityNote, rule.Tuning), reporting("other", result.SeverityNote, rule.Tuning)}
		rules[1].Supersedes = []rule.ID{"one"}
		if err := rule.Validate(rules); err != nil {
			t.Fatal(err)
		}
		spoil(rules[0])
		if err := rule.Validate(rules); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestAFamilyIsSurveyedOnce(t *testing.T) {
	surveyed := 0
	size := &rule.Survey[int]{Take: func(all []*model.Package) int { surveyed++; return len(all) }}
	packages := []*model.Package{{}, {}, {}}
	family, total := rule.NewFamily(packages...), 0
	for _, pkg := range packages {
		family.Check([]*rule.Rule{{Check: func(p *rule.Pass) { total += size.Of(p) }}}, pkg)
	}
	if surveyed != 1 || total != 9 {
		t.Errorf("surveyed %d times, for a total of %d", surveyed, total)
	}
}

func TestBuffersThatWideRowsNeedAreNoSignOfManyRows(t *testing.T) {
	for rowBytes, want := range map[int]bool{100: true, 8000: false} {
		settings := model.DefaultSettings()
		settings.DefaultBufferSize = 77 << 20
		flow := rule.Flow{Scope: &model.Scope{Task: &model.Task{}}, Flow: &plan.Flow{Settings: settings, Trees: []*plan.Tree{{RowBytes: rowBytes}}}}
		if flow.HasLargeBuffers() != want {
			t.Errorf("with rows of %d bytes, got %v", rowBytes, !want)
		}
	}
}
