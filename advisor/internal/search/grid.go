package search

import (
	"fmt"
	"slices"

	"github.com/ssistune/ssistune/advisor/internal/stats"
	"github.com/ssistune/ssistune/advisor/result"
	"github.com/ssistune/ssistune/internal/usage"
)

// MaxGrid is the most settings that a sweep takes. Beyond it the correction for so many comparisons
// hides all but huge gains, and a tune finds those in far fewer runs.
const MaxGrid = 256

// grid holds a cell for each combination of levels, the last factor varying fastest.
type grid []*comparison

func newGrid(factors []*Factor) (grid, error) {
	if len(factors) == 0 {
		return nil, nil
	}
	size := 1.0
	for _, f := range factors {
		size *= float64(len(f.Levels))
	}
	if size > MaxGrid {
		return nil, usage.Mark(fmt.Errorf("the grid has %.0f settings and a sweep takes at most %d: name fewer values, or let tune search", size, MaxGrid))
	}
	g := grid{{}}
	for _, f := range factors {
		var finer grid
		for _, cell := range g {
			for _, level := range f.Levels {
				finer = append(finer, &comparison{setting: cell.setting.with(&option{Level: level, factor: f})})
			}
		}
		g = finer
	}
	return g, nil
}

// open returns the cells worth another run: not those that failed, wrote other rows or never finished.
func (g grid) open() grid {
	return slices.DeleteFunc(slices.Clone(g), func(cell *comparison) bool {
		return len(cell.runs) > 0 && (cell.runs[0].CutOff || cell.runs[len(cell.runs)-1].faulty())
	})
}

// conclusions returns one for each cell. Their intervals hold all together.
func (g grid) conclusions() []conclusion {
	conclusions := make([]conclusion, len(g))
	savings := make([]stats.Estimate, len(g))
	for i, cell := range g {
		if obstacle, found := cell.obstacle(); found {
			conclusions[i] = obstacle
		} else if cell.pairs() == 0 {
			conclusions[i] = undecided("no baseline run beside it")
		} else {
			savings[i] = cell.saving()
		}
	}
	for i, saving := range stats.Pool(savings) {
		switch {
		case conclusions[i].verdict != "":
		case saving.Freedom == 0:
			conclusions[i] = undecided("one run gives no interval")
			conclusions[i].Speedup = g[i].references[0].Seconds / g[i].runs[0].Seconds
		default:
			conclusions[i] = conclude(saving, len(g))
		}
	}
	return conclusions
}

// best returns the fastest cell of those that are faster than the baseline, or nil.
func (g grid) best() *comparison {
	var best *comparison
	var speedup float64
	for i, c := range g.conclusions() {
		if c.verdict == result.Faster && c.Speedup > speedup {
			best, speedup = g[i], c.Speedup
		}
	}
	return best
}

// addTo reports the cells that have been run, in the order of the grid.
func (g grid) addTo(f *Findings, job Job, kept setting) {
	for i, c := range g.conclusions() {
		cell := g[i]
		if len(cell.runs) == 0 {
			continue
		}
		e := job.experiment(result.Sweep, result.EndToEnd, cell.setting)
		e.Hypothesis = cell.setting.String() + " may be faster than the baseline."
		e.Samples, e.Kept = cell.samples(), slices.Equal(cell.setting, kept)
		c.writeTo(&e)
		f.Experiments = append(f.Experiments, e)
	}
}
