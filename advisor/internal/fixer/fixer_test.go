package fixer

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/ssistune/ssistune/advisor/internal/analysis"
	"github.com/ssistune/ssistune/advisor/internal/rule"
	"github.com/ssistune/ssistune/advisor/internal/suppress"
	"github.com/ssistune/ssistune/advisor/result"
	"github.com/ssistune/ssistune/internal/dtsx"
	"github.com/ssistune/ssistune/internal/dtsx/dtsxtest"
	"github.com/ssistune/ssistune/internal/model"
)

// threadRule asks for EngineThreads to go from one value to another.
func threadRule(id rule.ID, from, to int, risk *rule.Risk) *rule.Rule {
	return &rule.Rule{ID: id, Severity: result.SeverityNote, Check: func(pass *rule.Pass) {
		for task := range pass.Package.DataFlows() {
			if task.DataFlow.EngineThreads == from {
				edits := []rule.Edit{{Object: task.RefID, Property: model.EngineThreads, Value: dtsx.Int(to)}}
				pass.Report(rule.Finding{Object: task.RefID, Fix: &rule.Fix{Edits: edits, Risk: risk}})
			}
		}
	}}
}

func planFor(t *testing.T, accepted []string, rules ...*rule.Rule) *Plan {
	t.Helper()
	path := filepath.Join(t.TempDir(), "Load.dtsx")
	if err := os.WriteFile(path, []byte(dtsxtest.PackageXML(dtsxtest.FlowXML("Load", ""))), 0o666); err != nil {
		t.Fatal(err)
	}
	request := analysis.Request{Paths: analysis.Paths{List: []string{path}}, Rules: rules, Config: &suppress.Config{}}
	before, err := request.Run(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	plan, err := NewPlan(t.Context(), request, before, accepted)
	if err != nil {
		t.Fatal(err)
	}
	return plan
}

func TestFixesGoOnUntilOneIsNotAccepted(t *testing.T) {
	plan := planFor(t, []string{"first"},
		threadRule("a", 10, 11, &rule.Risk{Name: "first"}), threadRule("rival", 10, 20, nil),
		threadRule("b", 11, 12, nil), threadRule("c", 12, 13, &rule.Risk{Name: "second"}))
	if len(plan.Files) != 1 || len(plan.Files[0].Steps) != 2 || !strings.Contains(string(plan.Files[0].After), `engineThreads="12"`) {
		t.Fatalf("got %+v, want two steps to 12 threads", plan)
	}
	if left := plan.After.Findings; len(left) != 1 || left[0].Rule.ID != "c" {
		t.Errorf("left %+v, want the finding of c", left)
	}
}

func TestAFileThatCannotSettleKeepsNoChange(t *testing.T) {
	for want, rules := range map[string][]*rule.Rule{
		"undo each other":  {threadRule("up", 10, 11, nil), threadRule("down", 11, 10, nil)},
		"does not cure it": {threadRule("up", 10, 11, nil), threadRule("idle", 11, 11, nil)},
		"must be from 1":   {threadRule("up", 10, 11, nil), threadRule("wild", 11, -1, nil)},
	} {
		plan := planFor(t, nil, rules...)
		if len(plan.Files) != 0 || len(plan.Refusals) != 1 || !strings.Contains(plan.Refusals[0].Error(), want) {
			t.Errorf("got %d files and %v, want a refusal with %q", len(plan.Files), plan.Refusals, want)
		}
		if left := plan.After.Findings; len(left) != 1 || left[0].Rule.ID != "up" {
			t.Errorf("%s: left %+v, want the finding of the file as it was", want, left)
		}
	}
}

func TestReplaceKeepsAnEditMadeMeanwhile(t *testing.T) {
	f := planFor(t, nil, threadRule("up", 10, 11, nil)).Files[0]
	if err := os.WriteFile(f.Path, []byte("saved by the designer"), 0o666); err != nil {
		t.Fatal(err)
	}
	err := f.Replace()
	if data, _ := os.ReadFile(f.Path); err == nil || string(data) != "saved by the designer" {
		t.Errorf("the file holds %q after the error %v", data, err)
	}
}
