package workloads_test

import (
	"context"
	"fmt"
	"os"
	"path/filepath"

	"github.com/ssistune/ssistune/engine"
	"github.com/ssistune/ssistune/workloads"
)

func ExampleOpen() {
	ctx := context.Background()
	w, err := workloads.Open(ctx, "tpch:q1", workloads.Options{Scale: 0.01, To: workloads.Discard})
	if err != nil {
		panic(err)
	}
	defer w.Close()
	execution, err := engine.Run(ctx, w.Package)
	if err != nil {
		panic(err)
	}
	fmt.Println(execution.Counters.RowsRead, "rows read")
	// Output: 60175 rows read
}

func ExampleOpen_flatFile() {
	w, err := workloads.Open(context.Background(), "testdata/orders.csv", workloads.Options{})
	if err != nil {
		panic(err)
	}
	defer w.Close()
	layout := w.Layout
	fmt.Printf("%q, %d lines skipped, decimal %s, %s\n", layout.Delimiter, layout.SkipLines, layout.Decimal, layout.DateOrder)
	for _, column := range layout.Columns {
		fmt.Printf("%s %s %q\n", column.Name, column.Type, column.Remark)
	}
	// Output:
	// ";", 2 lines skipped, decimal comma, dmy
	// order DT_I2 ""
	// day DT_DBDATE ""
	// zip DT_STR(5,1252) "line 4 has \"01067\""
	// price DT_NUMERIC(6,2) ""
}

func ExampleGenerate() {
	dir, err := os.MkdirTemp("", "tpch")
	if err != nil {
		panic(err)
	}
	defer os.RemoveAll(dir)
	paths, err := workloads.Generate(context.Background(), dir, 0.01, "nation", "Region", "nation")
	if err != nil {
		panic(err)
	}
	for _, path := range paths {
		fmt.Println(filepath.Base(path))
	}
	// Output:
	// nation.tbl
	// region.tbl
}
