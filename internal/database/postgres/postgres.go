// Package postgres is PostgreSQL, spoken through pgx's lowest layer so that no value is boxed.
//
// Each cursor and each load has a connection of its own. Nothing is ever sent twice: a lost connection is an error.
package postgres

import (
	"context"
	"fmt"
	"net"
	"strconv"
	"sync"
)

// Database is a database on a PostgreSQL server.
type Database struct {
	Dialect
	config config

	sessionLock sync.Mutex
	// session runs every Exec, so that one statement's settings hold for the next.
	session *conn

	tablesLock sync.Mutex
	// tables holds what the loads into one table share, by its quoted name.
	tables map[string]*table
}

// New returns the database that a postgres:// URL names. It connects when it is first used.
func New(dsn string) (*Database, error) {
	config, err := parseConfig(dsn)
	if err != nil {
		return nil, err
	}
	return &Database{config: config, tables: map[string]*table{}}, nil
}

// Exec implements database.Database.
func (d *Database) Exec(ctx context.Context, sql string) (err error) {
	d.sessionLock.Lock()
	defer d.sessionLock.Unlock()
	if d.session == nil {
		if d.session, err = d.connect(ctx); err != nil {
			return d.failure(err)
		}
	}
	err = d.session.exec(ctx, sql)
	if d.session.IsClosed() || d.session.TxStatus() == inFailedTransaction {
		d.session.close()
		d.session = nil
	}
	return d.failure(err)
}

// Close implements database.Database.
func (d *Database) Close() error {
	d.sessionLock.Lock()
	defer d.sessionLock.Unlock()
	if d.session != nil {
		d.session.close()
		d.session = nil
	}
	return nil
}

// failure says which database an error, unless it is nil, came from.
func (d *Database) failure(err error) error {
	if err == nil {
		return nil
	}
	address := net.JoinHostPort(d.config.Host, strconv.Itoa(int(d.config.Port)))
	return fmt.Errorf("postgres://%s/%s: %w", address, d.config.Database, err)
}
