package knob

import (
	"cmp"
	"fmt"
	"maps"
	"strings"

	"github.com/ssistune/ssistune/advisor/result"
	"github.com/ssistune/ssistune/internal/database"
	"github.com/ssistune/ssistune/internal/model"
	"github.com/ssistune/ssistune/internal/units"
)

// rowgroupRows is the fewest in a batch that go straight to a compressed rowgroup, and not to the delta store.
const rowgroupRows = 102_400

const layoutPrice = "Only the load was timed, into an empty table: test your queries too."

var layouts = words{"heap", "clustered", "columnstore", "partitioned"}

func layoutOf(v result.Value) model.TableLayout { return model.TableLayout(layouts.index(v)) }

func layoutValue(l model.TableLayout) result.Value { return layouts.at(int(l)) }

var targetLayout = &Knob{
	Name:    "TargetLayout",
	Summary: "How the table is stored; partitions are loaded apart and switched in",
	Default: layoutValue(model.Heap), Values: layouts,
	Stages: inDestination, needs: needsDatabaseDestination, onServer: true,
	get:   getter(func(d model.DatabaseDestination) result.Value { return layoutValue(d.Table.Layout) }),
	set:   setter(func(d *model.DatabaseDestination, v result.Value) { d.Table.Layout = layoutOf(v) }),
	lacks: lacksLayout,
	try:   tryLayouts,
	advise: func(v result.Value) (action, price string) {
		switch layoutOf(v) {
		case model.Clustered:
			return "Give the table a clustered index on its key.", layoutPrice + " Rows that fall between existing ones split pages, and are fully logged."
		case model.Columnstore:
			return "Give the table a clustered columnstore index.", layoutPrice + " A batch of fewer than 102,400 rows goes, fully logged, to the delta store."
		case model.Partitioned:
			return "Partition the table, load a heap for each partition, give each its indexes and a CHECK constraint, and ALTER TABLE ... SWITCH it in.",
				layoutPrice + " Only an empty partition can be switched into, and the switch waits for every query on the table."
		default:
			return "Load a heap: a table without a clustered index.", layoutPrice
		}
	},
	onPostgres: func(v result.Value) (action, price string) {
		if layoutOf(v) == model.Partitioned {
			return "Partition the table, load a plain table for each partition, give each its indexes and a CHECK constraint, and ALTER TABLE ... ATTACH PARTITION it.",
				layoutPrice + " Each load needs partitions that the table does not have yet."
		}
		return "Load a table without partitions.", layoutPrice
	},
}

func lacksLayout(o Object, v result.Value) string {
	product, table := o.product(), o.destination().Table
	_, divisible := table.PartitionColumn()
	switch layout := layoutOf(v); {
	case product == database.SQLite:
		return "the embedded database is loaded in one layout"
	case layout == model.Partitioned && !divisible:
		return "the table has no known integer key to partition by"
	case layout == model.Partitioned:
		return o.limits().NoPartitions
	case layout == model.Heap:
		return ""
	case product == database.PostgreSQL:
		return fmt.Sprintf("PostgreSQL has no %s index", v)
	case layout == model.Columnstore:
		return o.limits().NoColumnstore
	case len(table.Key) == 0:
		return "the table has no known key to cluster by"
	default:
		return ""
	}
}

func tryLayouts(s Situation, current result.Value) []option {
	o := s.holders[0]
	clustered := option{value: layoutValue(model.Clustered), stake: 1.01, claim: "Loading a clustered index shows what that costs beside a heap"}
	if clustered.value != current && orderHint.lacks(o, yes) == "" {
		clustered.with, clustered.label = result.Changes{orderHint.Name: yes}, "clustered, in order"
	}
	columnstore := option{value: layoutValue(model.Columnstore), stake: 1.3, claim: "A columnstore may write far fewer pages, and far less log"}
	if s.Rows < rowgroupRows {
		columnstore.moot = fmt.Sprintf("a columnstore compresses batches of %s or more, and a run has fewer: raise --scale, --rows or --budget", units.Plural(rowgroupRows, "row"))
	}
	options := []option{{value: layoutValue(model.Heap), stake: 2, claim: "A heap may save the work of keeping rows in order"}, clustered}
	if flagged := clustered; clustered.value != current && lacksLayout(o, clustered.value) == "" && traceFlag610.lacks(o, yes) == "" && !o.destination().Options.TraceFlag610 {
		flagged.with, flagged.label = result.Changes{traceFlag610.Name: yes}, cmp.Or(clustered.label, "clustered")+", flag 610"
		maps.Copy(flagged.with, clustered.with)
		options = append(options, flagged)
	}
	return append(options, columnstore,
		option{value: layoutValue(model.Partitioned), stake: 1.3, claim: "Loading heaps apart, indexing them and switching them in may beat loading the table"})
}

var compressions = words{"none", "row", "page"}

var compression = &Knob{
	Name:    "Compression",
	Summary: "The table's DATA_COMPRESSION",
	Default: compressions.at(0), Values: compressions,
	Stages: inDestination, needs: needsDatabaseDestination, onServer: true,
	get: getter(func(d model.DatabaseDestination) result.Value { return compressions.at(int(d.Table.Compression)) }),
	set: setter(func(d *model.DatabaseDestination, v result.Value) {
		d.Table.Compression = model.Compression(compressions.index(v))
	}),
	lacks: func(o Object, v result.Value) string {
		return cmp.Or(onlySQLServer("has no row or page compression")(o, v), o.limits().NoCompression)
	},
	try: func(Situation, result.Value) []option {
		return []option{
			{value: compressions.at(0), stake: 1.5, claim: "A table without compression may save the server's processor"},
			{value: compressions.at(1), stake: 1.05, claim: "Row compression may save more in writes than it costs in processor time"},
			{value: compressions.at(2), stake: 1.02, claim: "Page compression may pay where the server's disks are the limit"},
		}
	},
	advise: func(v result.Value) (action, price string) {
		price = "The rebuild rewrites and locks the table, and queries pay processor time for their smaller reads."
		switch v {
		case compressions.at(0):
			price = "The rebuild rewrites and locks the table, which then takes more space and more reads."
		case compressions.at(2):
			price += " A heap's new pages are page-compressed only under a table lock."
		}
		return fmt.Sprintf("ALTER TABLE ... REBUILD WITH (DATA_COMPRESSION = %s).", strings.ToUpper(v.String())), price
	},
}

// Reshaping names the knobs with which a destination would change its table, and not only add rows to it.
func Reshaping(d model.DatabaseDestination) (names []string) {
	if d.Table.Layout != model.Heap {
		names = append(names, targetLayout.Name)
	}
	if d.Table.Compression != model.NoCompression {
		names = append(names, compression.Name)
	}
	if d.RebuildIndexes {
		names = append(names, indexes.Name)
	}
	return names
}
