package advisor_test

import (
	"context"
	"fmt"
	"log"

	"github.com/ssistune/ssistune/advisor"
	"github.com/ssistune/ssistune/workloads"
)

func ExampleRun() {
	r, err := advisor.Run(context.Background(), advisor.Job{
		Target:   "tpch:q1",
		Workload: workloads.Options{Scale: 0.001, To: workloads.Discard},
		Settings: []string{"DefaultBufferMaxRows=2000"},
	})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(r.Run.RowsRead, "rows in buffers of", r.Packages[0].DataFlows[0].Trees[0].RowsPerBuffer, "became", r.Run.RowsWritten)
	// Output: 6005 rows in buffers of 2000 became 4
}

func ExampleTune() {
	r, err := advisor.Tune(context.Background(), advisor.Job{Target: "sales.csv"}, advisor.Limits{})
	if err != nil {
		log.Fatal(err)
	}
	for _, advice := range r.Recommendations {
		fmt.Printf("%s: %.2f to %.2f times as fast\n", advice.Changes, advice.Low, advice.High)
	}
}
