package tpch

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/ssistune/ssistune/internal/textual"
	"github.com/ssistune/ssistune/internal/vector"
)

// columnsAt generates all tables, checks every value against its type, and returns them by column.
func columnsAt(t *testing.T, scale sizes) map[string][]string {
	columns := map[string][]string{}
	for _, table := range Tables {
		vectors := make([]*vector.Vector, len(table.Columns))
		for i, column := range table.Columns {
			vectors[i] = vector.New(column.Type)
		}
		for row := range strings.Lines(string(textOf(t, table, scale))) {
			values := strings.Split(row, "|")
			if len(values) != len(table.Columns)+1 || values[len(table.Columns)] != "\n" {
				t.Fatalf("%s has the row %q", table.Name, row)
			}
			for i, column := range table.Columns {
				vectors[i].Reset(1)
				if err := textual.Parse(vectors[i], 0, []byte(values[i]), textual.Style{}); err != nil || values[i] == "" {
					t.Fatalf("%s has %q: %v", column.Name, values[i], err)
				}
				columns[column.Name] = append(columns[column.Name], values[i])
			}
		}
	}
	return columns
}

func TestKeysAreDenseAndForeignKeysValid(t *testing.T) {
	for _, scale := range []sizes{minScale, 0.01} {
		columns, suppliers := columnsAt(t, scale), int(scale/minScale+0.5)
		for key, want := range map[string]struct{ first, rows int }{
			"s_suppkey": {1, suppliers}, "c_custkey": {1, 15 * suppliers}, "p_partkey": {1, 20 * suppliers}, "n_nationkey": {0, 25}, "r_regionkey": {0, 5},
		} {
			var keys []string
			for i := range want.rows {
				keys = append(keys, fmt.Sprint(want.first+i))
			}
			if !slices.Equal(columns[key], keys) {
				t.Errorf("at %v, %s is not %d keys from %d", scale, key, want.rows, want.first)
			}
		}
		for _, prefix := range []string{"l_", "ps_"} {
			for i, part := range columns[prefix+"partkey"] {
				columns[prefix+"pair"] = append(columns[prefix+"pair"], part+" "+columns[prefix+"suppkey"][i])
			}
		}
		if got := len(columns["ps_pair"]); got != 80*suppliers {
			t.Errorf("at %v, partsupp has %d rows, want four for each part", scale, got)
		}
		for foreign, primary := range map[string]string{
			"l_orderkey": "o_orderkey", "l_pair": "ps_pair", "o_custkey": "c_custkey", "ps_partkey": "p_partkey", "ps_suppkey": "s_suppkey",
			"c_nationkey": "n_nationkey", "s_nationkey": "n_nationkey", "n_regionkey": "r_regionkey",
		} {
			keys := slices.Sorted(slices.Values(columns[primary]))
			for _, key := range columns[foreign] {
				if _, found := slices.BinarySearch(keys, key); !found {
					t.Fatalf("at %v, %s %s is no %s", scale, foreign, key, primary)
				}
			}
		}
	}
}
