package stats_test

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/ssistune/ssistune/advisor/internal/stats"
)

func wantNear(t *testing.T, what string, got, want, tolerance float64) {
	t.Helper()
	if !(math.Abs(got-want) <= tolerance) {
		t.Errorf("%s = %.4f, want %.4f within %v", what, got, want, tolerance)
	}
}

func TestMedian(t *testing.T) {
	wantNear(t, "of none", stats.Median(nil), 0, 0)
	wantNear(t, "of three", stats.Median([]float64{9, 1, 2}), 2, 0)
	wantNear(t, "of four", stats.Median([]float64{9, 1, 2, 3}), 2.5, 0)
}

func TestSmallSampleGivesStudentsInterval(t *testing.T) {
	// The standard error is the root of 1/2, and tables give t = 2.7764 for 4 degrees of freedom.
	low, high := stats.TrimmedMean([]float64{1, 2, 3, 4, 5}).Interval(0.95)
	wantNear(t, "low", low, 3-2.7764*math.Sqrt(0.5), 1e-4)
	wantNear(t, "high", high, 3+2.7764*math.Sqrt(0.5), 1e-4)
}

func TestOneValueHasNoFreedom(t *testing.T) {
	if got := stats.TrimmedMean([]float64{2}); got != (stats.Estimate{Mean: 2}) {
		t.Errorf("%+v", got)
	}
}

func TestEightValuesIgnoreOneAtEachEnd(t *testing.T) {
	// Winsorised, the values are 2 2 3 4 5 6 7 7, whose squared deviations sum to 30.
	got := stats.TrimmedMean([]float64{-100, 2, 3, 4, 5, 6, 7, 1000})
	wantNear(t, "mean", got.Mean, 4.5, 1e-12)
	wantNear(t, "standard error", got.StdErr, 1, 1e-12)
	wantNear(t, "freedom", got.Freedom, 5, 0)
}

func TestTrimmedMeanCovers(t *testing.T) {
	const samples = 4000
	random := rand.New(rand.NewPCG(1, 2))
	covered := 0.0
	for range samples {
		values := make([]float64, 8)
		for i := range values {
			values[i] = random.NormFloat64()
		}
		if low, high := stats.TrimmedMean(values).Interval(0.95); low < 0 && 0 < high {
			covered++
		}
	}
	wantNear(t, "coverage", covered/samples, 0.95, 0.015)
}

func TestPoolDistrustsLuckAndKeepsUnrest(t *testing.T) {
	means := []stats.Estimate{{StdErr: 0.001, Freedom: 2}, {StdErr: 1, Freedom: 2}, {Mean: 5}}
	for range 8 {
		means = append(means, stats.Estimate{StdErr: 0.1, Freedom: 2})
	}
	pooled := stats.Pool(means)
	wantNear(t, "the lucky error", pooled[0].StdErr, 0.12, 0.01)
	wantNear(t, "the restless error", pooled[1].StdErr, 1, 0)
	wantNear(t, "freedom", pooled[0].Freedom, 8, 1e-9)
	if pooled[2] != means[2] {
		t.Errorf("a single run became %+v", pooled[2])
	}
}

// observe makes runs with 2% noise, each of which has each effect by the toss of a coin.
func observe(runs int, effects ...float64) []stats.Observation {
	random := rand.New(rand.NewPCG(3, 4))
	observations := make([]stats.Observation, runs)
	for i := range observations {
		o := stats.Observation{Run: i + 1, LogTime: 5 + 0.02*random.NormFloat64()}
		for j, effect := range effects {
			if random.IntN(2) == 0 {
				o.Effects, o.LogTime = append(o.Effects, j), o.LogTime+effect
			}
		}
		observations[i] = o
	}
	return observations
}

func TestFitSeesThroughDriftAndStalls(t *testing.T) {
	observations := observe(40, -4, -0.1, 0)
	for i := range observations {
		observations[i].LogTime += 0.01 * float64(i)
	}
	observations[7].LogTime += 0.8
	observations[22].LogTime += 0.5
	for _, spread := range []float64{0.04, 3} {
		m := stats.Fit(observations, 3, spread)
		wantNear(t, "the large saving", m.Saving(0, stats.None).Mean, 4, 0.02)
		wantNear(t, "the small saving", m.Saving(1, stats.None).Mean, 0.1, 0.02)
		wantNear(t, "the loss from giving it up", m.Saving(2, 1).Mean, -0.1, 0.03)
		wantNear(t, "noise", m.Noise(), 0.025, 0.01)
	}
}

func TestFitAdmitsWhatItCannotKnow(t *testing.T) {
	always := []stats.Observation{{Run: 1}, {Run: 2, Effects: []int{0, 1}, LogTime: -1}, {Run: 3}, {Run: 4, Effects: []int{0, 1}, LogTime: -1}}
	for runs := range len(always) + 1 {
		if saving := stats.Fit(always[:runs], 2, 3).Saving(0, stats.None); !(saving.StdErr > 1 && saving.Freedom > 0) {
			t.Errorf("after %d runs that never part two effects: %+v", runs, saving)
		}
	}
}
