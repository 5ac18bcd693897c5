package search_test

import (
	"context"
	"fmt"
	"maps"
	"math"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"github.com/ssistune/ssistune/advisor/internal/search"
	"github.com/ssistune/ssistune/advisor/result"
)

const (
	// The machine's speed wanders by twice the noise, and takes some twenty runs to forget where it was.
	driftSize   = 2
	driftMemory = 0.95
	// One run in twenty stalls, and takes 1.3 to 2.5 times as long.
	stallChance = 0.05
	stallLeast  = 1.3
	stallMost   = 2.5

	rowsWritten = 1000
)

// flow is the true time of each stage. Stages overlap, so a run takes as long as its slowest.
type flow struct{ source, transformation, destination float64 }

func (f flow) through(stage result.Stage) float64 {
	switch stage {
	case result.Source:
		return f.source
	case result.Transformation:
		return max(f.source, f.transformation)
	default:
		return max(f.source, f.transformation, f.destination)
	}
}

// machine is a simulated runner with its own clock.
type machine struct {
	factors []search.Factor
	flow    func(result.Changes) flow
	// noise is the standard deviation of a run's log time. At zero there is no drift or stall either.
	noise         float64
	setUp, digest float64
	// tamper, if set, can change or fail a run before it is cut off.
	tamper func(search.Trial, *search.Outcome) error

	seed    uint64
	random  *rand.Rand
	drift   float64
	seconds float64
	trials  []search.Trial
}

func newMachine(seed uint64, noise float64) *machine {
	m := &machine{noise: noise, seed: seed, random: rand.New(rand.NewPCG(seed, 99)), setUp: 0.05, digest: 0.15}
	m.drift = driftSize * noise * m.random.NormFloat64()
	return m
}

func (m *machine) job() search.Job {
	return search.Job{
		Runner: m, Factors: m.factors, Evidence: result.EngineEvidence, Seed: m.seed,
		Now: func() time.Time { return time.Unix(0, int64(m.seconds*1e9)) },
	}
}

func (m *machine) Run(ctx context.Context, trial search.Trial) (search.Outcome, error) {
	if err := ctx.Err(); err != nil {
		return search.Outcome{}, err
	}
	m.trials = append(m.trials, trial)
	m.seconds += m.setUp
	f := m.flow(trial.Changes)
	outcome := search.Outcome{Run: result.Run{
		Status: result.Succeeded, RowsWritten: rowsWritten, Seconds: f.through(trial.Through) * m.luck(),
		Components: []result.ComponentRun{busy("Read", result.Source, f.source), busy("Write", result.Destination, f.destination)},
	}}
	if f.transformation > 0 {
		outcome.Run.Components = append(outcome.Run.Components, busy("Look up", result.Transformation, f.transformation))
	}
	if trial.Digest {
		outcome.Digest = &search.Digest{Columns: map[string]uint64{"id": 1, "amount": 2, "loaded": 3}}
	}
	if m.tamper != nil {
		if err := m.tamper(trial, &outcome); err != nil {
			return search.Outcome{}, err
		}
	}
	if limit := trial.Limit.Seconds(); limit > 0 && outcome.Run.Seconds > limit {
		m.seconds += limit
		return search.Outcome{Run: result.Run{Seconds: limit}, CutOff: true}, nil
	}
	m.seconds += outcome.Run.Seconds
	if d := outcome.Digest; d != nil {
		m.seconds += m.digest
		for name, sum := range d.Columns {
			if !slices.Contains(trial.Ignore, name) {
				d.Rows += sum
			}
		}
	}
	return outcome, nil
}

func (m *machine) luck() float64 {
	m.drift = driftMemory*m.drift + math.Sqrt(1-driftMemory*driftMemory)*driftSize*m.noise*m.random.NormFloat64()
	luck := math.Exp(m.drift + m.noise*m.random.NormFloat64())
	if m.noise > 0 && m.random.Float64() < stallChance {
		luck *= stallLeast + (stallMost-stallLeast)*m.random.Float64()
	}
	return luck
}

func busy(name string, stage result.Stage, seconds float64) result.ComponentRun {
	return result.ComponentRun{Component: result.Component{Name: name, Stage: stage}, BusySeconds: seconds}
}

