package inspect

import (
	"context"

	"github.com/ssistune/ssistune/internal/database"
)

// Counters only ever grow, unless they are reset, so two readings tell what happened between them.
type Counters struct {
	// LogBytes is written to the log of the database; on PostgreSQL, of the whole server.
	LogBytes *int64
	// Waits holds the whole server's by their type, the idle ones too. It is nil if unknown.
	Waits   map[string]Waited
	Unknown map[string]string
}

// LogReading is the key of LogBytes among the unknowns.
const LogReading = "log bytes"

// Waited is the total of one type of wait.
type Waited struct{ Count, Milliseconds int64 }

// ReadCounters never fails: what it cannot read is among the unknowns.
func ReadCounters(ctx context.Context, db database.Database) Counters {
	var c Counters
	if db.Product() == database.SQLServer {
		c.Unknown = takeAll(ctx, db, sqlServerCounters, &c)
	} else {
		c.Unknown = takeAll(ctx, db, postgresCounters, &c)
		c.Unknown["waits"] = "PostgreSQL keeps no totals of them"
	}
	return c
}

var sqlServerCounters = []reading[Counters]{
	{name: LogReading, grant: viewState, take: takeLogBytes, query: query{
		columns: []column{{"bytes", "SUM(s.num_of_bytes_written)"}}, from: fileStats + " WHERE f.type = 1",
	}},
	{name: "waits", grant: viewState, query: query{
		columns: []column{{"type", "wait_type"}, {"count", "waiting_tasks_count"}, {"ms", "wait_time_ms"}},
		from:    "FROM sys.dm_os_wait_stats WHERE wait_time_ms > 0",
	}, take: func(c *Counters, rows []row) {
		c.Waits = map[string]Waited{}
		for _, r := range rows {
			c.Waits[r["type"]] = Waited{r.number("count"), r.number("ms")}
		}
	}},
}

var postgresCounters = []reading[Counters]{
	{name: LogReading, take: takeLogBytes, query: query{columns: []column{{"bytes", "pg_wal_lsn_diff(pg_current_wal_insert_lsn(), '0/0')"}}}},
}

func takeLogBytes(c *Counters, rows []row) { c.LogBytes = rows[0].optional("bytes") }
