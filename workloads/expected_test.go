package workloads_test

import (
	"cmp"
	"fmt"
	"maps"
	"math/big"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/ssistune/ssistune/workloads"
)

const tinyScale = 0.0002

var lineItemNames = strings.Fields(`l_orderkey l_partkey l_suppkey l_linenumber l_quantity l_extendedprice l_discount l_tax
	l_returnflag l_linestatus l_shipdate l_commitdate l_receiptdate l_shipinstruct l_shipmode l_comment`)

// The places of some columns in a line item.
const (
	orderKey   = 0
	lineNumber = 3
	quantity   = 4
	price      = 5
	discount   = 6
	tax        = 7
	returnFlag = 8
	lineStatus = 9
	shipDate   = 10
)

// expected works out in plain Go what the workloads should write, header first.
type expected struct {
	dir   string
	lines [][]string
	// orders holds the customer and the date of each.
	orders map[string][]string
}

func generateTiny(t *testing.T) expected {
	e := expected{dir: t.TempDir(), orders: map[string][]string{}}
	_, err := workloads.Generate(t.Context(), e.dir, tinyScale, "lineitem", "orders")
	must(t, err)
	for _, line := range readCSV(t, filepath.Join(e.dir, "lineitem.tbl"), '|') {
		line[quantity] += ".00"
		e.lines = append(e.lines, line[:len(lineItemNames)])
	}
	for _, order := range readCSV(t, filepath.Join(e.dir, "orders.tbl"), '|') {
		e.orders[order[0]] = []string{order[1], order[4]}
	}
	return e
}

func (e expected) first(rows int) expected {
	e.lines = e.lines[:rows]
	return e
}

func (e expected) copied() [][]string { return append([][]string{lineItemNames}, e.lines...) }

func (e expected) sorted() [][]string {
	number := func(text string) int { n, _ := strconv.Atoi(text); return n }
	rows := e.copied()
	slices.SortFunc(rows[1:], func(a, b []string) int {
		return cmp.Or(cmp.Compare(a[shipDate], b[shipDate]), number(a[orderKey])-number(b[orderKey]), number(a[lineNumber])-number(b[lineNumber]))
	})
	return rows
}

func (e expected) lookedUp() [][]string {
	rows := [][]string{slices.Concat(lineItemNames, []string{"o_custkey", "o_orderdate"})}
	for _, line := range e.lines {
		rows = append(rows, slices.Concat(line, e.orders[line[orderKey]]))
	}
	return rows
}

func (e expected) facts() [][]string {
	rows := [][]string{strings.Fields("l_orderkey l_partkey l_suppkey l_linenumber l_quantity l_shipdate o_custkey o_orderdate revenue")}
	for _, line := range e.lines {
		rows = append(rows, slices.Concat(line[:quantity+1], []string{line[shipDate]}, e.orders[line[orderKey]], []string{spell(revenue(line), 4)}))
	}
	return rows
}

func (e expected) q1() [][]string {
	groups := map[string][][]string{}
	for _, line := range e.lines {
		if key := line[returnFlag] + line[lineStatus]; line[shipDate] <= "1998-09-02" {
			groups[key] = append(groups[key], line)
		}
	}
	rows := [][]string{strings.Fields("l_returnflag l_linestatus sum_qty sum_base_price sum_disc_price sum_charge avg_qty avg_price avg_disc count_order")}
	for _, key := range slices.Sorted(maps.Keys(groups)) {
		var quantities, prices, revenues, charges, discounts, count int64
		for _, line := range groups[key] {
			quantities, prices, discounts = quantities+cents(line[quantity]), prices+cents(line[price]), discounts+cents(line[discount])
			revenues, charges, count = revenues+revenue(line), charges+revenue(line)*(100+cents(line[tax])), count+1
		}
		average := func(cents int64) string { return spell(cents*10_000/count, 6) }
		rows = append(rows, []string{
			key[:1], key[1:], spell(quantities, 2), spell(prices, 2), spell(revenues, 4), spell(charges, 6),
			average(quantities), average(prices), average(discounts), fmt.Sprint(count),
		})
	}
	return rows
}

func cents(text string) int64 {
	n, _ := strconv.ParseInt(strings.Replace(text, ".", "", 1), 10, 64)
	return n
}

// revenue is in ten-thousandths.
func revenue(line []string) int64 { return cents(line[price]) * (100 - cents(line[discount])) }

func spell(n int64, decimals int) string {
	return rounded(fmt.Sprintf("%de-%d", n, decimals), decimals)
}

func rounded(number string, decimals int) string {
	r, _ := new(big.Rat).SetString(number)
	return r.FloatString(decimals)
}

func (e expected) extracted() [][]string {
	const partKey, price, instructions, mode = 1, 5, 13, 14
	rows := [][]string{strings.Fields("l_orderkey l_partkey l_linenumber l_quantity l_extendedprice l_shipdate ship_mode ship_instructions")}
	for _, l := range e.lines {
		rows = append(rows, []string{l[orderKey], l[partKey], l[lineNumber], l[quantity], l[price], l[shipDate], l[mode], l[instructions]})
	}
	return rows
}
