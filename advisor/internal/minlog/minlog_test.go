package minlog

import (
	"strings"
	"testing"

	"github.com/ssistune/ssistune/advisor/result"
	"github.com/ssistune/ssistune/internal/database/inspect"
	"github.com/ssistune/ssistune/internal/model"
	"github.com/ssistune/ssistune/internal/units"
)

const minimal, partial, full = result.MinimalLogging, result.PartialLogging, result.FullLogging

// ideal meets every condition.
func ideal() Load {
	return Load{Server: &result.Server{Major: 16, Recovery: result.SimpleRecovery}, FastLoad: true, TableLock: true, Rows: 1_000_000, BufferRows: 10_000}
}

func TestDocumentedCases(t *testing.T) {
	type levels = [3]result.LogLevel
	for name, c := range map[string]struct {
		table      inspect.Table
		locked     bool
		commitSize int64
		// want is for 2014, for 2014 with trace flag 610, and for 2016.
		want levels
	}{
		"an empty heap":                   {inspect.Table{}, true, 0, levels{minimal, minimal, minimal}},
		"a heap with rows, in batches":    {inspect.Table{Rows: 9}, true, 5000, levels{minimal, minimal, minimal}},
		"a heap without a lock":           {inspect.Table{}, false, 0, levels{full, full, full}},
		"a heap that locks itself":        {inspect.Table{LocksOnBulkLoad: true}, false, 0, levels{minimal, minimal, minimal}},
		"an empty indexed heap":           {inspect.Table{Indexes: 1}, true, 0, levels{minimal, minimal, minimal}},
		"the same in batches":             {inspect.Table{Indexes: 1}, true, 5000, levels{partial, partial, partial}},
		"an indexed heap with rows":       {inspect.Table{Indexes: 1, Rows: 9}, true, 0, levels{partial, partial, partial}},
		"a heap that ignores duplicates":  {inspect.Table{Indexes: 1, IgnoresDuplicates: true}, true, 0, levels{full, full, full}},
		"an empty clustered index":        {inspect.Table{Layout: model.Clustered}, true, 0, levels{minimal, minimal, minimal}},
		"an empty one in batches":         {inspect.Table{Layout: model.Clustered}, true, 5000, levels{partial, minimal, minimal}},
		"an empty one without a lock":     {inspect.Table{Layout: model.Clustered}, false, 0, levels{full, partial, partial}},
		"a clustered index with rows":     {inspect.Table{Layout: model.Clustered, Rows: 9}, true, 0, levels{full, partial, partial}},
		"one with rows, without a lock":   {inspect.Table{Layout: model.Clustered, Rows: 9}, false, 0, levels{full, partial, partial}},
		"one with rows and no page locks": {inspect.Table{Layout: model.Clustered, Rows: 9, RefusesPageLocks: true}, true, 0, levels{full, full, full}},
	} {
		for i, want := range c.want {
			l := ideal()
			l.Table, l.TableLock, l.CommitSize, l.Server.Major, l.TraceFlag610 = c.table, c.locked, c.commitSize, []int{12, 12, 13}[i], i == 1
			if p := Predict(l); p.Level != want || (p.Missing == nil) != (want == minimal) {
				t.Errorf("%s, column %d: got %+v, want %s", name, i, p, want)
			}
			if l.Server.Recovery = result.FullRecovery; Predict(l).Level != full {
				t.Errorf("%s, column %d: not fully logged under FULL", name, i)
			}
		}
	}
}

func TestMissingConditionIsNamed(t *testing.T) {
	for says, change := range map[string]func(*Load){
		"use fast load":         func(l *Load) { l.FastLoad = false },
		"Set TableLock":         func(l *Load) { l.TableLock = false },
		"point-in-time restore": func(l *Load) { l.Server.Recovery = result.FullRecovery },
		"mirroring require":     func(l *Load) { l.Server.Recovery, l.Server.Azure = result.FullRecovery, true },
		"replicated":            func(l *Load) { l.Table.Replicated = true },
		"memory-optimized":      func(l *Load) { l.Table.MemoryOptimized = true },
		"Trace flag 610":        func(l *Load) { l.Table.Layout, l.Table.Rows, l.Server.Major = model.Clustered, 9, 11 },
		"buffer of 5,825":       func(l *Load) { l.Table.Layout, l.CommitSize, l.BufferRows = model.Columnstore, largestRowgroup, 5825 },
		"commit size is 5,000":  func(l *Load) { l.Table.Layout, l.CommitSize = model.Columnstore, 5000 },
		"use fewer streams":     func(l *Load) { l.Table.Layout, l.Streams = model.Columnstore, 16 },
	} {
		l := ideal()
		change(&l)
		if p := Predict(l); p.Level != full || len(p.Missing) != 1 || !strings.Contains(p.Missing[0], says) {
			t.Errorf("got %+v, which should say %q alone", p, says)
		}
	}
}

func TestColumnstoreThreshold(t *testing.T) {
	for rows, delta := range map[int64]int64{102_000: 102_000, 102_399: 102_399, 102_400: 0, 145_000: 0, 1_048_577: 1} {
		// Neither the recovery model nor a lock matters here.
		l := Load{Server: &result.Server{Recovery: result.FullRecovery}, Table: inspect.Table{Layout: model.Columnstore}, FastLoad: true, Rows: rows}
		if got, p := l.deltaRows(), Predict(l); got != delta || (p.Level == minimal) != (delta <= 1) {
			t.Errorf("of %d rows, %d go to the delta store, not %d: %+v", rows, got, delta, p)
		}
	}
}

func TestCheck(t *testing.T) {
	logged := func(megabytes int64) Measurement {
		return Measurement{LogBytes: new(megabytes * units.MB), TableBytes: 100 * units.MB}
	}
	asIs, unlocked := func(*Load) {}, func(l *Load) { l.TableLock = false }
	columnstore := func(l *Load) { l.Table.Layout = model.Columnstore }
	for _, c := range []struct {
		change      func(*Load)
		measurement Measurement
		want        result.LogLevel
		says        string
	}{
		{asIs, logged(1), minimal, "minimally logged, as predicted: 1 MB of log for 100 MB of table."},
		{asIs, logged(130), full, "though it should be minimally logged: 130 MB of log for 100 MB of table. Other work"},
		{unlocked, logged(130), full, "fully logged, as predicted"},
		{unlocked, logged(1), minimal, "though it should be fully logged"},
		{func(l *Load) { l.Table.Layout, l.Table.Rows = model.Clustered, 9 }, logged(300), full, "The load was fully logged: 300 MB"},
		{func(l *Load) { l.Server.Recovery = "" }, logged(50), partial, "The load was partly logged: 50 MB"},
		{func(l *Load) { l.Server.Recovery = "" }, Measurement{}, "", "is not known"},
		{asIs, Measurement{TableBytes: units.GB}, "", "unchecked: the log could not be read"},
		{asIs, Measurement{LogBytes: new(int64(60 * units.KB)), TableBytes: 8 * units.KB}, "", "too little to tell"},
		{columnstore, Measurement{}, minimal, "as predicted: 0 of 1,000,000 rows stayed in the delta store"},
		{columnstore, Measurement{DeltaRows: 1_000_000}, full, "102,400 rows are counted for each partition"},
		{columnstore, Measurement{DeltaRows: -5}, "", "other work changed the delta store"},
	} {
		l := ideal()
		c.change(&l)
		if got := Check(l, c.measurement); got.Measured != c.want || !strings.Contains(got.Summary, c.says) || c.want == minimal && got.Missing != nil {
			t.Errorf("got %+v; want %q and %q", got, c.want, c.says)
		}
	}
}
