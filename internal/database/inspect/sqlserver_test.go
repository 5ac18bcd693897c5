package inspect_test

import (
	"context"
	"errors"
	"os"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/ssistune/ssistune/advisor/result"
	"github.com/ssistune/ssistune/internal/database/inspect"
	"github.com/ssistune/ssistune/internal/database/sqlserver/tdstest"
	"github.com/ssistune/ssistune/internal/model"
	"github.com/ssistune/ssistune/internal/units"
)

// texts is a reply of columns and rows with | between the values, of which NULL is one.
func texts(columns string, rows ...string) tdstest.Reply {
	reply := tdstest.Reply{Columns: "[" + strings.ReplaceAll(columns, "|", "] nvarchar(4000), [") + "] nvarchar(4000)"}
	for _, row := range rows {
		var values []any
		for value := range strings.SplitSeq(row, "|") {
			if values = append(values, value); value == "NULL" {
				values[len(values)-1] = nil
			}
		}
		reply.Rows = append(reply.Rows, values)
	}
	return reply
}

const versionColumns = "version|edition|engine|machine|db"

// cannedServer is a primary replica that lets everything be read.
func cannedServer(t *testing.T) *tdstest.Server {
	s := tdstest.Start(t, tdstest.Config{})
	for pattern, reply := range map[string]tdstest.Reply{
		`^SELECT 1$`:        {},
		`ProductVersion`:    texts(versionColumns, "15.0.4375.4|Standard Edition (64-bit)|2|FAR-AWAY|Staging"),
		`dm_exec_conn`:      texts("encrypted|packet", "TRUE|4096"),
		`dm_os_sys_info`:    texts("cores", "16"),
		`dm_os_sys_memory`:  texts("kb", "67108864"),
		`sys.configuration`: texts("mb", "2147483647"),
		`recovery_model`:    texts("recovery|held|published|merged|cdc", "FULL|LOG_BACKUP|0|0|1"),
		`replica_id`:        texts("grouped", "1"),
		`dm_hadr`:           texts("synchronous", "1"),
		`database_mirror`:   texts("mirrored|synchronous"),
		`FILEPROPERTY`: texts("name|type|pages|used|most|growth|percent|default",
			"rows|0|1280|256|-1|8192|0|1", "archive|0|128|128|-1|0|0|0", "journal|1|2560|128|268435456|10|1|NULL"),
		`dm_os_volume_stats`: texts("name|volume|free", `rows|D:\|5000`, "journal|NULL|7000"),
		`io_stall`:           texts("name|reads|read_ms|writes|write_ms", "rows|100|500|0|0", "journal|0|0|2000|4000"),
	} {
		s.Answer(pattern, reply)
	}
	return s
}