// speedup is the true gain of some changes.
func (m *machine) speedup(changes result.Changes) float64 {
	return m.flow(nil).through(result.Destination) / m.flow(changes).through(result.Destination)
}

// tried counts the runs that gave a knob the value.
func (m *machine) tried(knob string, value int) int {
	n := 0
	for _, trial := range m.trials {
		if valueOf(trial.Changes, knob) == value {
			n++
		}
	}
	return n
}

func (m *machine) tune(t *testing.T, limits search.Limits) search.Findings {
	t.Helper()
	f, err := search.Tune(t.Context(), m.job(), limits)
	if err != nil {
		t.Fatalf("seed %d: %v", m.seed, err)
	}
	return f
}

func (m *machine) sweep(t *testing.T, runs int) search.Findings {
	t.Helper()
	f, err := search.Sweep(t.Context(), m.job(), runs, nil)
	if err != nil {
		t.Fatalf("seed %d: %v", m.seed, err)
	}
	return f
}

// knob returns a factor with the values 0, which is the package's own, to values-1.
func knob(name string, values int, stages ...result.Stage) search.Factor {
	f := search.Factor{Name: name, Baseline: "0", Stages: stages, Levels: []search.Level{{Label: "0"}}}
	for v := 1; v < values; v++ {
		f.Levels = append(f.Levels, search.Level{Label: fmt.Sprint(v), Changes: set(name, v), Claim: "It may help", Stake: 1.5})
	}
	return f
}

func set(knob string, value int) result.Changes {
	return result.Changes{knob: result.Number(int64(value))}
}

func valueOf(changes result.Changes, knob string) int {
	value, ok := changes[knob]
	if !ok {
		return 0
	}
	n, _ := value.Number()
	return int(n)
}

// speedups gives the gain of each value of each knob.
type speedups map[string][]float64

func (s speedups) of(changes result.Changes) float64 {
	speedup := 1.0
	// In a fixed order, since even the rounding of this product can send a search another way.
	for _, name := range slices.Sorted(maps.Keys(changes)) {
		if values, ok := s[name]; ok {
			speedup *= values[valueOf(changes, name)]
		}
	}
	return speedup
}

// with gives the machine a load of one second, on which the knobs' gains multiply.
func (m *machine) with(gains speedups) *machine {
	for _, name := range slices.Sorted(maps.Keys(gains)) {
		m.factors = append(m.factors, knob(name, len(gains[name])))
	}
	m.flow = func(changes result.Changes) flow {
		seconds := 1 / gains.of(changes)
		return flow{0.2 * seconds, 0.3 * seconds, seconds}
	}
	return m
}

// warehouse gives the machine a load like the built-in one: 0.6 s, limited by its destination, with nine
// factors, three long shots, and a pipeline whose knobs show only once the destination is discarded.
func (m *machine) warehouse() *machine {
	up := []result.Stage{result.Source, result.Transformation}
	m.factors = []search.Factor{
		knob("Buffer", 6, up...), knob("Threads", 4, up...), knob("Optimized", 2, up...),
		knob("Parse", 2, result.Source), knob("Columns", 2, result.Source), knob("Cache", 3, result.Transformation),
		knob("Commit", 4, result.Destination), knob("Indexes", 2, result.Destination), knob("RowByRow", 2, result.Destination),
	}
	for _, longShot := range []*search.Level{&m.factors[5].Levels[1], &m.factors[5].Levels[2], &m.factors[8].Levels[1]} {
		longShot.Stake = 0.1
	}
	read := speedups{"Columns": {1, 1.5}, "Buffer": {1, 0.8, 1, 1.1, 1, 0.9}}
	lookUp := speedups{"Cache": {1, 0.15, 0.05}, "Threads": {1, 0.7, 1, 1}}
	write := speedups{"Commit": {1, 0.6, 0.9, 1}, "Indexes": {1, 1.6}, "RowByRow": {1, 0.02}}
	m.flow = func(c result.Changes) flow { return flow{0.2 / read.of(c), 0.1 / lookUp.of(c), 0.6 / write.of(c)} }
	return m
}
