package minlog

import (
	"fmt"
	"strings"

	"github.com/ssistune/ssistune/advisor/result"
	"github.com/ssistune/ssistune/internal/model"
	"github.com/ssistune/ssistune/internal/units"
)

// Measurement is what a load added to the log and to its table.
type Measurement struct {
	// LogBytes is nil if it is not known.
	LogBytes              *int64
	TableBytes, DeltaRows int64
}

const (
	// A fully logged load writes its rows to the log too, and a minimally logged one only which pages it took,
	// which is a few percent of them.
	minimalShare, fullShare = 0.2, 0.8
	// leastGrowth outweighs what creating a table and committing write to the log.
	leastGrowth = 2 * units.MB
)

var levelWords = map[result.LogLevel]string{
	result.MinimalLogging: "minimally logged", result.PartialLogging: "partly logged", result.FullLogging: "fully logged",
}

// Check sets the prediction for a load against a measurement of it.
func Check(l Load, m Measurement) *result.Logging {
	p := Predict(l)
	measured, evidence := measure(l, m)
	logging := &result.Logging{Predicted: p.Level, Measured: measured, Missing: p.Missing}
	switch was := "The load was " + levelWords[measured]; {
	case measured == "" && p.Level == "":
		logging.Summary = fmt.Sprintf("How the load was logged is not known: the recovery model could not be read, and %s.", evidence)
	case measured == "":
		logging.Summary = fmt.Sprintf("The load should be %s, but that is unchecked: %s.", levelWords[p.Level], evidence)
	case measured == p.Level:
		logging.Summary = fmt.Sprintf("%s, as predicted: %s.", was, evidence)
	case p.Level == "", p.loose && p.Missing != nil:
		logging.Summary = fmt.Sprintf("%s: %s.", was, evidence)
	default:
		logging.Summary = strings.TrimSpace(fmt.Sprintf("%s, though it should be %s: %s. %s", was, levelWords[p.Level], evidence, surprise(l, p, measured)))
	}
	if measured == result.MinimalLogging && l.Table.Layout != model.Columnstore {
		// Whatever seemed to be missing was not needed.
		logging.Missing = nil
	}
	return logging
}

// measure gives no level, but the reason, if it cannot tell.
func measure(l Load, m Measurement) (level result.LogLevel, evidence string) {
	switch {
	case l.Table.Layout == model.Columnstore && m.DeltaRows >= 0 && m.DeltaRows <= l.Rows:
		return deltaLevel(m.DeltaRows, l.Rows), fmt.Sprintf("%s of %s stayed in the delta store", units.Count(m.DeltaRows), units.Plural(l.Rows, "row"))
	case l.Table.Layout == model.Columnstore:
		return "", "other work changed the delta store meanwhile"
	case m.LogBytes == nil:
		return "", "the log could not be read"
	case m.TableBytes < leastGrowth:
		return "", "the table grew too little to tell"
	}
	evidence = fmt.Sprintf("%s of log for %s of table", units.Bytes(*m.LogBytes), units.Bytes(m.TableBytes))
	switch share := float64(*m.LogBytes) / float64(m.TableBytes); {
	case share <= minimalShare:
		return result.MinimalLogging, evidence
	case share >= fullShare:
		return result.FullLogging, evidence
	default:
		return result.PartialLogging, evidence
	}
}

// surprise names what the prediction could not see.
func surprise(l Load, p Prediction, measured result.LogLevel) string {
	isWorse := measured == result.FullLogging || p.Level == result.MinimalLogging
	switch {
	case l.Table.Layout == model.Columnstore && isWorse:
		return fmt.Sprintf("The %s rows are counted for each partition, and a lack of memory also fills the delta store.", units.Count(smallestRowgroup))
	case l.Table.Layout == model.Columnstore:
		return "The server may have compressed the delta store meanwhile."
	case isWorse && p.loose:
		return "Batches that land among earlier ones are logged: load in key order, or commit once on one stream."
	case isWorse:
		return "Other work in the database, a trigger or a running backup may account for that."
	case l.Table.Layout == model.Clustered && !l.fillsNewPages():
		return "Trace flag 610 may be on for the whole server."
	default:
		return ""
	}
}
