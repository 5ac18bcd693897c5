package component

import (
	"errors"
	"fmt"
	"path/filepath"
	"strings"

	"github.com/ssistune/ssistune/internal/database"
	"github.com/ssistune/ssistune/internal/database/connect"
	"github.com/ssistune/ssistune/internal/model"
	"github.com/ssistune/ssistune/internal/textual"
	"github.com/ssistune/ssistune/internal/vector"
)

// Environment is what the tasks of one execution share: its connections and its variables.
type Environment struct {
	pkg *model.Package
	// databases is keyed by identity, so that two connection managers for one database share it.
	databases map[string]database.Database
	variables map[string]*vector.Vector
	// writing holds the absolute paths of the files that destinations have open.
	writing map[string]bool
	commits []*commits
}

// NewEnvironment gives a package's variables their starting values.
func NewEnvironment(pkg *model.Package) (*Environment, error) {
	env := &Environment{pkg: pkg, databases: map[string]database.Database{}, variables: map[string]*vector.Vector{}, writing: map[string]bool{}}
	for _, variable := range pkg.Variables {
		if err := variable.Type.Validate(); err != nil {
			return nil, fmt.Errorf("variable %s: %w", variable.Name, err)
		}
		value := vector.New(variable.Type)
		value.Reset(1)
		if err := textual.Parse(value, 0, []byte(variable.Value), textual.Style{}); err != nil {
			return nil, fmt.Errorf("variable %s: %q %w (%s)", variable.Name, variable.Value, err, variable.Type)
		}
		env.variables[variable.Name] = value
	}
	return env, nil
}

// Close closes the databases.
func (env *Environment) Close() (err error) {
	for _, db := range env.databases {
		err = errors.Join(err, db.Close())
	}
	return err
}

// Database returns the database of a connection manager.
func (env *Environment) Database(name string) (database.Database, error) {
	connection := env.pkg.Connection(name)
	if connection == nil || connection.File != nil {
		return nil, fmt.Errorf("the package has no database connection %q", name)
	}
	if connection.DSN == "" && connection.Kind != "" {
		return nil, fmt.Errorf("connection %q: the engine cannot open a connection manager of the kind %s", name, connection.Kind)
	}
	key := fmt.Sprint(connection.PacketSize, " ", identity(connection.DSN))
	if env.databases[key] == nil {
		db, err := connect.Options{PacketSize: connection.PacketSize}.Open(connection.DSN)
		if err != nil {
			return nil, fmt.Errorf("connection %q: %w", name, err)
		}
		env.databases[key] = db
	}
	return env.databases[key], nil
}

// identity gives two spellings of one SQLite file the same DSN. Their writers would lock each other out.
func identity(dsn string) string {
	if path, err := connect.SQLitePath(dsn); err == nil {
		if absolute, err := filepath.Abs(path); err == nil {
			return connect.SQLiteDSN(absolute)
		}
	}
	return dsn
}

func (env *Environment) file(name string) (*model.FlatFile, error) {
	connection := env.pkg.Connection(name)
	if connection == nil || connection.File == nil {
		return nil, fmt.Errorf("the package has no flat file connection %q", name)
	}
	if err := checkLayout(connection); err != nil {
		return nil, fmt.Errorf("connection %q: %w", name, err)
	}
	return connection.File, nil
}

// Variable finds a variable by its name, with or without its namespace.
func (env *Environment) Variable(name string) (found *vector.Vector, err error) {
	for full, value := range env.variables {
		if full == name || strings.HasSuffix(full, "::"+name) {
			if found != nil {
				return nil, fmt.Errorf("more than one namespace has a variable %q", name)
			}
			found = value
		}
	}
	if found == nil {
		return nil, fmt.Errorf("the package has no variable %q", name)
	}
	return found, nil
}
