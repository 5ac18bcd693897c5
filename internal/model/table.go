package model

// Table is what a package knows of a table: enough to create it where it is missing.
type Table struct {
	Name    string
	Columns []TableColumn
	Indexes []Index
	// Key names the columns of its natural key. It orders a clustered table, and enforces nothing.
	Key []string
	// NotNegative names the columns that have a CHECK constraint against values below zero.
	NotNegative []string
	Layout      TableLayout
	Compression Compression
}

// TableColumn is a column of a table or a file.
type TableColumn struct {
	Name string
	Type Type
}

// Index is an index on a table.
type Index struct {
	Name    string
	Columns []string
	Unique  bool
}

// TableLayout is how a server stores a table.
type TableLayout uint8

// The layouts.
const (
	Heap TableLayout = iota
	Clustered
	Columnstore
	// Partitioned has a partition for each stream of its load, which fills a heap and switches that in.
	Partitioned
)

// Compression is SQL Server's DATA_COMPRESSION.
type Compression uint8

// The kinds of compression.
const (
	NoCompression Compression = iota
	RowCompression
	PageCompression
)

// PartitionColumn returns the first column of the key, if that is an integer, which partitions can divide.
func (t Table) PartitionColumn() (name string, ok bool) {
	for _, column := range t.Columns {
		if len(t.Key) > 0 && column.Name == t.Key[0] {
			return column.Name, column.Type.Kind.IsInteger() && column.Type.Kind != UI8
		}
	}
	return "", false
}

// ServerLimits is what a server was found to lack. Each text is a reason; the zero value lacks nothing.
type ServerLimits struct {
	NoColumnstore, NoCompression, NoPartitions, NoTraceFlag610 string
	// Encrypted says that the connection is, which limits its packets.
	Encrypted bool
}
