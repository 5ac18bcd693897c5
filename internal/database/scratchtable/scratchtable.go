// Package scratchtable gives a job tables on a server that do not outlive it, or the next job after a kill.
//
// The mark of such a table is its name, which holds the job's number and a checksum of that. So no table is
// ever without its mark, and a name that merely looks alike is left alone. A job holds a lock on its number
// for as long as its session lasts: tables whose lock can be taken are those of a job that has died.
package scratchtable

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/ssistune/ssistune/internal/database"
	"github.com/ssistune/ssistune/internal/database/connect"
)

// patience bounds each step. None heeds Ctrl-C, which would cost the session its lock, or leave a table behind.
const patience = time.Minute

// Set is the scratch tables of one job in one database. It is for one goroutine at a time.
type Set struct {
	database.Dialect
	server  database.Server
	session database.Session
	catalog catalog
	job     job
	named   int
}

// Open starts a set in the default schema of a PostgreSQL or SQL Server database, and removes what killed jobs left there.
func Open(ctx context.Context, dsn string) (*Set, error) {
	db, err := connect.Open(dsn)
	if err != nil {
		return nil, err
	}
	server, ok := db.(database.Server)
	if !ok {
		return nil, errors.Join(fmt.Errorf("%s has no scratch tables", db.Product()), db.Close())
	}
	s := &Set{Dialect: db, server: server, catalog: catalogs[db.Product()], job: newJob()}
	if err := s.connect(ctx); err != nil {
		return nil, errors.Join(err, db.Close())
	}
	s.removeAbandoned(ctx)
	return s, nil
}

func (s *Set) connect(ctx context.Context) (err error) {
	if s.session, err = s.server.Session(ctx); err != nil {
		return err
	}
	if err = s.session.Exec(ctx, s.catalog.limitLockWaits); err == nil {
		err = s.lock(ctx, s.job)
	}
	if err != nil {
		return errors.Join(fmt.Errorf("cannot take the lock that guards scratch tables: %w", err), s.session.Close())
	}
	return nil
}

func (s *Set) lock(ctx context.Context, j job) error {
	granted, err := s.session.Texts(ctx, s.catalog.tryLock(j))
	if err == nil && (len(granted) != 1 || granted[0] != "true") {
		return errors.New("it was not granted")
	}
	return err
}

// NewName returns the name of a table that does not exist yet. Whoever creates it, the set removes it, with the
// tables of its partitions. Indexes need names that begin with it, since PostgreSQL's are unique in a schema.
func (s *Set) NewName() string {
	s.named++
	return fmt.Sprintf("%s%d", s.job.prefix(), s.named)
}

// Exec runs statements that set up the set's tables.
func (s *Set) Exec(ctx context.Context, statements ...string) error {
	ctx, cancel := steady(ctx)
	defer cancel()
	for _, statement := range statements {
		if err := s.session.Exec(ctx, statement); err != nil {
			return err
		}
	}
	return nil
}

// Drop removes one table now, even if ctx has ended.
func (s *Set) Drop(ctx context.Context, table string) error {
	ctx, cancel := steady(ctx)
	defer cancel()
	return s.remove(ctx, func(o object) bool {
		return o.job == s.job && (o.name == table || strings.HasPrefix(o.name, table+"_"))
	})
}

// Close removes all the set's tables, on a new connection if its own was lost.
func (s *Set) Close() error {
	ctx, cancel := steady(context.Background())
	defer cancel()
	err := s.removeAll(ctx, s.job)
	if _ = s.session.Close(); err != nil && s.connect(ctx) == nil {
		err = errors.Join(s.removeAll(ctx, s.job), s.session.Close())
	}
	if err != nil {
		err = fmt.Errorf("tables named %s* may be left, until the next tune or sweep removes them: %w", s.job.prefix(), err)
	}
	return errors.Join(err, s.server.Close())
}

func steady(ctx context.Context) (context.Context, context.CancelFunc) {
	return context.WithTimeout(context.WithoutCancel(ctx), patience)
}