func TestSQLServerFacts(t *testing.T) {
	endpoint := cannedServer(t)
	got := facts(t, endpoint.DSN())
	want := &result.Server{
		Product: result.SQLServer, Database: "Staging", Version: "15.0.4375.4", Major: 15, Edition: "Standard Edition (64-bit)",
		Features: &result.Features{Columnstore: true, Partitions: true, Compression: true}, Encrypted: new(true), PacketBytes: 4096,
		LogicalCores: 16, MemoryBytes: 64 * units.GB, MaxMemoryBytes: result.NoMemoryLimit, Recovery: result.FullRecovery, LogHeldBy: "LOG_BACKUP",
		Replication: []result.Replication{result.ChangeDataCapture, result.AvailabilityGroup, result.SynchronousReplica},
		Files: []result.DatabaseFile{
			{
				Name: "rows", Bytes: 10 * units.MB, FreeBytes: new(int64(8 * units.MB)), GrowthBytes: 64 * units.MB,
				Volume: `D:\`, VolumeFreeBytes: new(int64(5000)), Reads: &result.Operations{Count: 100, MeanSeconds: 0.005},
			},
			{Name: "archive", OtherFilegroup: true, Bytes: units.MB, FreeBytes: new(int64(0)), MaxBytes: units.MB},
			{
				Name: "journal", Log: true, Bytes: 20 * units.MB, FreeBytes: new(int64(19 * units.MB)), GrowthPercent: 10, MaxBytes: 2048 * units.GB,
				VolumeFreeBytes: new(int64(7000)), Writes: &result.Operations{Count: 2000, MeanSeconds: 0.002},
			},
		},
		Unknown: map[string]string{},
	}
	if diff := cmp.Diff(want, got, cmpopts.IgnoreFields(result.Server{}, "Address", "RoundTrip")); diff != "" || strings.Contains(got.Address, tdstest.Password) {
		t.Errorf("at %s (-want +got):\n%s", got.Address, diff)
	}
	if writes := endpoint.Statements(`(?i)\b(insert|update|delete|merge|create|alter|drop|dbcc|exec|into)\b`); len(writes) > 0 {
		t.Errorf("it sent %q", writes)
	}
}

func TestSQLServerEditions(t *testing.T) {
	machine, err := os.Hostname()
	if err != nil {
		t.Fatal(err)
	}
	all := result.Features{Columnstore: true, Partitions: true, Compression: true}
	for version, want := range map[string]result.Features{
		"10.50.6000.34|Enterprise|3": {Partitions: true, Compression: true},
		"11.0.7001.0|Enterprise|3":   {Partitions: true, Compression: true},
		"12.0.6024.0|Enterprise|3":   all,
		"12.0.6024.0|Standard|2":     {},
		"13.0.1601.5|Standard|2":     {},
		"13.0.4001.0|Express|4":      all,
		"12.0.2000.8|SQL Azure|5":    all,
	} {
		endpoint := cannedServer(t)
		endpoint.Answer(`ProductVersion`, texts(versionColumns, version+"|"+strings.ToUpper(machine)+"|db"))
		s := facts(t, endpoint.DSN())
		isAzure, askedForGroups := strings.HasSuffix(version, "5"), len(endpoint.Statements(`replica_id`)) > 0
		if *s.Features != want || !s.Local || s.Azure != isAzure || askedForGroups != (!isAzure && s.Major > 10) {
			t.Errorf("%s: got %+v with %+v", version, s, s.Features)
		}
	}
}

func TestSQLServerDropsOnlyWhatFails(t *testing.T) {
	endpoint := cannedServer(t)
	// The server's language must not matter.
	endpoint.Answer(`sys\.dm_`, tdstest.Reply{Number: 300, Error: "Die VIEW SERVER STATE-Berechtigung wurde verweigert."})
	endpoint.Answer(`dm_os_volume_stats`, tdstest.Reply{Number: 208, Error: "Objet 'sys.dm_os_volume_stats' non valide."})
	endpoint.Answer(`dm_os_sys_info`, texts("cores"))
	s := facts(t, endpoint.DSN())
	const grant = "GRANT VIEW SERVER STATE"
	want := map[string]string{
		"connection": "it needs " + grant, "memory": "it needs " + grant, "synchronous replicas": "it needs " + grant, "file latency": "it needs " + grant,
		"processors": "it may need " + grant, "free space on volumes": "this version or edition lacks it",
	}
	for reading, says := range want {
		if !strings.Contains(s.Unknown[reading], says) {
			t.Errorf("%s: %q does not say %q", reading, s.Unknown[reading], says)
		}
	}
	if len(s.Unknown) != len(want) || s.Encrypted != nil || s.Recovery != result.FullRecovery || len(s.Files) != 3 {
		t.Errorf("got %+v", s)
	}
	if c := inspect.ReadCounters(t.Context(), open(t, endpoint.DSN())); c.LogBytes != nil || c.Waits != nil || !strings.Contains(c.Unknown["waits"], grant) {
		t.Errorf("got %+v", c)
	}
}

func TestSilentServerCanBeLeft(t *testing.T) {
	endpoint := cannedServer(t)
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	endpoint.AnswerWith(`dm_os_sys_info`, func(tdstest.Request) tdstest.Reply {
		cancel()
		return tdstest.Reply{Deaf: true}
	})
	if s, err := inspect.FactsAt(ctx, endpoint.DSN()); !errors.Is(err, context.Canceled) || s.Major != 15 {
		t.Errorf("got %+v, %v", s, err)
	}
}

func TestReadTable(t *testing.T) {
	const columns = "id|type|ignores|page_locks|replicated|cdc|locks|in_memory|rows|pages"
	endpoint := tdstest.Start(t, tdstest.Config{})
	endpoint.Answer(`sys.indexes`, texts(columns))
	endpoint.Answer(`sys.indexes.*N'\[dbo\]\.\[it''s\]'`, texts(columns, "1|1|0|1|0|1|0|NULL|500|100", "2|2|1|0|0|1|0|NULL|20|28"))
	endpoint.Answer(`sys.indexes.*\[facts\]`, texts(columns, "1|5|0|0|0|0|1|0|9000|128"))
	endpoint.Answer(`column_store_row_groups`, texts("rows", "700"))
	db := open(t, endpoint.DSN())
	for name, want := range map[string]inspect.Table{
		"dbo.[it's]": {Layout: model.Clustered, Indexes: 1, Replicated: true, IgnoresDuplicates: true, RefusesPageLocks: true, Rows: 500, Bytes: units.MB},
		"facts":      {Layout: model.Columnstore, LocksOnBulkLoad: true, Rows: 9000, Bytes: units.MB, DeltaRows: 700},
	} {
		if got, err := inspect.ReadTable(t.Context(), db, name); got != want || err != nil {
			t.Errorf("%s: got %+v, %v", name, got, err)
		}
	}
	if _, err := inspect.ReadTable(t.Context(), db, "absent"); !errors.Is(err, inspect.ErrNoTable) {
		t.Errorf("got %v", err)
	}
}
