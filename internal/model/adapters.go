package model

// Adapter is the interface by which a source or a destination reaches its database.
type Adapter uint8

// The adapters. A component that was built in code has OwnAdapter.
const (
	OwnAdapter Adapter = iota
	OLEDB
	ADONET
	ODBC
	// SQLServer is the destination that loads through shared memory.
	SQLServer
)

func (a Adapter) String() string {
	return [...]string{"Database", "OLE DB", "ADO NET", "ODBC", "SQL Server"}[a]
}

// LoadOptions are those of a bulk load.
type LoadOptions struct {
	TableLock, CheckConstraints, FireTriggers bool
	KeepIdentity, KeepNulls                   bool
	RowsPerBatch                              int
	// Order is the list of columns in an ORDER hint.
	Order string
	// TraceFlag610 turns that flag on for the load's own connection.
	TraceFlag610 bool
}

// ExcelSource reads a sheet or a query.
type ExcelSource struct{ Query }

// ExcelDestination appends to a sheet. It has no fast load.
type ExcelDestination struct{ Query }

// RecordsetDestination keeps all its rows in memory, in a variable.
type RecordsetDestination struct{ Variable string }

// Class implements Spec.
func (ExcelSource) Class() (string, Stage) { return "Excel Source", Source }

// Class implements Spec.
func (ExcelDestination) Class() (string, Stage) { return "Excel Destination", Destination }

// Class implements Spec.
func (RecordsetDestination) Class() (string, Stage) { return "Recordset Destination", Destination }
