package advisor

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/ssistune/ssistune/advisor/internal/runner"
	"github.com/ssistune/ssistune/advisor/internal/search"
	"github.com/ssistune/ssistune/internal/monitor"
)

// room has no bound where the system does not say how much memory is available.
func (w *work) room() runner.Room {
	available, known := monitor.AvailableBytes()
	if !known {
		available = math.MaxInt64
	}
	return runner.Room{Package: w.pkg, Rows: w.rows(), AvailableBytes: available}
}

// keepWhatFits drops the levels of a tune that cannot fit in memory, with a note for each.
func (w *work) keepWhatFits(ctx context.Context, room runner.Room, factors []search.Factor) (err error) {
	for i := range factors {
		factors[i].Levels = slices.DeleteFunc(factors[i].Levels, func(level search.Level) bool {
			var refusal string
			if err == nil && factors[i].NotApplicable == "" {
				refusal, err = room.Refusal(ctx, level.Changes)
			}
			if refusal != "" {
				w.note(fmt.Sprintf("%s was not tried: %s.", level.Changes, refusal))
			}
			return refusal != ""
		})
	}
	return err
}

// withinRoom fails the cells of a sweep that cannot fit in memory, without running them.
type withinRoom struct {
	search.Runner
	room runner.Room
}

func (w withinRoom) Run(ctx context.Context, trial search.Trial) (search.Outcome, error) {
	switch refusal, err := w.room.Refusal(ctx, trial.Changes); {
	case err != nil:
		return search.Outcome{}, err
	case refusal != "":
		return search.Outcome{}, errors.New("not tried: " + refusal)
	default:
		return w.Runner.Run(ctx, trial)
	}
}
