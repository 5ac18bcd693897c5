package postgres

import (
	"strings"
	"testing"

	dbtest "github.com/ssistune/ssistune/internal/database/databasetest"
	"github.com/ssistune/ssistune/internal/model"
)

func TestQuoteTable(t *testing.T) {
	for name, want := range map[string]string{
		"Sales": `"sales"`, "Stage.Größe": `"stage"."größe"`, `[dbo].[Order ]] Lines]`: `"dbo"."Order ] Lines"`,
		`"a.b"`: `"a.b"`, `s."A""b"`: `"s"."A""b"`, `a"b`: `"a""b"`, "a.b.c": `"a.b.c"`, "a.": `"a."`,
	} {
		if got := (Dialect{}).QuoteTable(name); got != want {
			t.Errorf("QuoteTable(%q) = %s, want %s", name, got, want)
		}
	}
}

func TestANameThatWouldBeCutIsRefused(t *testing.T) {
	name := strings.Repeat("n", maxNameBytes)
	db, v := newDatabase(t, "CREATE TABLE "+name+" (v integer)"), dbtest.Vector(t, "DT_I4", "1")
	target := dbtest.ColumnV(v)
	target.Table.Name = name + "2"
	dbtest.WantError(t, dbtest.Load(t, db, target, v), "longer than PostgreSQL's 63 bytes")
}

func TestATableIsCreatedWithAllItsIndexesOrNotAtAll(t *testing.T) {
	db, v := newDatabase(t, "CREATE TABLE taken (v integer)"), dbtest.Vector(t, "DT_I4")
	target := dbtest.ColumnV(v)
	target.Table.Indexes = []model.Index{{Name: "taken", Columns: []string{"v"}}}
	dbtest.WantError(t, dbtest.Load(t, db, target, v), `"taken" already exists`)
	dbtest.WantValues(t, seen(t, db, "SELECT tablename FROM pg_tables WHERE schemaname = 'public'"), "taken")
}

func TestAnIndexIsRebuiltAsItWas(t *testing.T) {
	const describe = `SELECT pg_get_indexdef(indexrelid), indisclustered, obj_description(indexrelid) FROM pg_index WHERE indrelid = '"S".t'::regclass ORDER BY 1`
	db, v := newDatabase(t, `CREATE SCHEMA "S"; CREATE TABLE "S".t (v integer PRIMARY KEY);
		CREATE INDEX "by ""v""" ON "S".t (v DESC) WITH (fillfactor = 70); ALTER TABLE "S".t CLUSTER ON "by ""v""";
		CREATE INDEX part ON "S".t ((-v)) WHERE v > 0; COMMENT ON INDEX "S".part IS 'it''s partial'`), dbtest.Vector(t, "DT_I4", "1")
	before, target := seen(t, db, describe), dbtest.ColumnV(v)
	target.Table.Name, target.RebuildIndexes = "[S].t", true
	l := dbtest.StartLoad(t, db, target)
	dbtest.Must(t, l.Commit())
	dbtest.WantValues(t, seen(t, db, "SELECT indexname FROM pg_indexes WHERE tablename = 't'"), "t_pkey")
	dbtest.Must(t, l.Finish(t.Context()))
	dbtest.WantValues(t, seen(t, db, describe), before...)
}

func TestAPartitionedIndexIsNotDropped(t *testing.T) {
	db, v := newDatabase(t, "CREATE TABLE t (v integer) PARTITION BY RANGE (v); CREATE INDEX by_v ON t (v)"), dbtest.Vector(t, "DT_I4")
	target := dbtest.ColumnV(v)
	target.RebuildIndexes = true
	dbtest.WantError(t, dbtest.Load(t, db, target, v), "the index public.by_v is partitioned")
}

func TestIdentitiesAndNullsAreKept(t *testing.T) {
	db := newDatabase(t, "CREATE TABLE t (v integer GENERATED ALWAYS AS IDENTITY)")
	for _, rowByRow := range []bool{false, true} {
		v, null := dbtest.Vector(t, "DT_I4", "70"), dbtest.Vector(t, "DT_I4", dbtest.Null)
		target := dbtest.ColumnV(v)
		target.RowByRow = rowByRow
		dbtest.Must(t, dbtest.Load(t, db, target, v))
		dbtest.WantError(t, dbtest.Load(t, db, target, null), `null value in column "v"`)
	}
	dbtest.WantValues(t, seen(t, db, "SELECT v FROM t"), "70", "70")
}
