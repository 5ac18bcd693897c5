package advisor

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/ssistune/ssistune/advisor/result"
	"github.com/ssistune/ssistune/internal/database/connect"
	"github.com/ssistune/ssistune/internal/database/inspect"
	"github.com/ssistune/ssistune/internal/units"
)

const (
	// logPerByte allows for a load that is fully logged in one transaction, with the room reserved for its rollback.
	logPerByte = 3
	// spaceMargin leaves half of what is free to everyone else, and covers data and log on one volume.
	spaceMargin = 2
)

var errShortOfSpace = errors.New("the database is short of space")

var kindsOfSpace = []struct {
	name    string
	room    func(*result.Server) (bytes int64, known bool)
	perByte int64
}{{"data", inspect.DataRoom, 1}, {"log", inspect.LogRoom, logPerByte}}

// space keeps a job from filling a server. A log that waits for a backup or a replica grows with every
// run, so the space is read again whenever the runs since the last reading could have used it up.
type space struct {
	dsn    string
	server *result.Server
	// written counts the bytes of data since the server was read.
	written int64
}

// check fails unless there is room for so many bytes of data, and for their log.
func (s *space) check(ctx context.Context, bytes int64) error {
	if s.shortage(s.written+bytes) == nil {
		return nil
	}
	server, err := inspect.FactsAt(ctx, s.dsn)
	if err != nil {
		return err
	}
	s.server, s.written = server, 0
	return s.shortage(bytes)
}

func (s *space) shortage(bytes int64) error {
	for _, kind := range kindsOfSpace {
		if room, known := kind.room(s.server); known && bytes*kind.perByte >= room/spaceMargin {
			return fmt.Errorf("%w: a load may write %s of %s, which must be under half of the %s that is free for it; make room, or lower --scale or --rows",
				errShortOfSpace, units.Bytes(bytes*kind.perByte), kind.name, units.Bytes(room))
		}
	}
	return nil
}

// unread names the kinds of space that cannot be checked.
func (s *space) unread() (kinds []string) {
	for _, kind := range kindsOfSpace {
		if _, known := kind.room(s.server); !known {
			kinds = append(kinds, kind.name)
		}
	}
	return kinds
}

func (w *work) noteUnreadSpace() {
	for _, dsn := range slices.Sorted(maps.Keys(w.spaces)) {
		if unread := w.spaces[dsn].unread(); len(unread) > 0 {
			w.note(fmt.Sprintf("The free space for %s could not be read in %s, so it was not checked.", strings.Join(unread, " and "), connect.Redact(dsn)))
		}
	}
}
