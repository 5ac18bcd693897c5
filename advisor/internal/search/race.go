package search

import (
	"math"

	"github.com/ssistune/ssistune/advisor/internal/stats"
)

// Savings are in log time, where 0.02 is about 2%.
const (
	// decidingSpread shrinks the estimates that steer the search: most options do little.
	decidingSpread = 0.04
	// worthwhile is the least saving that earns a change its place, after taking off caution
	// standard errors for the luck that the best of several estimates has had.
	worthwhile = 0.015
	caution    = 1.75
	// negligible is a saving not worth more runs, even after adding hope standard errors.
	negligible = 0.04
	hope       = 2.25
	// negligibleNoise raises that on a noisy machine, to a share of the noise that no confirmation could see.
	negligibleNoise = 0.6
	// fairHearing is how many runs an option has before it can drop out, so that one stall cannot sink it.
	fairHearing = 3
)

// model estimates the effect of every option from the runs of one pass.
type model struct {
	*stats.Model
	// runs counts the runs that each option had a part in.
	runs map[*option]int
}

// fit returns the model that the next decision rests on.
func (s *study) fit() model { return s.fitPass(s.pass(), decidingSpread) }

func (s *study) fitPass(p *pass, spread float64) model {
	runs := make(map[*option]int, len(s.options))
	observations := make([]stats.Observation, 0, len(s.measured))
	for _, m := range s.measured {
		if !m.clean() || !p.covers(m.setting) {
			continue
		}
		effects := make([]int, len(m.setting))
		for i, o := range m.setting {
			effects[i] = o.number
			runs[o]++
		}
		observations = append(observations, stats.Observation{Run: m.Run, Effects: effects, LogTime: math.Log(m.Seconds)})
	}
	return model{Model: stats.Fit(observations, len(s.options), spread), runs: runs}
}

// saving estimates the log time that an option saves in place of another of its factor.
func (m model) saving(o, inPlaceOf *option) stats.Estimate {
	return m.Saving(o.effect(), inPlaceOf.effect())
}

// field returns the options of a factor that could still replace the one in force, the most promising first.
func (s *study) field(f *Factor) []*option {
	var field []*option
	p := s.pass()
	for _, o := range s.options {
		if o.factor != f || p.base.has(o) || p.behind.has(o) {
			continue
		}
		if o.admitted && !o.out && (o.firstRun > 0 || !o.longShot()) {
			field = append(field, o)
		}
	}
	return field
}

// leader returns the best choice for a factor on present evidence. In doubt, that is the one in force.
func (s *study) leader(f *Factor, m model) *option {
	inForce := s.pass().base.of(f)
	leader, best := inForce, worthwhile
	for _, o := range s.field(f) {
		if saving := m.saving(o, inForce).Shifted(-caution); saving > best && m.runs[o] > 0 {
			leader, best = o, saving
		}
	}
	return leader
}

// leaders returns the best setting on present evidence.
func (s *study) leaders(m model) setting {
	var best setting
	for _, f := range s.factors {
		if o := s.leader(f, m); o != nil {
			best = append(best, o)
		}
	}
	return best
}

// contenders returns the choices for a factor that more runs could still put first, then its leader.
func (s *study) contenders(f *Factor, m model) []*option {
	leader, inForce := s.leader(f, m), s.pass().base.of(f)
	margin := max(negligible, negligibleNoise*m.Noise())
	var contenders []*option
	for _, o := range s.field(f) {
		if o != leader && (m.runs[o] < fairHearing || m.saving(o, leader).Shifted(hope) > margin) {
			contenders = append(contenders, o)
		}
	}
	if leader != inForce && (m.runs[leader] < fairHearing || m.saving(leader, inForce).Shifted(-hope) < negligible) {
		contenders = append(contenders, inForce)
	}
	return append(contenders, leader)
}
