package inspect

import (
	"slices"

	"github.com/ssistune/ssistune/advisor/result"
)

// addReplication lists a kind, once, if a column of a row says so.
func addReplication(s *result.Server, r row, column string, kind result.Replication) {
	if r.is(column) && !slices.Contains(s.Replication, kind) {
		s.Replication = append(s.Replication, kind)
	}
}

func isInGroup(s *result.Server) bool {
	return slices.Contains(s.Replication, result.AvailabilityGroup)
}

// NeedsFullRecovery reports whether a database can have no other recovery model.
func NeedsFullRecovery(s *result.Server) bool {
	return s.Azure || isInGroup(s) || slices.Contains(s.Replication, result.Mirroring)
}
