package runner

import (
	"errors"

	"github.com/ssistune/ssistune/internal/database"
	"github.com/ssistune/ssistune/internal/database/connect"
	"github.com/ssistune/ssistune/internal/model"
	"github.com/ssistune/ssistune/internal/vector"
)

// openQuery reads from one of a package's databases, outside any run.
func openQuery(pkg *model.Package, query database.Select) (vector.Reader, error) {
	db, err := connect.Open(pkg.Connection(query.Connection).DSN)
	if err != nil {
		return nil, err
	}
	cursor, err := db.Prepare(query)
	if err != nil {
		return nil, errors.Join(err, db.Close())
	}
	return queryRows{cursor, db}, nil
}

// queryRows closes its database along with its cursor.
type queryRows struct {
	database.Cursor
	db database.Database
}

func (q queryRows) Close() error { return errors.Join(q.Cursor.Close(), q.db.Close()) }
