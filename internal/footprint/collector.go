package footprint

import (
	"fmt"
	"slices"
	"strings"

	"github.com/ssistune/ssistune/internal/model"
	"github.com/ssistune/ssistune/internal/sqltext"
	"github.com/ssistune/ssistune/internal/syntax"
)

// collector gathers a footprint, one task or component at a time.
type collector struct {
	Footprint
	scope *model.Scope
	// subject is the name of the task or component at hand.
	subject string
	seen    map[Variable]bool
}

func (c *collector) unknown(why string) {
	if c.Unknown == "" {
		c.Unknown = fmt.Sprintf("%q %s", c.subject, why)
	}
}

func (c *collector) variable(name string, writes bool) {
	if name == "" {
		return
	}
	v := Variable{Name: name, Declared: c.scope.Variable(name), Writes: writes}
	if v.Declared != nil {
		v.Name = v.Declared.Name
	}
	if c.seen[v] {
		return // which also ends a cycle of expressions
	}
	if c.seen == nil {
		c.seen = map[Variable]bool{}
	}
	c.seen[v] = true
	c.Variables = append(c.Variables, v)
	if v.Declared != nil && !writes {
		c.expression(v.Declared.Expression)
		c.overrides(&v.Declared.Saved)
	}
}

func (c *collector) bindings(bindings []model.Binding) {
	for _, b := range bindings {
		c.variable(b.Variable, b.Writes)
		if b.Reads {
			c.variable(b.Variable, false)
		}
	}
}

func (c *collector) expression(text string) {
	// Most expressions in a data flow name only columns, and need no parsing.
	if !strings.Contains(text, "@") {
		return
	}
	tree, err := syntax.Parse(text)
	if err != nil {
		c.unknown("has an expression that is not understood")
		return
	}
	for _, name := range syntax.Variables(tree) {
		c.variable(name, false)
	}
}

func (c *collector) overrides(saved *model.Saved) {
	for _, o := range saved.Overrides {
		switch o.By {
		case model.ByExpression:
			c.expression(o.Source)
		case model.ByVariable:
			c.variable(o.Source, false)
		}
	}
}

func (c *collector) connection(name string) *model.Connection {
	connection := c.scope.Package.Connection(name)
	if connection == nil {
		return nil
	}
	c.overrides(&connection.Saved)
	if (connection.RetainSameConnection || connection.Overridden(model.RetainSameConnection)) && !slices.Contains(c.Sessions, connection) {
		c.Sessions = append(c.Sessions, connection)
	}
	return connection
}

func (c *collector) unsettled(connection *model.Connection) bool {
	return connection == nil || c.scope.Package.HasOpaqueConfiguration() ||
		connection.Overridden(model.ConnectionString, model.ServerName, model.InitialCatalog, "ExcelFilePath")
}

func (c *collector) sql(connection, text string) {
	script := sqltext.Scan(text)
	if script.Unknown != "" {
		c.unknown(script.Unknown)
	}
	c.uses(connection, script.Uses...)
}

func (c *collector) table(connection, name string, action sqltext.Action) {
	if name == "" {
		c.unknown("names no table")
		return
	}
	table, ok := sqltext.ParseName(name)
	if !ok {
		table = sqltext.Name{Object: name} // some providers take a name with spaces and no quotes
	}
	c.uses(connection, sqltext.Use{Table: table, Action: action})
}

func (c *collector) uses(name string, uses ...sqltext.Use) {
	connection := c.connection(name)
	for _, use := range uses {
		c.Tables = append(c.Tables, Table{use, connection, c.unsettled(connection)})
	}
	if connection != nil && isFileDatabase(connection) {
		c.file(name, slices.ContainsFunc(uses, func(u sqltext.Use) bool { return u.Action.Writes() }))
	}
}

func (c *collector) file(name string, writes bool) {
	file := File{Connection: c.connection(name), Writes: writes}
	if !c.unsettled(file.Connection) {
		file.Path = pathOf(file.Connection)
	}
	c.Files = append(c.Files, file)
}
