package sqlserver

import (
	"context"
	"errors"
	"slices"
	"testing"

	"github.com/ssistune/ssistune/internal/database"
	"github.com/ssistune/ssistune/internal/database/sqlserver/tdstest"
)

var (
	disables = []string{"ALTER INDEX [a] ON [t] DISABLE", "ALTER INDEX [b]]] ON [t] DISABLE", "ALTER INDEX [c] ON [t] DISABLE"}
	rebuilds = []string{
		"ALTER INDEX [a] ON [t] REBUILD", "ALTER INDEX [b]]] ON [t] REBUILD WITH (DATA_COMPRESSION = PAGE)",
		"ALTER INDEX [c] ON [t] REBUILD PARTITION = ALL WITH (DATA_COMPRESSION = ROW ON PARTITIONS (2))",
	}
)

func startWithIndexes(t *testing.T) (*tdstest.Server, *Database, database.Target) {
	server, db := startWithTable(t)
	server.Answer(`sys\.indexes.* i.type = 2 AND i.is_unique = 0 AND i.is_disabled = 0`, tdstest.Reply{
		Columns: "name nvarchar(128), compression nvarchar(60)", Rows: [][]any{{"a", "NONE"}, {"b]", "PAGE"}, {"c", "NONE"}, {"c", "ROW"}},
	})
	target := into("t")
	target.RebuildIndexes = true
	return server, db, target
}

func TestTheLastStreamRebuildsTheIndexes(t *testing.T) {
	server, db, target := startWithIndexes(t)
	first, second := begin(t, db, target), begin(t, db, target)
	check(t, errors.Join(insert(t, first, vectorOf(t, "I4", "1")), first.Finish(t.Context()), first.Close()))
	wantStatements(t, server, "^ALTER", disables...)
	check(t, errors.Join(second.Finish(t.Context()), second.Close()))
	wantStatements(t, server, "^ALTER", slices.Concat(disables, rebuilds)...)
}

func TestIndexesAreRebuiltAfterAFailure(t *testing.T) {
	t.Run("lost connection", func(t *testing.T) {
		server, db, target := startWithIndexes(t)
		server.Answer("ROWS$", tdstest.Reply{Drop: true})
		wantError(t, load(t, db, target, vectorOf(t, "I4", "1")), "lost")
		wantStatements(t, server, "REBUILD", rebuilds...)
	})
	t.Run("cancelled", func(t *testing.T) {
		server, db, target := startWithIndexes(t)
		l := begin(t, db, target)
		ctx, cancel := context.WithCancel(t.Context())
		cancel()
		wantError(t, l.Finish(ctx), "canceled")
		check(t, l.Close())
		wantStatements(t, server, "REBUILD", rebuilds...)
	})
	t.Run("half disabled", func(t *testing.T) {
		server, db, target := startWithIndexes(t)
		server.Answer(`\[c\] .* DISABLE`, tdstest.Reply{Error: "No."})
		wantError(t, load(t, db, target, vectorOf(t, "I4", "1")), "No.")
		wantStatements(t, server, "REBUILD", rebuilds[:2]...)
	})
}

func TestIndexesThatStayDisabledAreNamed(t *testing.T) {
	server, db, target := startWithIndexes(t)
	l := begin(t, db, target)
	server.Kill()
	wantError(t, l.Close(), append([]string{"left disabled"}, rebuilds...)...)
}
