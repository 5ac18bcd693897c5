package advisor_test

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"github.com/ssistune/ssistune/advisor"
	"github.com/ssistune/ssistune/advisor/result"
	"github.com/ssistune/ssistune/internal/database/postgres/pgtest"
	"github.com/ssistune/ssistune/internal/database/sqlserver/tdstest"
	"github.com/ssistune/ssistune/internal/scratch/scratchtest"
	"github.com/ssistune/ssistune/internal/usage"
	"github.com/ssistune/ssistune/probes"
	"github.com/ssistune/ssistune/workloads"
)

func TestProfileOfServerThatRefuses(t *testing.T) {
	const wrong = "not-the-password"
	dsn := strings.Replace(tdstest.Start(t, tdstest.Config{}).DSN(), tdstest.Password, wrong, 1)
	r, err := advisor.Profile(t.Context(), probes.Options{Quick: true, Paths: []string{scratchtest.Dir(t)}, Server: dsn}, []string{"ssistune", "profile", "--server=" + dsn})
	if err == nil || r.Status != result.Failed || len(r.Errors) != 1 || r.Host.Server != nil || r.Host.CPU.OneCore == 0 {
		t.Fatalf("got %+v, %v", r, err)
	}
	if document, _ := json.Marshal(r); strings.Contains(string(document)+err.Error(), wrong) {
		t.Errorf("the password is in %s", document)
	}
	if _, err := advisor.Profile(t.Context(), probes.Options{Server: "sqlite:rows.db"}, nil); !usage.Is(err) {
		t.Errorf("SQLite gave %v", err)
	}
}

func serverSideOfLoad(t *testing.T, dsn string, settings ...string) (*result.ServerRun, int64) {
	t.Helper()
	r, err := advisor.Run(t.Context(), advisor.Job{Target: "tpch:load", Workload: workloads.Options{Scale: 0.001, To: dsn, Out: scratchtest.Dir(t)}, Settings: settings})
	if err != nil {
		t.Fatal(err)
	}
	if r.Run.Server == nil || r.Run.Server.LogBytesPerRow == nil {
		t.Fatalf("the server's side is %+v", r.Run.Server)
	}
	return r.Run.Server, r.Run.RowsWritten
}

func TestRunCountsWAL(t *testing.T) {
	// A line item has over 100 bytes.
	if side, _ := serverSideOfLoad(t, pgtest.DSN(t)); *side.LogBytesPerRow < 100 || side.Logging != nil {
		t.Errorf("got %+v", side)
	}
}

func TestRunNamesWhatMinimalLoggingLacks(t *testing.T) {
	endpoint := tdstest.Start(t, tdstest.Config{})
	// answer gives one row of text, in which %d stands for so much for each row that has been loaded.
	answer := func(pattern, columns, values string, perRow int) {
		endpoint.AnswerWith(pattern, func(tdstest.Request) tdstest.Reply {
			_, loaded := endpoint.Rows("lineitem")
			var row []any
			for value := range strings.FieldsSeq(strings.ReplaceAll(values, "%d", fmt.Sprint(perRow*loaded))) {
				row = append(row, value)
			}
			return tdstest.Reply{Columns: "[" + strings.ReplaceAll(columns, " ", "] nvarchar(99), [") + "] nvarchar(99)", Rows: [][]any{row}}
		})
	}
	endpoint.Answer(`^SELECT 1$`, tdstest.Reply{})
	answer(`ProductVersion`, "version edition engine machine db", "16.0.1000.6 Standard 2 FAR-AWAY Staging", 0)
	answer(`recovery_model`, "recovery held published merged cdc", "SIMPLE NOTHING 0 0 0", 0)
	answer(`num_of_bytes_written`, "bytes", "%d", 9000)
	answer(`dm_os_wait_stats`, "type count ms", "WRITELOG 1 %d", 1000)
	answer(`lock_on_bulk_load`, "id type ignores page_locks replicated cdc locks in_memory rows pages", "0 0 0 1 0 0 0 0 %d %d", 1)

	side, rows := serverSideOfLoad(t, endpoint.DSN(), "TableLock=false")
	if *side.LogBytesPerRow != 9000 || len(side.Waits) != 1 || side.Waits[0].Seconds != float64(rows) {
		t.Errorf("got %+v", side)
	}
	if l := side.Logging; l == nil || l.Predicted != result.FullLogging || l.Measured != result.FullLogging || len(l.Missing) != 1 || !strings.Contains(l.Missing[0], "TableLock") {
		t.Errorf("got %+v, and %v unknown", l, side.Unknown)
	}
}
