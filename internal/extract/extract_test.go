package extract_test

import (
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/ssistune/ssistune/engine"
	"github.com/ssistune/ssistune/internal/database/postgres/pgtest"
	"github.com/ssistune/ssistune/internal/design"
	"github.com/ssistune/ssistune/internal/extract"
	"github.com/ssistune/ssistune/internal/model"
)

func made(name, t, from string, how model.Aggregation) design.Computed {
	return design.Computed{Name: name, Type: typeOf(t), From: from, How: how}
}

func sortedBy(keys ...string) drawing {
	return func(s design.Stream) design.Stream { return s.Sort("Sort", model.Sort{}, keys...) }
}

func keep(condition string, then drawing) drawing {
	return func(s design.Stream) design.Stream {
		return then(s.Split("Keep", design.Case{Name: "Kept", Condition: condition})[0])
	}
}

func total(keys []string, columns ...design.Computed) drawing {
	return func(s design.Stream) design.Stream {
		return s.Aggregate("Total", append(s.Same(keys...), columns...)...)
	}
}

func converted(columns ...design.Computed) drawing {
	return func(s design.Stream) design.Stream { return s.Convert("Convert", columns...) }
}

var (
	counts = []design.Computed{
		made("rows", "UI8", "", model.CountAll), made("codes", "I4", "Code", model.Count), made("days", "I4", "day", model.CountDistinct),
		made("sum", "I8", "big", model.Sum), made("first", "DBDATE", "day", model.Minimum), made("most", "NUMERIC(15,2)", "price", model.Maximum),
	}
	widenings = []design.Computed{
		made("wide", "I8", "big", 0), made("exact", "NUMERIC(21,2)", "id", 0), made("finer", "NUMERIC(19,4)", "price", 0),
		made("unicode", "WSTR(20)", "Code", 0), made("moment", "DBTIMESTAMP", "day", 0),
	}
)

func TestAPushedSortKeepsTheOrder(t *testing.T) {
	onEachDatabase(t, func(r rig) {
		push := model.Extraction{PushSort: true, NarrowTypes: true, MaxDOP: 2}
		for _, keys := range [][]string{{"id", "serial"}, {"-day", "-serial"}, {"rate", "-price", "serial"}} {
			r.wantComponents(r.wantSameRows(push, sortedBy(keys...), true, extract.PushSort), "Read", "Write")
		}
		others := func(s design.Stream) design.Stream {
			cases := s.Split("Divide", design.Case{Name: "Early", Condition: `due < (DT_DBDATE)"2000-03-01" || !(serial != 7)`})
			return sortedBy("-id", "serial")(cases[1])
		}
		r.wantComponents(r.wantSameRows(push, others, true, extract.PushSort), "Read", "Write")
	})
}

func TestAPushedAggregateGivesTheSameGroups(t *testing.T) {
	onEachDatabase(t, func(r rig) {
		push := model.Extraction{PushAggregate: true}
		for _, keys := range [][]string{nil, {"Code"}, {"day", "id"}} {
			r.wantComponents(r.wantSameRows(push, total(keys, counts...), false, extract.PushAggregate), "Read", "Write")
		}
		r.wantSameRows(push, keep("serial < 0", total(nil, counts...)), false, extract.PushAggregate)
		thenSorted := func(s design.Stream) design.Stream {
			return sortedBy("-rows", "id")(total([]string{"id"}, counts...)(s))
		}
		push.PushSort = true
		r.wantComponents(r.wantSameRows(push, thenSorted, true, extract.PushAggregate, extract.PushSort), "Read", "Write")
	})
}

func priced(s design.Stream) design.Stream {
	s = s.Derive("Derive", design.Derived{Name: "net", Type: typeOf("NUMERIC(22,6)"), Expression: "price * (1 - rate) * (rate + 0.5)"})
	return total([]string{"id"}, made("sum", "NUMERIC(38,6)", "net", model.Sum), made("mean", "NUMERIC(38,6)", "net", model.Average),
		made("cut", "NUMERIC(15,2)", "price", model.Average), made("fine", "NUMERIC(38,12)", "rate", model.Average), made("whole", "I8", "big", model.Average))(s)
}

func TestDecimalsArePushedExactlyOrNotAtAll(t *testing.T) {
	onEachDatabase(t, func(r rig) {
		push := model.Extraction{PushAggregate: true}
		if !r.isSQLite() {
			r.wantComponents(r.wantSameRows(push, keep("serial >= 10.5", priced), false, extract.PushAggregate), "Read", "Write")
		} else if reason := obstacle(r.surveyed(push, priced), extract.PushAggregate); !strings.Contains(reason, "no exact decimal") {
			r.Errorf("got the obstacle %q", reason)
		}
	})
}

