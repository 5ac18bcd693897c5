package advisor_test

import (
	"encoding/json"
	"maps"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/ssistune/ssistune/advisor"
	"github.com/ssistune/ssistune/advisor/result"
	"github.com/ssistune/ssistune/internal/database/sqlserver/tdstest"
	"github.com/ssistune/ssistune/workloads"
)

// facts are the answers of a server's system views, by the name of the column that asks.
type facts map[string]string

var (
	aliases     = regexp.MustCompile(`\) AS \[(\w+)\]`)
	scratchName = regexp.MustCompile(`ssistune_[0-9a-f]{20}_\d+`)
)

func answer(server *tdstest.Server, pattern string, rows ...facts) {
	server.AnswerWith(pattern, func(request tdstest.Request) tdstest.Reply {
		reply := tdstest.Reply{Rows: make([][]any, len(rows))}
		var columns []string
		for _, alias := range aliases.FindAllStringSubmatch(request.SQL, -1) {
			columns = append(columns, "["+alias[1]+"] nvarchar(4000)")
			for i, row := range rows {
				reply.Rows[i] = append(reply.Rows[i], row[alias[1]])
			}
		}
		reply.Columns = strings.Join(columns, ", ")
		return reply
	})
}

// newSQLServer is SQL Server 2022 in SIMPLE recovery with a gigabyte free for data and for log, but for some facts.
func newSQLServer(t *testing.T, changed facts) *tdstest.Server {
	f := facts{"version": "16.0.1000.6", "edition": "Standard", "engine": "2", "recovery": "SIMPLE", "encrypted": "FALSE", "packet": "4096", "log": "131072"}
	maps.Copy(f, changed)
	server := tdstest.Start(t, tdstest.Config{})
	server.Answer(`^SELECT 1$`, tdstest.Reply{})
	answer(server, `SERVERPROPERTY|sys\.databases|dm_exec_connections`, f)
	answer(server, `database_mirroring|JOIN sys\.indexes`)
	answer(server, `FILEPROPERTY`, facts{"name": "data", "type": "0", "pages": "131072", "used": "0"}, facts{"name": "log", "type": "1", "pages": f["log"], "used": "0"})
	server.Answer(`sp_getapplock`, tdstest.Reply{Columns: "granted nvarchar(5)", Rows: [][]any{{"true"}}})
	server.AnswerWith(`^SELECT name FROM sys\.tables`, func(tdstest.Request) tdstest.Reply {
		reply := tdstest.Reply{Columns: "name nvarchar(128)"}
		for _, name := range tablesLeft(server) {
			reply.Rows = append(reply.Rows, []any{name})
		}
		return reply
	})
	return server
}

func tablesLeft(server *tdstest.Server) (names []string) {
	for _, statement := range server.Statements(`^(CREATE|DROP) TABLE \[ssistune`) {
		name := scratchName.FindString(statement)
		if names = slices.DeleteFunc(names, func(other string) bool { return other == name }); strings.HasPrefix(statement, "CREATE") {
			names = append(names, name)
		}
	}
	return names
}

func loadJob(dsn string, settings ...string) advisor.Job {
	return advisor.Job{
		Target: "tpch:load", Workload: workloads.Options{Scale: 0.0005, To: dsn}, Settings: settings, CommandLine: []string{"ssistune", "--to", dsn},
	}
}

const writes = `CREATE|ALTER|DROP|INSERT|DBCC|sp_getapplock`

