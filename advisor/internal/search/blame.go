package search

import (
	"context"
	"slices"

	"github.com/ssistune/ssistune/advisor/result"
)

// poorFactor is how much slower than the base an option must be, alone, to be kept out of further runs.
const poorFactor = 1.5

// blame finds which of a run's changes made it fail, write other rows or be cut off, and puts it out.
func (s *study) blame(ctx context.Context, changes setting, bad measurement) error {
	if len(changes) == 0 {
		_, err := s.control(ctx)
		return err
	}
	digest := bad.fault.verdict == result.Rejected
	suspects, bad, err := s.narrow(ctx, changes, bad, digest)
	if err != nil {
		return err
	}
	last := suspects[len(suspects)-1]
	alone, err := s.try(ctx, setting{last}, digest)
	switch {
	case err != nil:
		return err
	case !alone.clean() || bad.CutOff && alone.Seconds > poorFactor*s.seconds():
		return s.judge(ctx, last, alone)
	case bad.CutOff:
		// It was a stall, or several poor options that the race will drop.
		return nil
	default:
		return s.blameTogether(ctx, suspects, bad)
	}
}

// blameTogether deals with a fault that the last suspect does not cause alone: a clash, or a fluke.
func (s *study) blameTogether(ctx context.Context, suspects setting, bad measurement) error {
	last, rejected := suspects[len(suspects)-1], bad.fault.verdict == result.Rejected
	again, err := s.try(ctx, suspects, rejected)
	switch {
	case err != nil:
		return err
	case again.faulty() && len(suspects) > 1:
		again.fault.reason = "together with " + suspects.without(last).String() + ": " + again.fault.reason
		last.putOut(again.fault)
	case again.faulty():
		last.putOut(again.fault)
	case rejected:
		// Wrong rows now and then are the worst kind, so nothing that had a part in them is trusted.
		bad.fault.reason = "one run with " + suspects.String() + " " + bad.fault.reason
		for _, o := range suspects {
			o.putOut(bad.fault)
		}
	default:
		s.note("A run with %s failed, though not when it was repeated: %s.", suspects, bad.fault.reason)
	}
	return nil
}

// narrow bisects for the shortest start of changes that still goes wrong, and returns it with that run.
// Its last option is the cause, alone or together with those before it.
func (s *study) narrow(ctx context.Context, changes setting, bad measurement, digest bool) (setting, measurement, error) {
	// Options that have run well before go first, so that a clash is blamed on the newcomer.
	newcomers := slices.DeleteFunc(slices.Clone(changes), func(o *option) bool { return o.verified })
	changes = changes.with(newcomers...)
	for good := 0; len(changes)-good > 1; {
		middle := (good + len(changes)) / 2
		m, err := s.try(ctx, changes[:middle], digest)
		switch {
		case err != nil:
			return nil, m, err
		case m.clean():
			good = middle
		default:
			changes, bad = changes[:middle], m
		}
	}
	return changes, bad, nil
}

// judge puts out an option whose run on its own went badly, unless something else was to blame.
func (s *study) judge(ctx context.Context, o *option, m measurement) error {
	if m.fault.verdict == result.Rejected {
		o.putOut(m.fault)
		return nil
	}
	// The machine or the database may be at fault, and then the base fares no better.
	control, err := s.control(ctx)
	switch {
	case err != nil || !control.clean():
	case m.faulty():
		o.putOut(m.fault)
	case m.Seconds < poorFactor*control.Seconds:
	case m.CutOff && s.pass().base.of(o.factor) == nil:
		o.putOut(lostTo(max(s.seconds(), control.Seconds), m))
	default:
		// It has a time, or lost only to a rival of its own factor: the model has the last word.
		o.putOut(conclusion{})
	}
	return err
}

func (o *option) putOut(ruling conclusion) { o.out, o.ruling = true, ruling }
