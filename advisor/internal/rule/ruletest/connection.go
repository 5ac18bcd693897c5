package ruletest

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"

	"github.com/ssistune/ssistune/internal/model"
)

// typeCodes holds the numbers by which a flat file's connection names the types that fixtures use.
var typeCodes = map[model.Kind]int{
	model.I2: 2, model.I4: 3, model.R8: 5, model.Bool: 11, model.I8: 20, model.Str: 129, model.WStr: 130,
	model.Numeric: 131, model.DBDate: 133, model.DBTimestamp: 135, model.Text: 302,
}

// connect spells a component's connection, and keeps a definition in case the fixture has none.
func (c *component) connect() string {
	name, kind, fields := cmp.Or(c.get("connection"), "Db"), "OLEDB", ""
	settings := pairs("DTS:ConnectionString", "Data Source="+name+".invalid;Initial Catalog="+name+";Provider=MSOLEDBSQL.1;")
	switch {
	case strings.HasPrefix(c.class, "FlatFile"):
		name, kind, fields = cmp.Or(c.get("connection"), c.refID), "FLATFILE", c.fields()
		settings = pairs("DTS:ConnectionString", "rows.csv", "DTS:Format", "Delimited", "DTS:CodePage", "1252")
	case !c.kind.connects:
		return ""
	}
	id := "Package.ConnectionManagers[" + name + "]"
	c.flow.connections[name] = fmt.Sprintf("<DTS:ConnectionManager%s><DTS:ObjectData><DTS:ConnectionManager%s>%s"+
		"</DTS:ConnectionManager></DTS:ObjectData></DTS:ConnectionManager>",
		pairs("DTS:refId", id, "DTS:CreationName", kind, "DTS:DTSID", "{"+name+"}", "DTS:ObjectName", name), settings, fields)
	return wrap("connections", pairs("refId", c.refID+".Connections[Main]", "name", "Main",
		"connectionManagerID", id, "connectionManagerRefId", id).element("connection"))
}

func (c *component) fields() string {
	var fields []string
	for _, column := range c.external {
		fields = append(fields, fmt.Sprintf("<DTS:FlatFileColumn%s/>", pairs(
			"DTS:ObjectName", column.name, "DTS:ColumnType", "Delimited", "DTS:ColumnDelimiter", "_x002C_",
			"DTS:DataType", strconv.Itoa(typeCodes[column.Kind]), "DTS:MaximumWidth", strconv.Itoa(column.Length))))
	}
	return wrap("DTS:FlatFileColumns", fields...)
}
