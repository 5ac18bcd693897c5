//go:build linux

package main

import (
	"fmt"
	"path/filepath"
	"runtime"
	"strings"
)

// workload is one of ssistune's, with the query that does the same in DuckDB.
type workload struct {
	name  string
	query string
	// ordered says that the rows must also come in the same order, and streams that memory must not grow with them.
	ordered, streams bool
}

var workloads = []workload{
	{name: "copy", query: "FROM lineitem", ordered: true, streams: true},
	{name: "q1", ordered: true, streams: true, query: `
		SELECT l_returnflag, l_linestatus, sum(l_quantity) sum_qty, sum(l_extendedprice) sum_base_price,
			sum(l_extendedprice * (1 - l_discount)) sum_disc_price,
			sum(l_extendedprice * (1 - l_discount) * (1 + l_tax)) sum_charge,
			six_places(avg(l_quantity)) avg_qty, six_places(avg(l_extendedprice)) avg_price,
			six_places(avg(l_discount)) avg_disc, count(*) count_order
		FROM lineitem WHERE l_shipdate <= DATE '1998-09-02' GROUP BY ALL ORDER BY 1, 2`},
	{name: "lookup", query: "SELECT lineitem.*, o_custkey, o_orderdate FROM lineitem JOIN orders ON l_orderkey = o_orderkey"},
	{name: "sort", query: "FROM lineitem ORDER BY l_shipdate, l_orderkey, l_linenumber", ordered: true},
}

const (
	lineItemColumns = `l_orderkey: 'BIGINT', l_partkey: 'INTEGER', l_suppkey: 'INTEGER', l_linenumber: 'INTEGER',
		l_quantity: 'DECIMAL(15,2)', l_extendedprice: 'DECIMAL(15,2)', l_discount: 'DECIMAL(15,2)', l_tax: 'DECIMAL(15,2)',
		l_returnflag: 'VARCHAR', l_linestatus: 'VARCHAR', l_shipdate: 'DATE', l_commitdate: 'DATE', l_receiptdate: 'DATE',
		l_shipinstruct: 'VARCHAR', l_shipmode: 'VARCHAR', l_comment: 'VARCHAR'`
	orderColumns = `o_orderkey: 'BIGINT', o_custkey: 'INTEGER', o_orderstatus: 'VARCHAR', o_totalprice: 'DECIMAL(15,2)',
		o_orderdate: 'DATE', o_orderpriority: 'VARCHAR', o_clerk: 'VARCHAR', o_shippriority: 'INTEGER', o_comment: 'VARCHAR'`
)

// script gives DuckDB the layout and the types, as the workloads have them, so that it spends nothing on detection.
func (w workload) script(data, output string) string {
	view := func(table, columns string) string {
		return fmt.Sprintf("CREATE VIEW %s AS FROM read_csv(%s, auto_detect = false, header = false, delim = '|', quote = '', escape = '', columns = {%s});\n",
			table, quote(filepath.Join(data, table+".tbl")), columns)
	}
	return fmt.Sprintf("SET threads = %d;\n", runtime.NumCPU()) +
		"CREATE MACRO six_places(x) AS CAST(trunc(x * 1e6) / 1e6 AS DECIMAL(18,6));\n" +
		view("lineitem", lineItemColumns) + view("orders", orderColumns) +
		fmt.Sprintf("COPY (%s) TO %s (HEADER);", w.query, quote(output))
}

func quote(text string) string { return "'" + strings.ReplaceAll(text, "'", "''") + "'" }
