package databasetest

import (
	"context"
	"errors"
	"fmt"
	"testing"

	"golang.org/x/sync/errgroup"

	"github.com/ssistune/ssistune/internal/database"
	"github.com/ssistune/ssistune/internal/model"
	"github.com/ssistune/ssistune/internal/vector"
)

func TestOnlyCommittedRowsAreKept(t *testing.T) {
	onEach(t, func(_ *testing.T, r rig) {
		r.bothWays(func(t *testing.T, r rig, rowByRow bool) {
			v := Vector(t, "DT_I4", "1", "2")
			l := StartLoad(t, r, r.target(rowByRow, v))
			Must(t, errors.Join(l.Commit(), Insert(t, l, v), Insert(t, l, Vector(t, "DT_I4", "3")), l.Commit()))
			r.wantNumbers("1", "2", "3")
			Must(t, errors.Join(Insert(t, l, Vector(t, "DT_I4", "4")), l.Commit(), Insert(t, l, Vector(t, "DT_I4", "5"))))
			// SQL Server makes a reader wait instead.
			if r.Product() != database.SQLServer {
				r.wantNumbers("1", "2", "3", "4")
			}
			Must(t, l.Close())
			Must(t, Load(t, r, r.target(rowByRow, v), Vector(t, "DT_I4", "6")))
			r.wantNumbers("1", "2", "3", "4", "6")
		})
	})
}

func TestABatchThatTheDatabaseRefusesIsRolledBack(t *testing.T) {
	onEach(t, func(_ *testing.T, r rig) {
		r.bothWays(func(t *testing.T, r rig, rowByRow bool) {
			r.exec("CREATE TABLE {t} (v integer PRIMARY KEY)")
			v := Vector(t, "DT_I4", "1")
			l := StartLoad(t, r, r.target(rowByRow, v))
			Must(t, errors.Join(Insert(t, l, v), l.Commit()))
			err := Insert(t, l, Vector(t, "DT_I4", "2", "1", "3"))
			if err == nil {
				err = l.Finish(t.Context())
			}
			WantError(t, err, r.table)
			Must(t, l.Close())
			r.wantNumbers("1")
		})
	})
}

func TestOnlySelectedRowsAreInserted(t *testing.T) {
	onEach(t, func(_ *testing.T, r rig) {
		r.bothWays(func(t *testing.T, r rig, rowByRow bool) {
			v := []*vector.Vector{Vector(t, "DT_I4", "1", "2", "3")}
			l := StartLoad(t, r, r.target(rowByRow, v...))
			Must(t, errors.Join(l.Insert(t.Context(), v, nil), l.Insert(t.Context(), v, vector.Rows{0, 2}), l.Finish(t.Context())))
			r.wantNumbers("1", "3")
		})
	})
}

func TestALoadOfNoRowsStillCreatesItsTable(t *testing.T) {
	onEach(t, func(t *testing.T, r rig) {
		Must(t, StartLoad(t, r, r.target(false, counting(0))).Finish(t.Context()))
		r.wantNumbers()
	})
}

func TestColumnsMatchInAnyLetterCaseAndTheRestGetTheirDefaults(t *testing.T) {
	onEach(t, func(_ *testing.T, r rig) {
		r.bothWays(func(t *testing.T, r rig, rowByRow bool) {
			r.exec("CREATE TABLE {t} (k integer, other integer NOT NULL DEFAULT 30, " + r.QuoteName("V") + " integer)")
			v, k := Vector(t, "DT_I4", "1"), Vector(t, "DT_I4", "200")
			Must(t, Load(t, r, r.target(rowByRow, v, k), v, k))
			WantValues(t, r.values("SELECT k + other - "+r.QuoteName("V")+" AS v FROM {t}", "DT_I4"), "229")
		})
	})
}

func TestLoadNamesAMissingColumn(t *testing.T) {
	onEach(t, func(t *testing.T, r rig) {
		r.exec("CREATE TABLE {t} (a integer, b integer)")
		_, err := r.Load(t.Context(), r.target(false, counting(0)))
		WantError(t, err, r.table, `has no column "v"; it has a, b`)
	})
}