func TestTextIsGroupedByItsBytesUnderAnyCollation(t *testing.T) {
	r := onSQLite(t)
	r.exec(`CREATE TABLE blind (id, serial, big, price, rate, day, due, code TEXT COLLATE NOCASE, weight); INSERT INTO blind SELECT * FROM things`)
	r.table = "blind"
	r.wantSameRows(model.Extraction{PushAggregate: true}, total([]string{"Code"}, counts...), false, extract.PushAggregate)
}

func TestOnlyCastsThatCannotFailArePushed(t *testing.T) {
	onEachDatabase(t, func(r rig) {
		push := model.Extraction{PushCasts: true, NarrowTypes: true}
		r.wantComponents(r.wantSameRows(push, converted(widenings...), false, extract.PushCasts), "Read", "Write")
		mixed := converted(append(slices.Clip(widenings), made("rounded", "I4", "price", 0))...)
		r.wantComponents(r.wantSameRows(push, mixed, false, extract.PushCasts), "Read", "Convert", "Write")
	})
}

func TestStreamsReadEveryRowOnce(t *testing.T) {
	onEachDatabase(t, func(r rig) {
		for _, streams := range []int{2, 3, 8} {
			if got := specOf(r.wantSameRows(model.Extraction{Streams: streams}, asItIs, false, extract.Streams)).Parts; len(got) != streams {
				r.Errorf("got %q for %d streams", got, streams)
			}
		}
		// Rows that came after the survey, outside its bounds, are read too, and on one thread.
		pkg := r.surveyed(model.Extraction{Streams: 7}, sortedBy("serial"))
		pkg.Tasks[0].DataFlow.EngineThreads = 1
		r.exec("INSERT INTO " + r.table + " (id, serial) VALUES (-9000000000, -1), (9000000000, -2)")
		if got, want := r.lines(pkg), r.lines(r.draw(model.Extraction{}, sortedBy("serial"))); !slices.Equal(got, want) || len(got) != tableRows+4 {
			r.Errorf("got %d lines, want %d", len(got), len(want))
		}
	})
}

func TestAValueThatOutgrowsItsNarrowedTypeFailsTheRun(t *testing.T) {
	onEachDatabase(t, func(r rig) {
		narrow := model.Extraction{NarrowTypes: true, Streams: 3}
		columns := sourceOf(r.wantSameRows(narrow, sortedBy("serial"), true, extract.NarrowTypes)).Outputs[0].Columns
		if id, big, code := columns[0].Type, columns[2].Type, columns[7].Type; id.Kind != model.I2 || big.Kind != model.I4 || code.Length != 2 {
			r.Errorf("got %s, %s and %s", id, big, code)
		}
		pkg := r.surveyed(narrow, asItIs)
		for _, row := range []string{`(serial, id) VALUES (-1, 40000)`, `(serial, "Code") VALUES (-1, 'abc')`} {
			r.exec("DELETE FROM " + r.table + " WHERE serial < 0; INSERT INTO " + r.table + " " + row)
			if _, err := engine.Run(r.Context(), model.Seal(pkg)); err == nil {
				r.Errorf("%s was read", row)
			}
		}
	})
}

func TestWhatIsComputedWithIsNotNarrowed(t *testing.T) {
	pkg := onSQLite(t).wantSameRows(model.Extraction{NarrowTypes: true}, func(s design.Stream) design.Stream {
		return sortedBy("serial")(s).Derive("Derive", design.Derived{Name: "cube", Type: typeOf("I8"), Expression: "id * id * id"})
	}, true, extract.NarrowTypes)
	if got := sourceOf(pkg).Outputs[0].Columns[0].Type; got.Kind != model.I8 {
		t.Errorf("id became %s", got)
	}
}

