package ddl

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/ssistune/ssistune/internal/database"
	"github.com/ssistune/ssistune/internal/sqltext"
)

// partitionColumn is computed, since SQL Server partitions by a column and not by an expression.
const partitionColumn = "[load_partition]"

// Partitions returns how many a partitioned table has.
func (t Table) Partitions() int { return max(t.Streams, 1) }

// PartitionOf returns the partition of a key, which is 0 for NULL. Partitions go by remainder and not by range:
// a source in key order would fill ranges one after another, and no two streams would ever work at once.
func PartitionOf(key int64, partitions int) int {
	remainder := int(key % int64(partitions))
	return max(remainder, -remainder)
}

// partitionNumber is PartitionOf in SQL.
func (t Table) partitionNumber() string {
	key, _ := t.PartitionColumn()
	remainder := fmt.Sprintf("CAST(ABS(%s %% %d) AS int)", t.QuoteName(key), t.Partitions())
	if t.Product() == database.SQLServer {
		return "ISNULL(" + remainder + ", 0)"
	}
	return "COALESCE(" + remainder + ", 0)"
}

func (t Table) createPartitioned(name, columns string) []string {
	if t.Product() != database.SQLServer {
		return []string{fmt.Sprintf("CREATE TABLE %s (%s) PARTITION BY LIST ((%s))", name, columns, t.partitionNumber())}
	}
	var boundaries []string
	for i := 1; i < t.Partitions(); i++ {
		boundaries = append(boundaries, strconv.Itoa(i))
	}
	parsed, _ := sqltext.ParseName(name)
	scheme := t.QuoteName(parsed.Object + "_part")
	return []string{
		fmt.Sprintf("CREATE PARTITION FUNCTION %s (int) AS RANGE RIGHT FOR VALUES (%s)", scheme, strings.Join(boundaries, ", ")),
		fmt.Sprintf("CREATE PARTITION SCHEME %s AS PARTITION %[1]s ALL TO ([PRIMARY])", scheme),
		fmt.Sprintf("CREATE TABLE %s (%s) ON %s (%s)%s", name, columns, scheme, partitionColumn, t.compression()),
	}
}

// Stage returns the quoted name of the heap in which a partition is loaded.
func (t Table) Stage(partition int) string {
	name := t.QuoteTable(t.Name)
	return fmt.Sprintf("%s_part%d%s", name[:len(name)-1], partition, name[len(name)-1:])
}

// CreateStage returns the statement that creates that heap.
func (t Table) CreateStage(partition int) string {
	place := ""
	if t.Product() == database.SQLServer {
		place = " ON [PRIMARY]"
	}
	return fmt.Sprintf("CREATE TABLE %s (%s)%s%s", t.Stage(partition), t.columns(), place, t.compression())
}

// ReadyStage returns the statements that give a loaded heap the indexes and the proof of its range that a switch needs.
func (t Table) ReadyStage(partition int) []string {
	stage := t.Stage(partition)
	if t.Product() != database.SQLServer {
		proof := fmt.Sprintf("ALTER TABLE %s ADD CHECK (%s IS NOT NULL AND %[2]s = %d)", stage, t.partitionNumber(), partition)
		return append(t.createIndexes(stage, func(string) string { return "" }), proof)
	}
	return append(t.createIndexes(stage, t.QuoteName),
		fmt.Sprintf("ALTER TABLE %s WITH CHECK ADD CHECK (%s IS NOT NULL AND %[2]s = %d)", stage, partitionColumn, partition),
		"ALTER TABLE "+stage+" WITH CHECK CHECK CONSTRAINT ALL")
}

// SwitchIn returns one batch that makes every heap a partition, or none.
func (t Table) SwitchIn() string {
	var statements []string
	for i := range t.Partitions() {
		if t.Product() == database.SQLServer {
			statements = append(statements, fmt.Sprintf("ALTER TABLE %s SWITCH TO %s PARTITION %d", t.Stage(i), t.QuoteTable(t.Name), i+1), t.DropStage(i))
		} else {
			statements = append(statements, fmt.Sprintf("ALTER TABLE %s ATTACH PARTITION %s FOR VALUES IN (%d)", t.QuoteTable(t.Name), t.Stage(i), i))
		}
	}
	return t.Atomically(statements)
}

// DropStage returns the statement that drops a heap that was not switched in.
func (t Table) DropStage(partition int) string { return "DROP TABLE " + t.Stage(partition) }

// Atomically joins statements into a batch of which all take effect, or none. PostgreSQL does so with any batch.
func (t Table) Atomically(statements []string) string {
	batch := strings.Join(statements, "; ")
	if t.Product() == database.SQLServer {
		return "SET XACT_ABORT ON; BEGIN TRANSACTION; " + batch + "; COMMIT"
	}
	return batch
}
