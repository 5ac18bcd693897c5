package advisor

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/ssistune/ssistune/advisor/result"
	"github.com/ssistune/ssistune/internal/database"
	"github.com/ssistune/ssistune/internal/database/connect"
	"github.com/ssistune/ssistune/internal/database/postgres/pgtest"
	"github.com/ssistune/ssistune/workloads"
)

const sourceScale = 0.001

// sourceState returns the names of a PostgreSQL database's tables and indexes, or what some other query gives.
func sourceState(t *testing.T, dsn, query string) []string {
	t.Helper()
	db, err := connect.Open(dsn)
	if err != nil {
		t.Fatal(err)
	}
	defer db.Close()
	session, err := db.(database.Server).Session(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	defer session.Close()
	texts, err := session.Texts(t.Context(), query)
	if err != nil {
		t.Fatal(err)
	}
	return texts
}

const relations = "SELECT relname::text FROM pg_class WHERE relnamespace = 'public'::regnamespace"

func TestATuneStagesItsDataOnAServerWithoutTheTables(t *testing.T) {
	dsn := pgtest.DSN(t)
	job := Job{Target: "tpch:extract", Workload: workloads.Options{From: dsn, Out: t.TempDir()}}
	if _, err := Run(t.Context(), job); err == nil || !strings.Contains(err.Error(), "has no table lineitem; with --scale") {
		t.Errorf("a run without a scale gave %v", err)
	}
	job.Workload.Rows = 3000
	job.Workload.Scale = sourceScale
	r, err := Tune(t.Context(), job, Limits{MaxRuns: 60})
	if err != nil {
		t.Fatal(err)
	}
	verdicts := map[string]result.Verdict{}
	for _, e := range r.Experiments {
		if e.Verdict == result.Rejected || e.Verdict == result.Verdict(result.Failed) {
			t.Errorf("%v: %s", e.Changes, e.Reason)
		}
		for name := range e.Changes {
			verdicts[name] = e.Verdict
		}
	}
	if verdicts["FastFirstRows"] != result.NotApplicable || verdicts["SelectColumns"] == "" || !strings.Contains(fmt.Sprint(r.Notes), "staged there in scratch tables") {
		t.Errorf("got %v, and the notes %q", verdicts, r.Notes)
	}
	if left := sourceState(t, dsn, relations); len(left) > 0 {
		t.Errorf("%v were left", left)
	}
}

func TestATuneOnlyReadsTheUsersTables(t *testing.T) {
	dsn := pgtest.DSN(t)
	if _, err := Run(t.Context(), Job{Target: "tpch:load", Workload: workloads.Options{To: dsn, Scale: sourceScale}}); err != nil {
		t.Fatal(err)
	}
	before := sourceState(t, dsn, relations)
	// From here on, any write fails.
	sourceState(t, dsn, "DO $$BEGIN EXECUTE format('ALTER DATABASE %I SET default_transaction_read_only = on', current_database()); END$$")
	job := Job{Target: "tpch:sort", Workload: workloads.Options{From: dsn, Scale: 1, Out: t.TempDir()}, Settings: []string{"PushSort=true"}}
	r, err := Tune(t.Context(), job, Limits{MaxRuns: 20})
	if err != nil {
		t.Fatal(err)
	}
	if notes := fmt.Sprint(r.Notes); !strings.Contains(notes, "did not change them") || !strings.Contains(notes, "--scale had no effect") || len(r.Run.Components) != 2 {
		t.Errorf("got %d components, and the notes %s", len(r.Run.Components), notes)
	}
	if after := sourceState(t, dsn, relations); !slices.Equal(before, after) {
		t.Errorf("the database had %v, and has %v", before, after)
	}
}

func TestTheExtractKnobsChangeNoRowOfAWorkload(t *testing.T) {
	for _, c := range []struct {
		name     string
		inOrder  bool
		settings []string
	}{
		{"extract", false, []string{"SelectColumns=used", "NarrowTypes=true", "PushCasts=true", "Streams=3", "MaxDOP=1"}},
		{"sort", true, []string{"PushSort=true", "NarrowTypes=true"}},
		{"q1", true, []string{"PushAggregate=true", "SelectColumns=used", "MaxDOP=2"}},
		{"lookup", false, []string{"SelectColumns=used", "LookupCache=partial", "Streams=2"}},
	} {
		t.Run(c.name, func(t *testing.T) {
			lines := func(from string, settings []string) []string {
				out := t.TempDir()
				r, err := Run(t.Context(), Job{Target: "tpch:" + c.name, Workload: workloads.Options{From: from, Scale: sourceScale, Out: out}, Settings: settings})
				if err != nil || strings.Contains(fmt.Sprint(r.Notes), "not applicable") {
					t.Fatalf("got %v, and %+v", err, r)
				}
				text, _ := os.ReadFile(filepath.Join(out, c.name+".csv"))
				all := strings.Split(string(text), "\n")
				if !c.inOrder {
					slices.Sort(all)
				}
				return all
			}
			if got, want := lines(pgtest.DSN(t), c.settings), lines("", nil); !slices.Equal(got, want) || len(want) < 5 {
				t.Errorf("got %d lines, which differ from the %d of the plain flow", len(got), len(want))
			}
		})
	}
}
