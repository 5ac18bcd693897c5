package workloads

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"

	"github.com/ssistune/ssistune/engine"
	"github.com/ssistune/ssistune/internal/database/connect"
	"github.com/ssistune/ssistune/internal/design"
	"github.com/ssistune/ssistune/internal/model"
	"github.com/ssistune/ssistune/internal/scratch"
	"github.com/ssistune/ssistune/workloads/internal/tpch"
)

// input says where a built-in workload finds its tables: in the database if they are listed there,
// and otherwise as files in the folder.
type input struct {
	dir, dsn   string
	inDatabase map[*tpch.Table]bool
}

func (b *builder) prepareInput(w builtIn) (in input, err error) {
	if b.From != "" {
		return input{dsn: b.From, inDatabase: map[*tpch.Table]bool{tpch.LineItem: true, tpch.Orders: true}}, nil
	}
	tables := []*tpch.Table{tpch.LineItem}
	if w.needsOrders {
		tables = append(tables, tpch.Orders)
	}
	if in.dir, err = b.provideFiles(tables); err != nil {
		return in, err
	}
	in.inDatabase = map[*tpch.Table]bool{tpch.LineItem: w.fromTables, tpch.Orders: w.needsOrders && (w.fromTables || b.ReferenceInDatabase)}
	if !in.inDatabase[tpch.LineItem] && !in.inDatabase[tpch.Orders] {
		return in, nil
	}
	path, err := b.scratchPath("source.db")
	if err != nil {
		return in, err
	}
	in.dsn = connect.SQLiteDSN(path)
	return in, b.stage(in)
}

func (b *builder) scratchPath(name string) (path string, err error) {
	if b.workload.scratch == nil {
		if b.workload.scratch, err = scratch.New(""); err != nil {
			return "", err
		}
	}
	return b.workload.scratch.Path(name), nil
}

// provideFiles returns the folder that holds the files of some tables.
func (b *builder) provideFiles(tables []*tpch.Table) (dir string, err error) {
	if b.Data != "" {
		for _, table := range tables {
			if _, err := os.Stat(table.File(b.Data).Path); errors.Is(err, fs.ErrNotExist) {
				return "", fmt.Errorf("%s has no %s.tbl; ssistune generate writes one", b.Data, table.Name)
			}
		}
		return b.Data, nil
	}
	b.workload.Scale = cmp.Or(b.Scale, defaultScale)
	if dir, err = b.scratchPath("data"); err != nil {
		return "", err
	}
	return dir, generate(b.ctx, dir, b.workload.Scale, tables)
}

// stage loads files into the tables that a workload reads, with a package of its own.
func (b *builder) stage(in input) error {
	staging := &builder{Options: Options{To: in.dsn}, pkg: &model.Package{}}
	load := func(table *tpch.Table) {
		rows := staging.readFile(staging.newFlow("Stage "+table.Name), "Read "+table.Name+".tbl", table.File(in.dir), table.Columns)
		staging.writeTable(rows, model.Table{Name: table.Name, Columns: table.Columns})
	}
	if in.inDatabase[tpch.Orders] {
		load(tpch.Orders)
		staging.pkg.Tasks = append(staging.pkg.Tasks, model.Task{Name: "Index orders", ExecuteSQL: &model.ExecuteSQL{
			Connection: destinationConnection, SQL: "CREATE INDEX orders_by_key ON orders (o_orderkey)",
		}})
	}
	if in.inDatabase[tpch.LineItem] {
		staging.Rows = b.Rows
		load(tpch.LineItem)
	}
	_, err := engine.Run(b.ctx, model.Seal(staging.pkg))
	return err
}

func (b *builder) query(in input, table *tpch.Table) model.Query {
	if in.inDatabase[table] {
		return model.Query{Connection: b.connect(model.Connection{Name: "Source", DSN: in.dsn}), Table: table.Name}
	}
	return model.Query{Connection: b.connect(model.Connection{Name: table.Name + ".tbl", File: table.File(in.dir)})}
}

func (b *builder) readLineItems(flow *design.Flow, in input) design.Stream {
	table := tpch.LineItem
	if in.inDatabase[table] {
		return flow.Source("Extract lineitem", model.DatabaseSource{Query: b.query(in, table), MaxRows: b.Rows}, table.Columns)
	}
	return b.readFile(flow, "Read lineitem.tbl", table.File(in.dir), table.Columns)
}

func (b *builder) lookUpOrders(in input, lines design.Stream) design.Stream {
	return lines.Lookup("Look up orders", model.Lookup{Query: b.query(in, tpch.Orders), Reference: tpch.Orders.Columns},
		[]design.Join{{Input: "l_orderkey", Reference: "o_orderkey"}}, "o_custkey", "o_orderdate")
}
