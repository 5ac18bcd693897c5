package dataflow_test

import (
	"cmp"
	"fmt"
	"slices"
	"sync/atomic"
	"testing"
	"testing/synctest"

	"github.com/ssistune/ssistune/engine/internal/dataflow"
	"github.com/ssistune/ssistune/internal/vector"
)

func TestAProducerWaitsWhenFiveBuffersAreInFlight(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var sent atomic.Int64
		gate := make(chan struct{})
		g := newGraph(10)
		g.add("Source", producer(func(t *dataflow.Thread) (err error) {
			for ; err == nil && sent.Load() < 20; sent.Add(1) {
				err = send(t, dataflow.Step{}, sent.Load())
			}
			return err
		}), "", async)
		g.add("Slow", worker(func(t *dataflow.Thread, b *dataflow.Batch) error {
			if values(b)[0] == 2 {
				return await(t, gate)
			}
			return nil
		}), "Source.0")

		outcome := g.start(t.Context())
		if got := sent.Load(); got != 2+5 {
			t.Errorf("%d buffers were sent while the third was held up, want 7", got)
		}
		close(gate)
		if err := <-outcome; err != nil || g.statsOf("Slow").RowsIn != 20 {
			t.Errorf("%d rows arrived, with error %v; want 20", g.statsOf("Slow").RowsIn, err)
		}
	})
}

func TestAsManyAsEngineThreadsWorkAtOnce(t *testing.T) {
	for _, threads := range []int{1, 3, 7} {
		synctest.Test(t, func(t *testing.T) {
			var working, most atomic.Int64
			gate := make(chan struct{})
			g := newGraph(threads)
			for i := range 8 {
				name := fmt.Sprint("Source", i)
				g.add(name, counting(3, 1), "", async)
				g.add(fmt.Sprint("Busy", i), worker(func(*dataflow.Thread, *dataflow.Batch) error {
					working.Add(1)
					<-gate // without giving up its thread
					working.Add(-1)
					return nil
				}), name+".0")
			}
			outcome := g.start(t.Context())
			for range 8 * 3 {
				most.Store(max(most.Load(), working.Load()))
				gate <- struct{}{}
				synctest.Wait()
			}
			if err := <-outcome; err != nil || most.Load() != int64(threads) {
				t.Errorf("up to %d worked at once, with error %v; want %d", most.Load(), err, threads)
			}
		})
	}
}

func TestManyTreesNeedOnlyOneThread(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		g, end, last := newGraph(1), &collector{}, "Source"
		g.add(last, counting(40, 1), "", async)
		for i := range 12 {
			name := fmt.Sprint("Stage", i)
			if i%3 == 1 {
				g.add(name, &dam{}, last+".0", async)
			} else {
				g.add(name, relay{}, last+".0", async)
			}
			last = name
		}
		g.add("End", end, last+".0")
		g.mustRun(t)
		end.check(t, upTo(40), 1)
	})
}

func TestRowsKeepTheirOrderWhenLaterBuffersAreFaster(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var done [5]chan struct{}
		for i := range done {
			done[i] = make(chan struct{})
		}
		g, end := newGraph(2), &collector{}
		g.add("Source", counting(5, 1), "", async)
		g.add("Reverse", worker(func(t *dataflow.Thread, b *dataflow.Batch) error {
			n := values(b)[0]
			defer close(done[n])
			if n == 4 {
				return nil
			}
			return await(t, done[n+1])
		}), "Source.0", syncWith[0])
		g.add("End", end, "Reverse.0")
		g.mustRun(t)
		end.check(t, upTo(5), 1)
	})
}

// oddsAndEvens sends odd values to its first output, and even ones to its second.
var oddsAndEvens = worker(func(_ *dataflow.Thread, b *dataflow.Batch) error {
	b.Out[0], b.Out[1] = vector.Rows{}, vector.Rows{}
	for i, value := range values(b) {
		b.Out[1-value%2] = append(b.Out[1-value%2], b.Rows[i])
	}
	return nil
})

func TestEachSynchronousOutputFollowsItsOwnInput(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		g, odds, evens := newGraph(3), &collector{}, &collector{}
		g.add("Source", counting(7, 3), "", async)
		g.add("Split", oddsAndEvens, "Source.0", syncWith[0], syncWith[0])
		g.add("Both", worker(nil), "Split.0 Split.1", syncWith[0], syncWith[1])
		g.add("Odds", odds, "Both.0")
		g.add("Evens", evens, "Both.1")
		g.mustRun(t)
		odds.check(t, []int64{1, 3, 5}, 1)
		evens.check(t, []int64{0, 2, 4, 6}, 1)
	})
}

func TestAnOutputEndsOnlyAfterAllInputsHave(t *testing.T) {
	for _, threads := range []int{1, 10} {
		synctest.Test(t, func(t *testing.T) {
			gate := make(chan struct{})
			g, end := newGraph(threads), &collector{}
			g.add("Early", counting(30, 2), "", async)
			g.add("Late", producer(func(t *dataflow.Thread) error {
				return cmp.Or(await(t, gate), send(t, dataflow.Step{}, 30))
			}), "", async)
			g.add("Split", oddsAndEvens, "Early.0", syncWith[0], syncWith[0])
			g.add("Union", relay{}, "Split.0 Split.1 Late.0", async)
			g.add("End", end, "Union.0")

			outcome := g.start(t.Context())
			if len(end.got) != 30 || end.finished != 0 {
				t.Errorf("with one input open, %d rows and %d ends arrived; want 30 and 0", len(end.got), end.finished)
			}
			close(gate)
			if err := <-outcome; err != nil {
				t.Fatal(err)
			}
			slices.Sort(end.got)
			end.check(t, upTo(31), 1)
		})
	}
}

func TestAnInputWithoutRowsStillEnds(t *testing.T) {
	g, end := newGraph(1), &collector{}
	g.add("Source", producer(func(t *dataflow.Thread) error { return send(t, dataflow.Step{}) }), "", async)
	g.add("Idle", worker(func(*dataflow.Thread, *dataflow.Batch) error { return errBroken }), "Source.0", syncWith[0])
	g.add("End", end, "Idle.0")
	g.mustRun(t)
	end.check(t, nil, 1)
}

func TestAComponentMustFitItsPlace(t *testing.T) {
	for want, component := range map[string]dataflow.Component{"Source: it needs an input": relay{}, "End: it takes no input": counting(1, 1)} {
		g := newGraph(1)
		g.add("Source", component, "", async)
		g.add("End", component, "Source.0")
		checkError(t, g.run(t.Context()), want)
	}
}
