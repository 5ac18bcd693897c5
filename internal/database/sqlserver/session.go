package sqlserver

import (
	"context"

	"github.com/ssistune/ssistune/internal/database"
)

type session struct {
	settings *settings
	conn     *conn
}

// Session implements database.Server.
func (d *Database) Session(ctx context.Context) (database.Session, error) {
	c, err := d.connect(ctx, d.settings.lockTimeout)
	if err != nil {
		return nil, err
	}
	return session{&d.settings, c}, nil
}

func (s session) Exec(ctx context.Context, sql string) error {
	return s.settings.explain(s.conn.do(ctx, func() error { return s.conn.exec(sql) }))
}

func (s session) Texts(ctx context.Context, sql string) (texts []string, err error) {
	ctx, stop := within(ctx, s.settings.queryTimeout, "Query Timeout")
	defer stop()
	err = s.conn.do(ctx, func() error {
		_, rows, err := s.conn.all(sql)
		for _, row := range rows {
			texts = append(texts, textOf(row[0]))
		}
		return err
	})
	return texts, s.settings.explain(err)
}

func (s session) Close() error {
	s.conn.close()
	return nil
}