func TestObstaclesLeaveTheFlowAlone(t *testing.T) {
	r := onSQLite(t)
	distinct := func(s design.Stream) design.Stream {
		return s.Sort("Sort", model.Sort{EliminateDuplicates: true}, "id")
	}
	counted := func(s design.Stream) design.Stream { return sortedBy("id")(s.Count("Count", "User::N")) }
	for _, c := range []struct {
		change extract.Change
		asks   model.Extraction
		flow   drawing
		want   string
	}{
		{extract.PushSort, model.Extraction{PushSort: true}, sortedBy("Code"), "collation"},
		{extract.PushSort, model.Extraction{PushSort: true}, sortedBy("weight"), "not known to hold"},
		{extract.PushSort, model.Extraction{PushSort: true}, distinct, "removes duplicates"},
		{extract.PushSort, model.Extraction{PushSort: true}, counted, `"Count" comes before the Sort`},
		{extract.PushSort, model.Extraction{PushSort: true}, keep("id > 3", sortedBy("id")), "can be NULL"},
		{extract.PushSort, model.Extraction{PushSort: true}, keep("serial * serial > 3", sortedBy("id")), "known to mean the same"},
		{extract.PushAggregate, model.Extraction{PushAggregate: true}, total(nil, made("n", "I4", "Code", model.CountDistinct)), "not sure"},
		{extract.PushAggregate, model.Extraction{PushAggregate: true}, total(nil, made("n", "I8", "price", model.Sum)), "not sure"},
		{extract.PushCasts, model.Extraction{PushCasts: true}, converted(made("short", "WSTR(19)", "Code", 0)), "may round, cut or spell"},
		{extract.Streams, model.Extraction{Streams: 2}, distinct, "first row of each key"},
		{extract.Streams, model.Extraction{Streams: 2}, total(nil, made("n", "R8", "weight", model.Sum)), "adds floats"},
		{extract.FastFirstRows, model.Extraction{FastFirstRows: 10}, asItIs, "SQLite has no OPTION"},
		{extract.MaxDOP, model.Extraction{MaxDOP: 2}, asItIs, "one thread"},
	} {
		pkg := r.surveyed(c.asks, c.flow)
		if got := obstacle(pkg, c.change); !strings.Contains(got, c.want) {
			t.Errorf("got the obstacle %q, want %q", got, c.want)
		}
		after := extract.Rewrite(pkg)
		if pkg.Tasks[0].DataFlow.PinColumnNumbers(); !reflect.DeepEqual(pkg, after) {
			t.Errorf("%q: the flow was changed", c.want)
		}
	}
}

func TestColumnsThatAreStoredAsOtherTypesAreNotTrusted(t *testing.T) {
	onEachDatabase(t, func(r rig) {
		if r.table != "things" {
			r.Skip("it needs a second table")
		}
		r.exec(`CREATE TABLE texts AS SELECT CAST(id AS text) AS id, serial, big, price, rate, day, due, "Code", weight FROM things`)
		r.table = "texts"
		if got := obstacle(r.surveyed(model.Extraction{}, sortedBy("id")), extract.PushSort); !strings.Contains(got, `not known to hold "id"`) {
			r.Errorf("got the obstacle %q", got)
		}
		if parts := specOf(r.wantSameRows(model.Extraction{Streams: 4}, asItIs, false, extract.Streams)).Parts; !strings.Contains(parts[0], `"serial" <`) {
			r.Errorf("got %q", parts)
		}
	})
}

func TestASampleIsNeitherSurveyedNorRewritten(t *testing.T) {
	r := rig{t, "sqlite:missing.db", "things"}
	pkg := r.draw(model.Extraction{PushSort: true}, sortedBy("id"))
	source := specOf(pkg)
	source.MaxRows = 10
	sourceOf(pkg).Spec = source
	pkg, err := extract.Survey(t.Context(), pkg)
	if got := obstacle(pkg, extract.PushSort); err != nil || !strings.Contains(got, "only the first rows") {
		t.Errorf("got %v, and the obstacle %q", err, got)
	}
}

func TestMaxDOPLimitsOnlyItsOwnSessionOfPostgreSQL(t *testing.T) {
	r := rig{t, pgtest.DSN(t), "things"}.filled()
	r.exec(`CREATE VIEW workers AS SELECT id, current_setting('max_parallel_workers_per_gather') AS serial, big, price, rate, day, due, "Code", weight FROM things`)
	r.table = "workers"
	for _, c := range []struct {
		maxDOP  int
		workers string
	}{{6, "5"}, {1, "0"}, {0, "2"}} {
		if row := r.lines(r.draw(model.Extraction{MaxDOP: c.maxDOP}, asItIs))[1]; strings.Split(row, ",")[1] != c.workers {
			t.Errorf("MaxDOP %d gave the row %s, want %s workers", c.maxDOP, row, c.workers)
		}
	}
}

func TestATotalOfWhichNothingIsUsedStillHasOneRow(t *testing.T) {
	r := onSQLite(t)
	pkg := r.surveyed(model.Extraction{PushAggregate: true}, total(nil, counts...))
	source, end := specOf(pkg), &pkg.Tasks[0].DataFlow.Components[2]
	source.Narrowed = true
	sourceOf(pkg).Spec, end.Spec, end.Inputs[0].Columns = source, model.Discard{}, nil
	if e, err := engine.Run(t.Context(), model.Seal(pkg)); err != nil || e.Counters.RowsRead != 1 {
		t.Errorf("read %d rows, %v", e.Counters.RowsRead, err)
	}
}