func TestEachLoadKnobReachesSQLServer(t *testing.T) {
	t.Parallel()
	const table = `CREATE TABLE \[lineitem\] \([^;]*\)`
	for settings, want := range map[string][]string{
		"FastLoad=true":                         {`^INSERT BULK .* WITH \(CHECK_CONSTRAINTS, ?TABLOCK\)`},
		"TableLock=false":                       {`^INSERT BULK .* WITH \(CHECK_CONSTRAINTS\)`},
		"CheckConstraints=false":                {`^INSERT BULK .* WITH \(TABLOCK\)`},
		"MaxInsertCommitSize=1000":              {`^1000 ROWS`},
		"Compression=page":                      {table + ` WITH \(DATA_COMPRESSION = PAGE\); COMMIT`},
		"TargetLayout=columnstore":              {table + `; CREATE CLUSTERED COLUMNSTORE INDEX \[by_column\] ON \[lineitem\]; COMMIT`},
		"TraceFlag610=1 TargetLayout=clustered": {`^DBCC TRACEON \(610\)`},
		"TargetLayout=clustered OrderHint=true Compression=row": {
			`CREATE CLUSTERED INDEX \[by_key\] ON \[lineitem\] \(\[l_orderkey\], \[l_linenumber\]\) WITH \(DATA_COMPRESSION = ROW\)`,
			`^INSERT BULK .*ORDER ?\(\[l_orderkey\] ASC, ?\[l_linenumber\] ASC\)`,
		},
		"Streams=2 TableLock=false": {`ALTER TABLE \[lineitem\] SET \(LOCK_ESCALATION = DISABLE\)`},
		"Streams=2 TargetLayout=partitioned": {
			`CREATE PARTITION FUNCTION \[lineitem_part\] \(int\) AS RANGE RIGHT FOR VALUES \(1\); CREATE PARTITION SCHEME \[lineitem_part\] AS PARTITION \[lineitem_part\] ALL TO \(\[PRIMARY\]\)`,
			`\[load_partition\] AS ISNULL\(CAST\(ABS\(\[l_orderkey\] % 2\) AS int\), 0\) PERSISTED\) ON \[lineitem_part\] \(\[load_partition\]\)`,
			`^INSERT BULK \[lineitem_part0\].*TABLOCK`, `^INSERT BULK \[lineitem_part1\]`,
			`^ALTER TABLE \[lineitem_part1\] WITH CHECK ADD CHECK \(\[load_partition\] IS NOT NULL AND \[load_partition\] = 1\)`,
			`BEGIN TRANSACTION; ALTER TABLE \[lineitem_part0\] SWITCH TO \[lineitem\] PARTITION 1; DROP TABLE \[lineitem_part0\]; .*PARTITION 2; .*COMMIT$`,
		},
	} {
		t.Run(settings, func(t *testing.T) {
			server := newSQLServer(t, facts{"version": "12.0.6024.0", "engine": "3"})
			if _, err := advisor.Run(t.Context(), loadJob(server.DSN(), strings.Fields(settings)...)); err != nil {
				t.Fatal(err)
			}
			for _, pattern := range want {
				if len(server.Requests(pattern)) == 0 {
					t.Errorf("nothing matches %s in:\n%s", pattern, strings.Join(server.Statements(writes), "\n"))
				}
			}
		})
	}
}

func TestPacketSizeIsLimitedOnlyByEncryption(t *testing.T) {
	t.Parallel()
	for encrypted, want := range map[string]int{"FALSE": 32767, "TRUE": 4096} {
		server := newSQLServer(t, facts{"encrypted": encrypted})
		r, err := advisor.Run(t.Context(), loadJob(server.DSN(), "PacketSize=32767"))
		if err != nil {
			t.Fatal(err)
		}
		noted := strings.Contains(strings.Join(r.Notes, " "), "16,383")
		if got := server.Requests(`ROWS$`)[0].LargestPacket; got != want || noted != (encrypted == "TRUE") {
			t.Errorf("encrypted %s: packets of %d bytes, want %d; notes: %q", encrypted, got, want, r.Notes)
		}
	}
}

func TestRunRefusesWhatWouldRestructureOrBlock(t *testing.T) {
	t.Parallel()
	server := newSQLServer(t, nil)
	answer(server, `JOIN sys\.indexes`, facts{"id": "1", "type": "1"})
	for settings, want := range map[string]string{
		"TargetLayout=columnstore": "TargetLayout would restructure the table lineitem",
		"Compression=row":          "Compression would restructure",
		"Indexes=rebuild":          "Indexes would restructure",
		"Streams=2":                "set TableLock=false",
	} {
		if _, err := advisor.Run(t.Context(), loadJob(server.DSN(), settings)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %s", settings, err, want)
		}
	}
	if written := server.Statements(writes); len(written) > 0 {
		t.Errorf("it sent %q", written)
	}
}

