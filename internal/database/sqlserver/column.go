package sqlserver

import (
	"fmt"
	"strings"

	mssql "github.com/microsoft/go-mssqldb"

	"github.com/ssistune/ssistune/internal/database"
)

// family groups the types whose values are converted alike.
type family uint8

const (
	unsupported family = iota
	exactNumber
	floatNumber
	narrowText
	wideText
	binaryString
	identifier
	temporal
)

var families = map[string]family{
	"bit": exactNumber, "tinyint": exactNumber, "smallint": exactNumber, "int": exactNumber, "bigint": exactNumber,
	"decimal": exactNumber, "money": exactNumber, "smallmoney": exactNumber, "real": floatNumber, "float": floatNumber,
	"char": narrowText, "varchar": narrowText, "text": narrowText, "nchar": wideText, "nvarchar": wideText, "ntext": wideText,
	"binary": binaryString, "varbinary": binaryString, "image": binaryString, "uniqueidentifier": identifier,
	"date": temporal, "time": temporal, "datetime2": temporal, "datetimeoffset": temporal, "datetime": temporal, "smalldatetime": temporal,
}

// column is a column as the server describes it in a result, which is how bulk copy will send it.
type column struct {
	index    int
	name     string
	typeName string
	family   family
	// length is in bytes, or for wide text in pairs of them.
	length           int
	precision, scale int
	nullable         bool
	catalogEntry
}

// catalogEntry is what only the catalog knows of a column. It is empty for a query, a synonym or a linked table.
type catalogEntry struct {
	storedType         string
	storedBytes        int
	codePage           int
	identity, computed bool
}

func columnsOf(rows *mssql.Rows) (columns []column) {
	for i, name := range rows.Columns() {
		c := column{index: i, name: name, typeName: strings.ToLower(rows.ColumnTypeDatabaseTypeName(i))}
		c.nullable, _ = rows.ColumnTypeNullable(i)
		if c.family = families[c.typeName]; c.family != unsupported {
			length, _ := rows.ColumnTypeLength(i)
			precision, scale, _ := rows.ColumnTypePrecisionScale(i)
			c.length, c.precision, c.scale = int(length), int(precision), int(scale)
		}
		columns = append(columns, c)
	}
	return columns
}

// declaration spells the column's type.
func (c *column) declaration() string {
	switch c.typeName {
	case "decimal":
		return fmt.Sprintf("decimal(%d,%d)", c.precision, c.scale)
	case "time", "datetime2", "datetimeoffset":
		return fmt.Sprintf("%s(%d)", c.typeName, c.scale)
	case "char", "varchar", "nchar", "nvarchar", "binary", "varbinary":
		return sized(c.typeName, c.length, mostBytes)
	default:
		return c.typeName
	}
}

func pick(all []column, names []string) ([]column, error) {
	return database.FindColumns(all, func(c column) string { return c.name }, names)
}

func namesOf(columns []column) []string {
	names := make([]string, len(columns))
	for i := range columns {
		names[i] = columns[i].name
	}
	return names
}
