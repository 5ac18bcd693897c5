package engine_test

import (
	"context"
	"fmt"
	"log"

	"github.com/ssistune/ssistune/engine"
	"github.com/ssistune/ssistune/workloads"
)

func ExampleRun() {
	ctx := context.Background()
	workload, err := workloads.Open(ctx, "tpch:q1", workloads.Options{Scale: 0.01, Rows: 1000, To: workloads.Discard})
	if err != nil {
		log.Fatal(err)
	}
	defer workload.Close()

	execution, err := engine.Run(ctx, workload.Package)
	if err != nil {
		fmt.Println(err)
		return
	}
	fmt.Printf("%d rows read, %d written\n", execution.Counters.RowsRead, execution.Counters.RowsWritten)
	for _, c := range execution.Components[1:] {
		fmt.Printf("%s took %d\n", c.Name, c.RowsIn)
	}
	// Output:
	// 1000 rows read, 4 written
	// Keep shipped lines took 1000
	// Derive prices took 988
	// Total by flag and status took 988
	// Sort the totals took 4
	// Discard took 4
}
