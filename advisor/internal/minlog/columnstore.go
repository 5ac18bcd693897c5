package minlog

import (
	"fmt"

	"github.com/ssistune/ssistune/advisor/result"
	"github.com/ssistune/ssistune/internal/units"
)

// A batch is cut into rowgroups of largestRowgroup. What is left is compressed too, if it reaches smallestRowgroup.
const smallestRowgroup, largestRowgroup = 102_400, 1_048_576

// columnstore asks for no recovery model and no lock: rows that skip the delta store are logged only in their compressed form.
func (p *Prediction) columnstore(l Load) {
	if level := deltaLevel(l.deltaRows(), l.Rows); level != result.MinimalLogging {
		missing := fmt.Sprintf("A batch needs %s rows to skip the fully logged delta store, and %s", units.Count(smallestRowgroup), l.whyShort())
		if level == result.FullLogging {
			p.full(missing)
		} else {
			p.partial(missing)
		}
	}
	if l.Table.Indexes > 0 {
		p.Missing = append(p.Missing, loggedIndexes)
	}
}

func (l Load) whyShort() string {
	switch {
	case l.Rows < smallestRowgroup:
		return fmt.Sprintf("the whole load has %s.", units.Count(l.Rows))
	case l.CommitSize == 0 && l.Streams > 1:
		return fmt.Sprintf("each stream has about %s: use fewer streams.", units.Count(l.Rows/l.Streams))
	case l.CommitSize > 0 && l.CommitSize < min(smallestRowgroup, l.BufferRows+1):
		return fmt.Sprintf("the commit size is %s: commit once at the end.", units.Count(l.CommitSize))
	case l.CommitSize > 0 && l.BufferRows < smallestRowgroup:
		return fmt.Sprintf("ends with its buffer of %s: commit once at the end, or raise the rows in a buffer.", units.Count(l.BufferRows))
	default:
		return "what is left at the end of a buffer or of the load has fewer: commit once at the end."
	}
}

// deltaRows is how many rows go to the delta store, of a table with one partition.
func (l Load) deltaRows() int64 {
	ofBatch := func(rows int64) int64 {
		if left := rows % largestRowgroup; left < smallestRowgroup {
			return left
		}
		return 0
	}
	if streams := max(l.Streams, 1); l.CommitSize == 0 {
		return streams * ofBatch(l.Rows/streams)
	}
	ofBuffer := func(rows int64) int64 { return rows/l.CommitSize*ofBatch(l.CommitSize) + ofBatch(rows%l.CommitSize) }
	buffer := max(l.BufferRows, 1)
	return l.Rows/buffer*ofBuffer(buffer) + ofBuffer(l.Rows%buffer)
}

// deltaLevel allows a tenth either way, which is the most that the remainder of one large batch comes to.
func deltaLevel(delta, rows int64) result.LogLevel {
	switch {
	case 10*delta <= rows:
		return result.MinimalLogging
	case 10*delta >= 9*rows:
		return result.FullLogging
	default:
		return result.PartialLogging
	}
}
