package search

import "math"

// dealings is how many random ways to deal out a factor's contenders are compared. It gets most of the
// precision of a balanced design, and leaves the order random.
const dealings = 12

// nextRound plans runs in which every contender appears. It plans none when every factor is settled.
// The first round is not shuffled, so that the most promising options come first.
func (s *study) nextRound(m model, first bool) []setting {
	lanes := make([][]*option, len(s.factors))
	length := 0
	for i, f := range s.factors {
		lanes[i] = s.contenders(f, m)
		length = max(length, len(lanes[i]))
	}
	if length < 2 {
		return nil
	}
	round := make([]setting, length)
	for _, lane := range lanes {
		hand := repeatTo(length, lane, 0)
		if !first {
			hand = s.deal(lane, round, m)
		}
		for i, o := range hand {
			if o != nil {
				round[i] = append(round[i], o)
			}
		}
	}
	return round
}

// deal gives each run of a round one of the contenders, in the company that will best tell it apart.
// Two options that have met too often have errors of opposite sign, so the aim is a high covariance.
func (s *study) deal(contenders []*option, round []setting, m model) []*option {
	var best []*option
	highest := math.Inf(-1)
	spare := s.random.IntN(len(contenders))
	for range dealings {
		hand := repeatTo(len(round), contenders, spare)
		s.random.Shuffle(len(hand), func(i, j int) { hand[i], hand[j] = hand[j], hand[i] })
		var covariance float64
		for i, o := range hand {
			for _, other := range round[i] {
				covariance += m.Covariance(o.effect(), other.effect())
			}
		}
		if covariance > highest {
			best, highest = hand, covariance
		}
	}
	return best
}

// repeatTo cycles through options, from the given one, until it has n.
func repeatTo(n int, options []*option, from int) []*option {
	cycle := make([]*option, n)
	for i := range cycle {
		cycle[i] = options[(from+i)%len(options)]
	}
	return cycle
}
