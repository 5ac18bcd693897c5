package engine_test

import (
	"fmt"
	"math/rand/v2"
	"testing"

	"github.com/ssistune/ssistune/internal/model"
	"github.com/ssistune/ssistune/internal/plan"
)

// tuning holds everything that may change how fast a flow is, and must not change what it writes.
type tuning struct {
	model.Settings
	FastParse, FastLoad, Narrowed bool
	CommitSize, Streams           int
	Cache                         model.CacheMode
	CacheBytes                    int64
}

func oneOf[T any](rng *rand.Rand, choices ...T) T { return choices[rng.IntN(len(choices))] }

func coin(rng *rand.Rand) bool { return rng.IntN(2) == 0 }

func randomTuning(rng *rand.Rand, maxRows int) tuning {
	return tuning{
		Settings: model.Settings{
			DefaultBufferMaxRows: maxRows, DefaultBufferSize: oneOf(rng, 1<<20, 10<<20), AutoAdjustBufferSize: coin(rng),
			EngineThreads: oneOf(rng, 1, 2, 3, 10), RunInOptimizedMode: coin(rng),
		},
		FastParse: coin(rng), FastLoad: rng.IntN(6) > 0, Narrowed: coin(rng),
		CommitSize: oneOf(rng, 0, 2, 17, model.CommitAtEnd),
		Cache:      oneOf(rng, model.FullCache, model.PartialCache, model.NoCache), CacheBytes: oneOf[int64](rng, 1, 700, 1<<20),
		Streams: oneOf(rng, 1, 2, 3, 7),
	}
}

func TestNoSettingChangesTheRowsThatAFlowWrites(t *testing.T) {
	seeds := uint64(40)
	if testing.Short() {
		seeds = 12
	}
	for seed := range seeds {
		rng := rand.New(rand.NewPCG(seed, 0))
		for _, maxRows := range []int{1, oneOf(rng, 2, 3), oneOf(rng, 7, 32), 10_000} {
			tuning := randomTuning(rng, maxRows)
			t.Run(fmt.Sprintf("seed %d with %d rows", seed, maxRows), func(t *testing.T) {
				t.Parallel()
				t.Logf("%+v", tuning)
				s := newScenario(t, seed, tuning)
				planned, err := plan.New(s.flow.Task.DataFlow)
				if err != nil {
					t.Fatal(err)
				}
				if maxRows <= 3 {
					same(t, "rows in a buffer of the source", planned.Trees[0].RowsPerBuffer, maxRows)
				}
				s.run()
				for _, check := range s.checks {
					check()
				}
			})
		}
	}
}
