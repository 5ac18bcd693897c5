package runner

import (
	"context"
	"errors"
	"maps"

	"github.com/ssistune/ssistune/advisor/internal/minlog"
	"github.com/ssistune/ssistune/advisor/internal/watch"
	"github.com/ssistune/ssistune/advisor/result"
	"github.com/ssistune/ssistune/internal/database"
	"github.com/ssistune/ssistune/internal/database/connect"
	"github.com/ssistune/ssistune/internal/database/inspect"
	"github.com/ssistune/ssistune/internal/model"
)

// ServerWatch takes the server's side of one run, on a connection of its own that is idle while the clock runs.
// It never fails a run. A nil one watches nothing.
type ServerWatch struct {
	host   *result.Host
	pkg    *model.Package
	db     database.Database
	users  serverUsers
	before inspect.Counters
	// table is that of the one destination on SQL Server, before the run.
	table    inspect.Table
	tableErr error
}

// WatchServer starts to watch the host's server. It returns nil if a package does not use that.
func WatchServer(ctx context.Context, host *result.Host, pkg *model.Package) *ServerWatch {
	if host == nil || host.Server == nil {
		return nil
	}
	users := usersOf(pkg, host.Server.Address)
	if users.dsn == "" {
		return nil
	}
	db, err := connect.Open(users.dsn)
	if err != nil {
		// The run reports that.
		return nil
	}
	w := &ServerWatch{host: host, pkg: pkg, db: db, users: users}
	if name := w.loggedTable(); name != "" {
		w.table, w.tableErr = inspect.ReadTable(ctx, db, name)
	}
	w.before = inspect.ReadCounters(ctx, db)
	return w
}

// Close ends the watch.
func (w *ServerWatch) Close() {
	if w != nil {
		// It has only read.
		_ = w.db.Close()
	}
}

// Describe says what the server did during a run that has just ended. One that did not finish has no such side.
func (w *ServerWatch) Describe(ctx context.Context, run result.Run, usage result.Usage) *result.ServerRun {
	if w == nil || run.Status != result.Succeeded {
		return nil
	}
	after := inspect.ReadCounters(ctx, w.db)
	side := &result.ServerRun{Waits: watch.GrownWaits(w.before.Waits, after.Waits, run.Seconds), Unknown: after.Unknown}
	maps.Copy(side.Unknown, w.before.Unknown)
	side.Limit, side.Summary = watch.Limit(w.host, run, usage, w.users.adapters)
	if len(w.users.destinations) == 0 {
		delete(side.Unknown, inspect.LogReading)
		return side
	}
	rows := w.users.rowsWritten(run)
	if from, to := w.before.LogBytes, after.LogBytes; from != nil && to != nil && *to >= *from {
		if side.LogBytes = new(*to - *from); rows > 0 {
			side.LogBytesPerRow = new(float64(*side.LogBytes) / float64(rows))
		}
	}
	if w.db.Product() == database.SQLServer && rows > 0 {
		var err error
		if side.Logging, err = w.logging(ctx, rows, side.LogBytes); err != nil {
			side.Unknown["minimal logging"] = err.Error()
		}
	}
	return side
}

// loggedTable names the table whose logging can be judged, if there is one.
func (w *ServerWatch) loggedTable() string {
	if w.db.Product() != database.SQLServer || len(w.users.destinations) != 1 {
		return ""
	}
	return w.users.destinations[0].Spec.(model.DatabaseDestination).Table.Name
}

func (w *ServerWatch) logging(ctx context.Context, rows int64, logBytes *int64) (*result.Logging, error) {
	name := w.loggedTable()
	if name == "" {
		return nil, errors.New("several destinations share the log")
	}
	after, err := inspect.ReadTable(ctx, w.db, name)
	switch {
	case err != nil:
		return nil, err
	case w.tableErr != nil && !errors.Is(w.tableErr, inspect.ErrNoTable):
		return nil, w.tableErr
	}
	// A table that the run created had its shape from the start, and no rows.
	found := after
	found.Rows = w.table.Rows
	load := describeLoad(w.pkg, w.users.destinations[0], found)
	load.Server, load.Rows = w.host.Server, rows
	return minlog.Check(load, minlog.Measurement{LogBytes: logBytes, TableBytes: after.Bytes - w.table.Bytes, DeltaRows: after.DeltaRows - w.table.DeltaRows}), nil
}
