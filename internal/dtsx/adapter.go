package dtsx

import (
	"regexp"
	"strconv"
	"strings"

	"github.com/ssistune/ssistune/internal/model"
)

// The values of AccessMode in OLE DB and Excel components. A source has no fast load, and takes 3 for SQL in a variable.
const (
	TableMode = iota
	TableVariableMode
	SQLMode
	FastLoadMode
	FastLoadVariableMode

	sqlVariableMode = FastLoadMode
)

// adapterSpec reads a source or a destination, and returns nil for anything else.
func (cr *componentReader) adapterSpec() model.Spec {
	switch o := cr.o; cr.class {
	case flatFileSource:
		return model.FlatFileSource{Connection: cr.connection(), RetainNulls: o.flag("RetainNulls"), FileNameColumn: o.text("FileNameColumnName")}
	case flatFileDestination:
		return model.FlatFileDestination{
			Connection: cr.connection(), Append: !o.flagOr("Overwrite", true), Header: o.text("Header"), RawQualifiers: !o.flag("EscapeQualifier"),
		}
	case oledbSource:
		return model.DatabaseSource{Adapter: model.OLEDB, Query: cr.rowset(cr.accessMode(sqlVariableMode))}
	case excelSource:
		return model.ExcelSource{Query: cr.rowset(cr.accessMode(sqlVariableMode))}
	case excelDestination:
		return model.ExcelDestination{Query: cr.rowset(cr.accessMode(SQLMode))}
	case adoNetSource:
		return model.DatabaseSource{Adapter: model.ADONET, Query: cr.tableOrSQL(model.TableOrViewName)}
	case odbcSource:
		return model.DatabaseSource{Adapter: model.ODBC, Query: cr.tableOrSQL(model.TableName)}
	case oledbDestination:
		return cr.oledbDestination()
	case adoNetDestination:
		d := cr.destination(model.ADONET, o.text(model.TableOrViewName))
		d.FastLoad, d.BatchSize = o.flag(model.UseBulkInsertWhenPossible), o.number(model.BatchSize, 0)
		return d
	case odbcDestination:
		d := cr.destination(model.ODBC, o.text(model.TableName))
		d.FastLoad, d.BatchSize, d.MaxInsertCommitSize = choice(o, "InsertMethod", 1, false, true), o.number(model.BatchSize, 0), o.number("TransactionSize", 0)
		return d
	case sqlServerDestination:
		d := cr.destination(model.SQLServer, o.text(model.BulkInsertTableName))
		d.FastLoad, d.MaxInsertCommitSize = true, o.number("MaxInsertCommitSize", 0)
		d.Options = model.LoadOptions{
			TableLock: o.flagOr("BulkInsertTablock", true), CheckConstraints: o.flagOr("BulkInsertCheckConstraints", true), FireTriggers: o.flag("BulkInsertFireTriggers"),
			KeepIdentity: o.flag("BulkInsertKeepIdentity"), KeepNulls: o.flag("BulkInsertKeepNulls"), Order: o.text("BulkInsertOrder"),
		}
		return d
	case recordsetDestination:
		return model.RecordsetDestination{Variable: o.text("VariableName")}
	default:
		return nil
	}
}

func (cr *componentReader) accessMode(last uint8) int {
	return int(numbered(cr.o, model.AccessMode, last))
}

// boundVariable matches the DTSID at the end of each item of a ParameterMapping.
var boundVariable = regexp.MustCompile(`,\s*(\{[^}]*\})\s*(?:;|$)`)

// rowset keeps only what the access mode uses: the designer leaves the table or the SQL of an earlier mode behind.
func (cr *componentReader) rowset(mode int) model.Query {
	q, o := model.Query{Connection: cr.connection()}, cr.o
	switch mode {
	case TableMode:
		q.Table = o.text(model.OpenRowset)
		return q
	case TableVariableMode:
		q.TableVariable = o.heldBy(model.OpenRowset, "OpenRowsetVariable")
		return q
	case SQLMode:
		q.SQL = o.text(model.SQLCommand)
	default:
		q.SQLVariable = o.heldBy(model.SQLCommand, "SqlCommandVariable")
	}
	for _, match := range boundVariable.FindAllStringSubmatch(customProperty(cr.e, "ParameterMapping").Text(), -1) {
		q.Parameters = append(q.Parameters, cr.nameOf(match[1]))
	}
	return q
}

// tableOrSQL reads an ADO.NET or ODBC source. That of 2005 has no AccessMode, and always SQL.
func (cr *componentReader) tableOrSQL(table model.PropertyName) model.Query {
	if cr.o.number(model.AccessMode, SQLMode) == TableMode {
		return model.Query{Connection: cr.connection(), Table: cr.o.text(table)}
	}
	return model.Query{Connection: cr.connection(), SQL: cr.o.text(model.SQLCommand)}
}

func (cr *componentReader) destination(adapter model.Adapter, table string) model.DatabaseDestination {
	d := model.DatabaseDestination{Adapter: adapter, Connection: cr.connection(), Table: model.Table{Name: table}}
	if len(cr.c.Inputs) > 0 {
		d.Table.Columns = cr.c.Inputs[0].ExternalColumns
	}
	return d
}

var (
	rowsPerBatch = regexp.MustCompile(`(?i)ROWS_PER_BATCH\s*=\s*(\d+)`)
	orderHint    = regexp.MustCompile(`(?i)\bORDER\s*\(([^)]*)\)`)
)

func (cr *componentReader) oledbDestination() model.DatabaseDestination {
	mode := cr.accessMode(FastLoadVariableMode)
	q := cr.rowset(mode % FastLoadMode)
	d := cr.destination(model.OLEDB, q.Table)
	d.TableVariable, d.SQL, d.FastLoad = q.TableVariable, q.SQL, mode >= FastLoadMode
	d.MaxInsertCommitSize = cr.o.number(model.FastLoadMaxInsertCommitSize, model.CommitAtEnd)
	d.Options = model.LoadOptions{KeepIdentity: cr.o.flag("FastLoadKeepIdentity"), KeepNulls: cr.o.flag("FastLoadKeepNulls")}
	hints := cr.o.text(model.FastLoadOptions)
	if match := orderHint.FindStringSubmatch(hints); match != nil {
		d.Options.Order, hints = strings.TrimSpace(match[1]), strings.Replace(hints, match[0], "", 1)
	}
	if match := rowsPerBatch.FindStringSubmatch(hints); match != nil {
		d.Options.RowsPerBatch, _ = strconv.Atoi(match[1])
	}
	hints = strings.ToUpper(hints)
	d.Options.TableLock, d.Options.FireTriggers = strings.Contains(hints, "TABLOCK"), strings.Contains(hints, "FIRE_TRIGGERS")
	d.Options.CheckConstraints = strings.Contains(hints, "CHECK_CONSTRAINTS")
	return d
}
