package reports_test

import (
	"log"
	"os"

	"github.com/ssistune/ssistune/advisor/result"
	"github.com/ssistune/ssistune/reports"
)

func ExampleWrite() {
	r := &result.Result{
		Command: "tune",
		Target:  "sales.csv",
		Status:  result.Succeeded,
		Recommendations: []result.Recommendation{{
			Changes:         result.Changes{"FastLoad": result.Bool(true)},
			Steps:           []result.Step{{Setting: "FastLoad=true", Action: "Choose the fast load access mode."}},
			Gain:            result.Gain{Speedup: 4, Low: 3.7, High: 4.3},
			BaselineSeconds: 48,
			Seconds:         12,
			Evidence:        result.EngineEvidence,
			Confirm:         "Time both packages with dtexec.",
		}},
	}
	if err := reports.Write(os.Stdout, r, reports.Text); err != nil {
		log.Fatal(err)
	}
	// Output:
	// ssistune tune sales.csv
	//
	// Verdict      One change made the load 4.00x as fast.
	//
	// Change       1. FastLoad=true: Choose the fast load access mode.
	// Gain         4.00x as fast (95% interval: 3.70x to 4.30x), from 48.0 s to 12.0 s on fresh runs.
	// Evidence     Measured on the built-in engine, so it may not carry over to SSIS. Time both packages
	//              with dtexec.
}
