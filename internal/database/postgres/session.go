package postgres

import (
	"context"
	"slices"

	"github.com/ssistune/ssistune/internal/database"
)

type session struct {
	db   *Database
	conn *conn
}

// Session implements database.Server.
func (d *Database) Session(ctx context.Context) (database.Session, error) {
	c, err := d.connect(ctx)
	if err != nil {
		return nil, d.failure(err)
	}
	return session{d, c}, nil
}

func (s session) Exec(ctx context.Context, sql string) error {
	return s.db.failure(s.conn.exec(ctx, sql))
}

func (s session) Texts(ctx context.Context, sql string) ([]string, error) {
	ctx, cancel := s.db.limited(ctx)
	defer cancel()
	rows, err := s.conn.query(ctx, sql)
	return slices.Concat(rows...), s.db.failure(err)
}

func (s session) Close() error {
	s.conn.close()
	return nil
}
