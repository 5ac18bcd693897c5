package inspect

import (
	"context"
	"slices"
	"time"

	"github.com/ssistune/ssistune/advisor/result"
	"github.com/ssistune/ssistune/internal/database"
)

// roundTrip connects, and then times a statement that does nothing.
func roundTrip(ctx context.Context, db database.Database) (*result.Latency, error) {
	const (
		nothing = "SELECT 1"
		// A far server gets fewer trips, so that it takes no longer.
		mostTrips, fewestTrips, enough = 40, 5, 300 * time.Millisecond
	)
	// The driver's own limit on connecting comes first, and has the better message.
	ctx, cancel := context.WithTimeout(ctx, 6*patience)
	defer cancel()
	if err := db.Exec(ctx, nothing); err != nil {
		return nil, err
	}
	var seconds []float64
	for began := time.Now(); len(seconds) < fewestTrips || len(seconds) < mostTrips && time.Since(began) < enough; {
		sent := time.Now()
		if err := db.Exec(ctx, nothing); err != nil {
			return nil, err
		}
		seconds = append(seconds, time.Since(sent).Seconds())
	}
	slices.Sort(seconds)
	at := func(percent int) float64 { return seconds[len(seconds)*percent/100] }
	return &result.Latency{Count: len(seconds), P50Seconds: at(50), P95Seconds: at(95), P99Seconds: at(99)}, nil
}
