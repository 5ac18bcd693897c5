package reports_test

import (
	"strings"
	"testing"

	"github.com/ssistune/ssistune/advisor/result"
	"github.com/ssistune/ssistune/reports"
)

func TestPostgreSQLHasNoMinimalLogging(t *testing.T) {
	r := load(t, "server-sweep")
	r.Host.Server = &result.Server{Product: result.PostgreSQL, Version: "17.2", Local: true}
	r.Run.Server, r.Log = &result.ServerRun{LogBytesPerRow: new(152.3)}, nil
	for _, format := range []reports.Format{reports.Text, reports.Markdown, reports.HTML} {
		report := strings.Join(strings.Fields(render(t, r, format)), " ")
		if want := "152 B of WAL for each row, server-wide. Minimal logging does not apply to PostgreSQL."; !strings.Contains(report, want) {
			t.Errorf("%s lacks %q:\n%s", format, want, report)
		}
		if strings.Contains(report, "None that could hold up") {
			t.Errorf("%s takes unknown waits for none", format)
		}
	}
}

func TestWhatDoesNotApplyIsNoLackOfGain(t *testing.T) {
	r := load(t, "server-sweep")
	layout := func(level string, verdict result.Verdict, evidence result.Evidence) result.Experiment {
		return result.Experiment{
			Phase: result.Screen, Scope: result.EndToEnd, Verdict: verdict, Evidence: evidence, Changes: result.Changes{"TargetLayout": result.Word(level)},
		}
	}
	r.Recommendations, r.Experiments = nil, []result.Experiment{
		layout("clustered", result.Slower, result.EngineEvidence), layout("columnstore", result.NotApplicable, result.DatabaseEvidence),
	}
	report := strings.Join(strings.Fields(render(t, r, reports.Text)), " ")
	for _, want := range []string{
		"No gain TargetLayout clustered: slower Not tried What does not apply here: TargetLayout=columnstore.",
		"Evidence Measured by the built-in engine against your database server. With SSIS as the client, the figure may differ. What was found for the engine's own",
	} {
		if !strings.Contains(report, want) {
			t.Errorf("no %q in:\n%s", want, report)
		}
	}
}

func TestServersAreCompared(t *testing.T) {
	near, far := load(t, "server-profile"), load(t, "server-profile")
	far.Host.Name, far.Host.Server.Recovery, far.Host.Server.RoundTrip.P50Seconds = "ETL02", result.FullRecovery, 0.021
	checkGolden(t, "two-servers.txt", compare(t, near, far, reports.Text))

	far.Host.Server = nil
	if got := compare(t, near, far, reports.Markdown); !strings.Contains(got, "Only one of them has readings of a database server") {
		t.Errorf("no caveat in:\n%s", got)
	}
}
