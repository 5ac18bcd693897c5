package watch

import "github.com/ssistune/ssistune/advisor/result"

const (
	// realLoad is more than the system's own threads take when they write a run's files.
	realLoad = 0.3
	// crowded is the share of the processors beyond which programs meet, at first on the two halves of a core.
	crowded = 0.6
	// realSteal is a loss that shows in a run's time, as a share of what the run had.
	realSteal = 0.1
)

// Disturbed reports whether other programs, or other machines, took processor time that a run could have used.
// A database server on the host is no intruder, and its share cannot be told from theirs, so there only other machines count.
func Disturbed(host *result.Host, u result.Usage) bool {
	own, others := orZero(u.OwnCores), orZero(u.OtherCores)
	return !sharesHost(host) && others >= realLoad && own+others >= crowded*float64(host.CPU.LogicalCores) ||
		orZero(u.StolenCores) >= realSteal*max(own, 1)
}

func foreignCores(u result.Usage) float64 { return orZero(u.OtherCores) + orZero(u.StolenCores) }