func TestLoadsInParallelCreateOneTable(t *testing.T) {
	const loads, rows = 4, 30_000
	onEach(t, func(t *testing.T, r rig) {
		var group errgroup.Group
		var loaders [loads]database.Loader
		v := counting(rows)
		for i := range loaders {
			group.Go(func() (err error) {
				if loaders[i], err = r.Load(t.Context(), r.target(false, v)); err != nil {
					return err
				}
				t.Cleanup(func() { Must(t, loaders[i].Close()) })
				return errors.Join(Insert(t, loaders[i], v), loaders[i].Finish(t.Context()))
			})
		}
		Must(t, group.Wait())
		WantValues(t, r.values("SELECT sum(CAST(v AS bigint)) AS v FROM {t}", "DT_I8"), fmt.Sprint(loads*rows*(rows-1)/2))
	})
}

func (r rig) wantIndexes(suffixes ...string) {
	r.t.Helper()
	for i := range suffixes {
		suffixes[i] = r.table + suffixes[i]
	}
	WantValues(r.t, r.values(map[database.Product]string{
		database.SQLite:     "SELECT name AS v FROM pragma_index_list('{t}')",
		database.PostgreSQL: "SELECT indexname AS v FROM pg_indexes WHERE tablename = '{t}'",
		database.SQLServer:  "SELECT name AS v FROM sys.indexes WHERE object_id = OBJECT_ID('{t}') AND index_id > 0 AND is_disabled = 0",
	}[r.Product()]+" ORDER BY 1", "DT_WSTR(128)"), suffixes...)
}

func TestIndexesAreBackHoweverALoadEnds(t *testing.T) {
	cancelled, cancel := context.WithCancel(t.Context())
	cancel()
	endings := map[string]func(*testing.T, database.Loader){
		"finished": func(t *testing.T, l database.Loader) { Must(t, l.Finish(t.Context())) },
		"failed": func(t *testing.T, l database.Loader) {
			if Insert(t, l, Vector(t, "DT_I4", "1")) == nil && l.Finish(t.Context()) == nil {
				t.Error("the unique index let a duplicate in")
			}
		},
		"cancelled while inserting": func(t *testing.T, l database.Loader) {
			WantError(t, l.Insert(cancelled, []*vector.Vector{counting(1)}, vector.Rows{0}), "canceled")
		},
		"cancelled while finishing": func(t *testing.T, l database.Loader) { WantError(t, l.Finish(cancelled), "canceled") },
	}
	onEach(t, func(_ *testing.T, r rig) {
		for name, end := range endings {
			for _, commits := range []bool{false, true} {
				r.run(fmt.Sprint(name, " after a commit: ", commits), func(t *testing.T, r rig) {
					v := Vector(t, "DT_I4", "1", "2")
					target := r.target(false, v)
					target.RebuildIndexes, target.Table.Indexes = true, []model.Index{
						{Name: r.table + "_guard", Columns: []string{"v"}, Unique: true}, {Name: r.table + "_plain", Columns: []string{"v"}},
					}
					l := StartLoad(t, r, target)
					if Must(t, Insert(t, l, v)); commits {
						Must(t, l.Commit())
						r.wantIndexes("_guard")
					}
					end(t, l)
					Must(t, l.Close())
					if r.wantIndexes("_guard", "_plain"); commits || name == "finished" {
						r.wantNumbers("1", "2")
					} else {
						r.wantNumbers()
					}
				})
			}
		}
	})
}

func TestNamesStayNames(t *testing.T) {
	onEach(t, func(_ *testing.T, kept rig) {
		kept.exec("CREATE TABLE {t} (v integer)")
		for _, name := range []string{`a"b`, `it's`, `"]); DROP TABLE {t}; --`, "select", "a.b [c]", "Größe ? $1 @p1 %s"} {
			kept.run(name, func(_ *testing.T, r rig) {
				r.bothWays(func(t *testing.T, r rig, rowByRow bool) {
					name, v := kept.sql(name), Vector(t, "DT_I4", "7")
					unique := r.table[len(r.table)-8:] + name
					// Quoting keeps a dot from starting a schema.
					r = r.named(r.QuoteName(unique))
					table := model.Table{
						Name: r.table, Columns: []model.TableColumn{{Name: name, Type: v.Type}}, Indexes: []model.Index{{Name: "i" + unique, Columns: []string{name}}},
					}
					Must(t, Load(t, r, database.Target{Table: table, Columns: []string{name}, RebuildIndexes: true, RowByRow: rowByRow}, v))
					c := Prepare(t, r, database.Select{Query: model.Query{Table: r.table, Narrowed: true}, Columns: []string{name}, Keys: []string{name}})
					Must(t, c.Execute([]*vector.Vector{v}, 0))
					WantValues(t, ReadAll(t, c, "DT_I4"), "7")
				})
			})
		}
		kept.wantNumbers()
	})
}
