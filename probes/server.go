package probes

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/ssistune/ssistune/advisor/result"
	"github.com/ssistune/ssistune/internal/database"
	"github.com/ssistune/ssistune/internal/database/connect"
	"github.com/ssistune/ssistune/internal/database/inspect"
)

func checkServer(dsn string) error {
	if dsn == "" {
		return nil
	}
	product, err := connect.Check(dsn)
	if err == nil && product == database.SQLite {
		return errors.New("SQLite has no server: test the folder of its file as a path instead")
	}
	return err
}

func (s *survey) readServer(ctx context.Context, host *result.Host, _ time.Duration) (err error) {
	if host.Server, err = inspect.FactsAt(ctx, s.Server); err != nil {
		return fmt.Errorf("the database server was not read: %w", err)
	}
	return nil
}