func TestNothingIsWrittenWithoutConsent(t *testing.T) {
	t.Parallel()
	for want, changed := range map[string]facts{"FULL recovery": {"recovery": "FULL"}, "replicated (publication)": {"published": "1"}} {
		server := newSQLServer(t, changed)
		job := loadJob(server.DSN())
		// Without a scale, trials would size the data.
		job.Workload.Scale = 0
		for _, job.Observer.Consent = range []func(string) bool{nil, func(string) bool { return false }} {
			_, err := advisor.Tune(t.Context(), job, advisor.Limits{})
			if err == nil || !strings.Contains(err.Error(), want) || !strings.Contains(err.Error(), "--yes") || strings.Contains(err.Error(), tdstest.Password) {
				t.Errorf("got %v, want %s and --yes", err, want)
			}
		}
		if written := server.Statements(writes); len(written) > 0 {
			t.Errorf("it sent %q", written)
		}
	}
}

func TestALogThatIsTooSmallIsRefusedBeforeAnyTrial(t *testing.T) {
	t.Parallel()
	server := newSQLServer(t, facts{"log": "100"})
	job := loadJob(server.DSN())
	job.Workload.Scale = 0
	if _, err := advisor.Tune(t.Context(), job, advisor.Limits{}); err == nil || !strings.Contains(err.Error(), "short of space") || !strings.Contains(err.Error(), "of log") {
		t.Errorf("got %v", err)
	}
	if written := server.Statements(`CREATE|INSERT`); len(written) > 0 {
		t.Errorf("it sent %q", written)
	}
}

func TestASweepEndsWhenItsRunsHaveFilledTheLog(t *testing.T) {
	t.Parallel()
	server := newSQLServer(t, facts{"log": "2000"})
	job := loadJob(server.DSN(), "TableLock=true,false")
	job.Observer.Estimate = func(advisor.Estimate) {
		answer(server, `FILEPROPERTY`, facts{"name": "log", "type": "1", "pages": "2000", "used": "1990"})
	}
	r, err := advisor.Sweep(t.Context(), job, 20)
	if err == nil || !strings.Contains(err.Error(), "short of space") || r == nil || r.Status != result.Failed || len(tablesLeft(server)) > 0 {
		t.Errorf("got %v, and %q are left", err, tablesLeft(server))
	}
}

func TestASweepOfSQLServerSaysWhatIsNotApplicable(t *testing.T) {
	t.Parallel()
	server := newSQLServer(t, facts{"version": "13.0.1601.5", "engine": "3", "recovery": "FULL"})
	job := loadJob(server.DSN(), "TargetLayout=heap,clustered", "Streams=1,2", "TraceFlag610=true")
	job.Observer.Consent = func(string) bool { return true }
	r, err := advisor.Sweep(t.Context(), job, 1)
	if err != nil {
		t.Fatal(err)
	}
	reasons := map[string]string{"Streams=2, TargetLayout=clustered": "TableLock is exclusive", "TraceFlag610=true": "only SQL Server 2008 to 2014"}
	for _, e := range r.Experiments {
		want := reasons[e.Changes.String()]
		if (e.Verdict == result.NotApplicable) != (want != "") || !strings.Contains(e.Reason, want) || want == "" && (len(e.Samples) != 1 || e.Verdict == result.Rejected || e.Evidence != result.DatabaseEvidence) {
			t.Errorf("%s: %s on %s evidence, %q", e.Changes, e.Verdict, e.Evidence, e.Reason)
		}
	}
	if left := tablesLeft(server); len(r.Experiments) != 5 || len(left) > 0 {
		t.Errorf("%d experiments, and %q are left", len(r.Experiments), left)
	}
	for _, statement := range server.Statements(writes) {
		if !strings.Contains(statement, "ssistune_") {
			t.Errorf("this is not about a scratch table: %s", statement)
		}
	}
	if text, err := json.Marshal(r); err != nil || strings.Contains(string(text), tdstest.Password) {
		t.Errorf("the result holds the password, or cannot be written: %v", err)
	}
}
