// Package minlog says whether SQL Server logs a load minimally, and if not, which condition is missing.
//
// It predicts from Microsoft's documented conditions, and then checks that against what the server did. The pages
// disagree on some cases, so where prediction and measurement differ, it says so and sides with the measurement.
package minlog

import (
	"github.com/ssistune/ssistune/advisor/result"
	"github.com/ssistune/ssistune/internal/database/inspect"
	"github.com/ssistune/ssistune/internal/model"
)

// Load is all that decides how a load is logged.
type Load struct {
	Server *result.Server
	// Table is as the first row finds it.
	Table                             inspect.Table
	FastLoad, TableLock, TraceFlag610 bool
	Rows                              int64
	// CommitSize is 0 for one commit at the end of each stream. Any other batch also ends with its buffer.
	CommitSize, BufferRows, Streams int64
}

// Prediction has no Level if too little is known.
type Prediction struct {
	Level   result.LogLevel
	Missing []string
	// loose marks a case for which the documentation says "may be", so that no measurement contradicts it.
	loose bool
}

// Predict lists every missing condition, since meeting only one of them would change nothing.
func Predict(l Load) Prediction {
	p := Prediction{Level: result.MinimalLogging}
	if !l.FastLoad {
		p.full("Rows are inserted one at a time: use fast load.")
	}
	if l.Table.MemoryOptimized {
		p.full("The table is memory-optimized, and those are never minimally logged.")
		return p
	}
	if l.Table.Layout == model.Columnstore {
		p.columnstore(l)
		return p
	}
	p.database(l)
	if l.Table.Layout == model.Clustered {
		p.clustered(l)
	} else {
		p.heap(l)
	}
	if l.Server.Recovery == "" && p.Level != result.FullLogging {
		p.Level = ""
	}
	return p
}

func (p *Prediction) full(missing string) {
	p.Level, p.loose, p.Missing = result.FullLogging, false, append(p.Missing, missing)
}

func (p *Prediction) partial(missing string) {
	if p.Missing = append(p.Missing, missing); p.Level != result.FullLogging {
		p.Level = result.PartialLogging
	}
}

// perhaps is partial, for a share that depends on where the rows land.
func (p *Prediction) perhaps(missing string) {
	p.partial(missing)
	p.loose = p.Level == result.PartialLogging
}

func (p *Prediction) database(l Load) {
	switch {
	case l.Server.Recovery != result.FullRecovery:
	case inspect.NeedsFullRecovery(l.Server):
		p.full("The database is under FULL recovery, which Azure SQL, availability groups and mirroring require.")
	default:
		p.full("The database is under FULL recovery. It takes SIMPLE or BULK_LOGGED, at the price of point-in-time restore.")
	}
	if l.Table.Replicated {
		p.full("The table is replicated or under change data capture, which need every row in the log.")
	}
}
