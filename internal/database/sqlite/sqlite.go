// Package sqlite is the embedded database.
//
// It writes through a log that is flushed at every commit, as a server does, so that the cost of a
// commit is real and a source can read the file that a destination writes. SQLite has one writer at a
// time: loads into one file share a transaction, and a commit or rollback by one is that of all.
package sqlite

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"

	lib "modernc.org/sqlite/lib"
)

// writerSettings gives a load 64 MB of cache. With SQLite's default of 2 MB, keeping up an index
// would be slow for a reason that no server shares.
const writerSettings = "PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL; PRAGMA fullfsync = ON; PRAGMA cache_size = -65536"

// Database is a SQLite file.
type Database struct {
	path string

	mu     sync.Mutex
	writer *conn
	// journalMode is the file's own, which Close restores.
	journalMode string
}

// New returns the database in a file. Reading needs the file to exist; writing creates it and its folder.
func New(path string) *Database { return &Database{path: path} }

// write runs work on the one connection that writes.
func (d *Database) write(ctx context.Context, work func(*conn) error) error {
	d.mu.Lock()
	defer d.mu.Unlock()
	if d.writer == nil {
		if err := d.openWriter(); err != nil {
			return err
		}
	}
	if ctx.Done() == nil {
		return work(d.writer)
	}
	return d.writer.interruptible(ctx, func() error { return work(d.writer) })
}

func (d *Database) openWriter() error {
	if err := os.MkdirAll(filepath.Dir(d.path), 0o777); err != nil {
		return fmt.Errorf("%s: %w", d.path, err)
	}
	c, err := openConn(d.path, lib.SQLITE_OPEN_READWRITE|lib.SQLITE_OPEN_CREATE)
	if err != nil {
		return err
	}
	mode, err := c.query("PRAGMA journal_mode")
	if err == nil {
		err = c.exec(writerSettings)
	}
	if err != nil {
		c.close()
		return err
	}
	d.writer, d.journalMode = c, mode[0][0]
	return nil
}

// Exec implements database.Database.
func (d *Database) Exec(ctx context.Context, sql string) error {
	return d.write(ctx, func(c *conn) error { return c.exec(sql) })
}

// Close implements database.Database.
func (d *Database) Close() error {
	d.mu.Lock()
	defer d.mu.Unlock()
	if d.writer == nil {
		return nil
	}
	// This fails while another program has the file open. The rows are safe in either mode.
	_ = d.writer.exec("PRAGMA busy_timeout = 0; PRAGMA journal_mode = " + d.journalMode)
	d.writer.close()
	d.writer = nil
	return nil
}

func quoteName(name string) string { return `"` + strings.ReplaceAll(name, `"`, `""`) + `"` }

func quoteString(text string) string { return "'" + strings.ReplaceAll(text, "'", "''") + "'" }

// quoteNames lists names, each followed by suffix.
func quoteNames(names []string, suffix, separator string) string {
	quoted := make([]string, len(names))
	for i, name := range names {
		quoted[i] = quoteName(name) + suffix
	}
	return strings.Join(quoted, separator)
}
