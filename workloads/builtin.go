package workloads

import (
	"slices"
	"strings"

	"github.com/ssistune/ssistune/internal/design"
	"github.com/ssistune/ssistune/internal/model"
	"github.com/ssistune/ssistune/internal/usage"
	"github.com/ssistune/ssistune/workloads/internal/tpch"
)

// builtIn is a TPC-H workload.
type builtIn struct {
	name, task string
	// fromTables says that its input is a database rather than files.
	fromTables, needsOrders bool
	draw                    func(b *builder, in input, lines design.Stream)
}

var builtIns = []builtIn{
	{name: "copy", task: "Copy line items", draw: drawCopy},
	{name: "q1", task: "Summarize pricing", draw: drawQ1},
	{name: "sort", task: "Sort line items", draw: drawSort},
	{name: "lookup", task: "Add order details", needsOrders: true, draw: drawLookup},
	{name: "load", task: "Load line items", draw: drawLoad},
	{name: "warehouse", task: "Load sales", fromTables: true, needsOrders: true, draw: drawWarehouse},
	{name: "extract", task: "Extract shipments", fromTables: true, draw: drawExtract},
}

// Names lists the built-in workloads.
func Names() []string {
	names := make([]string, len(builtIns))
	for i, w := range builtIns {
		names[i] = prefix + w.name
	}
	return names
}

func (b *builder) builtIn(target string) error {
	i := slices.Index(Names(), strings.ToLower(target))
	if i < 0 {
		return usage.Unknown("workload", target, Names())
	}
	w := builtIns[i]
	in, err := b.prepareInput(w)
	if err != nil {
		return err
	}
	// Line items are generated in the order of their key, and a file gives them so. A query promises no order.
	b.name, b.inKeyOrder = w.name, b.workload.Scale != 0 && in.inDatabase[tpch.LineItem] == ""
	w.draw(b, in, b.readLineItems(b.newFlow(w.task), in))
	return nil
}

func drawCopy(b *builder, _ input, lines design.Stream) { b.writeFile(lines) }

func drawSort(b *builder, _ input, lines design.Stream) {
	b.writeFile(lines.Sort("Sort by ship date", model.Sort{}, "l_shipdate", "l_orderkey", "l_linenumber"))
}

func drawLookup(b *builder, in input, lines design.Stream) { b.writeFile(b.lookUpOrders(in, lines)) }

var lineItemKey = []string{"l_orderkey", "l_linenumber"}

func drawLoad(b *builder, _ input, lines design.Stream) {
	b.writeTable(lines, model.Table{
		Name: tpch.LineItem.Name, Columns: tpch.LineItem.Columns, Key: lineItemKey,
		NotNegative: []string{"l_quantity", "l_extendedprice", "l_discount", "l_tax"},
	})
}

// drawExtract reads the whole table for half its columns, and converts its text for a Unicode destination.
func drawExtract(b *builder, _ input, lines design.Stream) {
	unicode := func(name, from string) design.Computed {
		return design.Computed{Name: name, From: from, Type: model.Type{Kind: model.WStr, Length: lines.Same(from)[0].Type.Length}}
	}
	converted := lines.Convert("Convert to Unicode", unicode("ship_mode", "l_shipmode"), unicode("ship_instructions", "l_shipinstruct"))
	b.writeColumns(converted, columnsNamed(converted,
		"l_orderkey", "l_partkey", "l_linenumber", "l_quantity", "l_extendedprice", "l_shipdate", "ship_mode", "ship_instructions"))
}

func columnsNamed(rows design.Stream, names ...string) []model.TableColumn {
	return slices.DeleteFunc(rows.Columns(), func(c model.TableColumn) bool { return !slices.Contains(names, c.Name) })
}

const discountedPrice = "l_extendedprice * (1 - l_discount)"

func drawQ1(b *builder, _ input, lines design.Stream) {
	shipped := lines.Split("Keep shipped lines", design.Case{Name: "Shipped", Condition: `l_shipdate <= (DT_DBDATE)"1998-09-02"`})[0]
	priced := shipped.Derive("Derive prices",
		design.Derived{Name: "disc_price", Type: model.NumericType(31, 4), Expression: discountedPrice},
		design.Derived{Name: "charge", Type: model.NumericType(38, 6), Expression: discountedPrice + " * (1 + l_tax)"},
	)
	of := func(name string, how model.Aggregation, from string, scale int) design.Computed {
		return design.Computed{Name: name, Type: model.NumericType(model.MaxPrecision, scale), From: from, How: how}
	}
	totals := priced.Aggregate("Total by flag and status", append(priced.Same("l_returnflag", "l_linestatus"),
		of("sum_qty", model.Sum, "l_quantity", 2),
		of("sum_base_price", model.Sum, "l_extendedprice", 2),
		of("sum_disc_price", model.Sum, "disc_price", 4),
		of("sum_charge", model.Sum, "charge", 6),
		of("avg_qty", model.Average, "l_quantity", 6),
		of("avg_price", model.Average, "l_extendedprice", 6),
		of("avg_disc", model.Average, "l_discount", 6),
		design.Computed{Name: "count_order", Type: model.Type{Kind: model.UI8}, How: model.CountAll},
	)...)
	b.writeFile(totals.Sort("Sort the totals", model.Sort{}, "l_returnflag", "l_linestatus"))
}

func drawWarehouse(b *builder, in input, lines design.Stream) {
	sales := b.lookUpOrders(in, lines).
		Derive("Derive revenue", design.Derived{Name: "revenue", Type: model.NumericType(15, 4), Expression: discountedPrice})
	facts := []string{"l_orderkey", "l_partkey", "l_suppkey", "l_linenumber", "l_quantity", "l_shipdate", "o_custkey", "o_orderdate", "revenue"}
	b.writeTable(sales, model.Table{
		Name:    "fact_sales",
		Columns: columnsNamed(sales, facts...),
		Key:     lineItemKey, NotNegative: []string{"l_quantity", "revenue"},
		// A fact table usually has an index for each dimension that it is joined with.
		Indexes: []model.Index{
			{Name: "fact_sales_by_date", Columns: []string{"o_orderdate"}},
			{Name: "fact_sales_by_customer", Columns: []string{"o_custkey"}},
			{Name: "fact_sales_by_part", Columns: []string{"l_partkey"}},
		},
	})
}
