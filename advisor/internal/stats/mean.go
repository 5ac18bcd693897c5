package stats

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/stat"
)

// trimOneIn lets eight pairs survive a stall on either side. Smaller samples cannot spare the freedom.
const trimOneIn = 8

// Trimmed returns how many of n values TrimmedMean leaves out at each end.
func Trimmed(n int) int { return n / trimOneIn }

// TrimmedMean estimates the centre of one or more independent values. The standard error is Tukey and
// McLaughlin's, which for a sample too small to trim is Student's.
func TrimmedMean(values []float64) Estimate {
	n, cut := len(values), Trimmed(len(values))
	sorted := slices.Sorted(slices.Values(values))
	kept := sorted[cut : n-cut]
	estimate := Estimate{Mean: stat.Mean(kept, nil), Freedom: float64(len(kept) - 1)}
	if estimate.Freedom == 0 {
		return estimate
	}
	for i := range cut {
		sorted[i], sorted[n-1-i] = kept[0], kept[len(kept)-1]
	}
	squares := stat.Variance(sorted, nil) * float64(n-1)
	estimate.StdErr = math.Sqrt(squares / (float64(len(kept)) * estimate.Freedom))
	return estimate
}
