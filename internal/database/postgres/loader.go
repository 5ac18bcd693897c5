package postgres

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/ssistune/ssistune/internal/database"
	"github.com/ssistune/ssistune/internal/vector"
)

var errEnded = errors.New("the load has ended")

// loader ignores the target's Options. PostgreSQL always checks constraints, fires triggers and keeps the NULLs and
// identities that it is given, and a table lock would save nothing, since an insert takes no lock for its row.
type loader struct {
	db        *Database
	conn      *conn
	table     *table
	target    database.Target
	columns   []column
	arguments arguments
	// sql is the COPY or the INSERT.
	sql string

	stream *copyStream
	chunk  []byte
	spare  chan []byte

	// rows counts those given, and copied those of the COPYs that have ended.
	rows, copied int64
	// failed makes every call after a failure fail, so that a batch with a hole cannot be committed.
	failed        error
	started, left bool
	// owed holds the indexes that this load, as the last to end, has yet to build.
	owed []index
}

// Load implements database.Database. Loads that rebuild a table's indexes together must all start before any inserts.
func (d *Database) Load(ctx context.Context, target database.Target) (database.Loader, error) {
	conn, err := d.connect(ctx)
	if err != nil {
		return nil, d.failure(err)
	}
	l := &loader{db: d, conn: conn, table: d.table(target.Table.Name), target: target, spare: make(chan []byte, chunksWaiting+2)}
	if err := l.open(ctx); err != nil {
		conn.close()
		return nil, d.failure(fmt.Errorf("table %s%w", target.Table.Name, err))
	}
	l.table.join(target.RebuildIndexes)
	return l, nil
}

// open returns an error that reads on from the table's name.
func (l *loader) open(ctx context.Context) error {
	if err := l.table.createIfMissing(ctx, l.conn, l.target.Table); err != nil {
		return fmt.Errorf(": %w", err)
	}
	all, err := l.conn.describe(ctx, "SELECT * FROM "+l.table.quoted)
	if err != nil {
		return fmt.Errorf(": %w", err)
	}
	if l.columns, err = findColumns(all, l.target.Columns); err != nil {
		return fmt.Errorf(" %w", err)
	}
	into := fmt.Sprintf("%s (%s)", l.table.quoted, quoteColumns(l.columns))
	if l.sql = "COPY " + into + " FROM STDIN (FORMAT binary)"; l.target.RowByRow {
		markers := make([]string, len(l.columns))
		for i := range markers {
			markers[i] = fmt.Sprint("$", i+1)
		}
		l.sql = fmt.Sprintf("INSERT INTO %s OVERRIDING SYSTEM VALUE VALUES (%s)", into, strings.Join(markers, ", "))
	}
	return nil
}

// attempt runs a step of the load, unless one has failed.
func (l *loader) attempt(ctx context.Context, step func() error) error {
	if l.failed != nil {
		return l.failed
	}
	err := ctx.Err()
	if err == nil {
		err = step()
	}
	if err != nil {
		l.failed = l.db.failure(fmt.Errorf("table %s, %w", l.target.Table.Name, err))
	}
	return l.failed
}

func (l *loader) Insert(ctx context.Context, columns []*vector.Vector, rows vector.Rows) error {
	return l.attempt(ctx, func() error {
		if err := cmp.Or(l.arguments.adapt(columns, l.columns), l.start(ctx)); err != nil {
			return err
		}
		if l.target.RowByRow {
			return l.insertEach(ctx, columns, rows)
		}
		return l.copyRows(ctx, columns, rows)
	})
}

func (l *loader) start(ctx context.Context) error {
	if l.started {
		return nil
	}
	l.started = true
	err := l.table.dropIndexes(ctx, l.conn)
	if err == nil && l.target.RowByRow {
		_, err = l.conn.Prepare(ctx, insertStatement, l.sql, oidsOf(l.columns))
		err = l.conn.explain(ctx, err)
	}
	return err
}

func (l *loader) Commit() error {
	ctx, cancel := l.db.limited(context.Background())
	defer cancel()
	return l.attempt(ctx, func() error {
		if err := l.endCopy(ctx); err != nil {
			return err
		}
		return l.commit()
	})
}

// commit cannot be cancelled, so that only a failure of the server or the network leaves its outcome in doubt.
func (l *loader) commit() error {
	if l.conn.TxStatus() == outsideTransaction {
		return nil
	}
	ctx, cancel := l.db.limited(context.Background())
	defer cancel()
	err := l.conn.exec(ctx, "COMMIT")
	if err != nil && l.conn.IsClosed() {
		return fmt.Errorf("the batch that ends at row %d may or may not be committed: %w", l.rows, err)
	}
	return err
}

func (l *loader) Finish(ctx context.Context) error {
	return l.attempt(ctx, func() error {
		if err := l.endCopy(ctx); err != nil {
			return err
		}
		l.leave()
		if _, err := buildMissing(ctx, l.conn, l.owed); err != nil {
			return err
		}
		if err := l.commit(); err != nil {
			return err
		}
		l.owed = nil
		return nil
	})
}

func (l *loader) leave() {
	if !l.left {
		l.left, l.owed = true, l.table.leave()
	}
}

func (l *loader) Close() error {
	if l.stream != nil {
		l.stream.abort()
	}
	l.conn.close()
	l.leave()
	err := l.db.restore(l.owed)
	l.stream, l.owed, l.failed = nil, nil, cmp.Or(l.failed, errEnded)
	return l.db.failure(err)
}
