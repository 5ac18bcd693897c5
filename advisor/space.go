package advisor

import (
	"context"
	"errors"
	"fmt"
	"math"
	"os"

	"github.com/ssistune/ssistune/advisor/internal/runner"
	"github.com/ssistune/ssistune/advisor/internal/search"
	"github.com/ssistune/ssistune/advisor/result"
	"github.com/ssistune/ssistune/internal/database/inspect"
	"github.com/ssistune/ssistune/internal/model"
	"github.com/ssistune/ssistune/internal/plan"
	"github.com/ssistune/ssistune/internal/units"
)

const (
	// A row's header, and its entry in an index, are about this large on either product.
	rowOverhead, indexEntry = 28, 40
	// logPerByte allows for a load that is fully logged in one transaction, with the room reserved for its rollback.
	logPerByte = 3
	// spaceMargin leaves half of what is free to everyone else, and covers data and log on one volume.
	spaceMargin = 2
)

var errShortOfSpace = errors.New("the database is short of space")

// withinSpace keeps the runs of one package from filling a server. A log that waits for a backup or a replica
// grows with every run, so the space is read again whenever the runs since the last reading could have used it up.
type withinSpace struct {
	search.Runner
	dsn string
	// rows is how many a run writes, and rowBytes the most that each takes. Rows is 0 while it is not known.
	rows, rowBytes int64
	// credit is what runs may write before the next reading.
	credit int64
	// unread names the kinds of space that the last reading did not give.
	unread []string
	// stop, if set, ends the job.
	stop context.CancelCauseFunc
}

// runnerOf returns the runner of a job's trials of a package.
func (w *work) runnerOf(pkg *model.Package) *withinSpace {
	s := &withinSpace{Runner: runner.Engine{Package: pkg, Tables: w.tables, Host: w.result.Host}, dsn: w.Workload.To, rows: w.rows()}
	for c := range runner.Components(pkg) {
		if spec, ok := runner.ServerLoad(pkg, c); ok {
			s.rowBytes += rowOverhead + indexEntry*int64(len(spec.Table.Indexes))
			for _, column := range spec.Table.Columns {
				s.rowBytes += int64(plan.ColumnBytes(column.Type))
			}
		}
		s.rows = min(s.rows, mostRows(c))
	}
	if s.rows == math.MaxInt32 {
		s.rows = rowsInFiles(pkg)
	}
	return s
}

// rowsInFiles guesses generously from the sizes of the files that a package reads.
func rowsInFiles(pkg *model.Package) (rows int64) {
	const shortField = 4
	for _, c := range pkg.Connections {
		if c.File == nil {
			continue
		}
		if info, err := os.Stat(c.File.Path); err == nil {
			rows = max(rows, info.Size()/int64(shortField*len(c.File.Columns)))
		}
	}
	return rows
}

// mostRows returns the limit on a source's rows, or math.MaxInt32.
func mostRows(c *model.Component) (rows int64) {
	switch spec := c.Spec.(type) {
	case model.DatabaseSource:
		rows = spec.MaxRows
	case model.FlatFileSource:
		rows = spec.MaxRows
	}
	if rows == 0 {
		return math.MaxInt32
	}
	return rows
}

// check fails unless the server has room for another run.
func (s *withinSpace) check(ctx context.Context) error {
	need := s.rows * s.rowBytes
	if s.rowBytes == 0 || s.credit > need {
		return nil
	}
	server, err := inspect.FactsAt(ctx, s.dsn)
	if err != nil {
		return err
	}
	s.credit, s.unread = math.MaxInt64, nil
	for _, kind := range []struct {
		name    string
		room    func(*result.Server) (int64, bool)
		perByte int64
	}{{"data", inspect.DataRoom, 1}, {"log", inspect.LogRoom, logPerByte}} {
		room, known := kind.room(server)
		switch allowed := room / spaceMargin / kind.perByte; {
		case !known:
			s.unread = append(s.unread, kind.name)
		case allowed <= need:
			s.credit = 0
			return fmt.Errorf("%w: a run may write %s of %s, which must be under half of the %s that is free for it; make room, or lower --scale or --rows",
				errShortOfSpace, units.Bytes(need*kind.perByte), kind.name, units.Bytes(room))
		default:
			s.credit = min(s.credit, allowed)
		}
	}
	return nil
}

func (s *withinSpace) Run(ctx context.Context, trial search.Trial) (search.Outcome, error) {
	if trial.Through != result.Destination {
		return s.Runner.Run(ctx, trial)
	}
	if err := s.check(ctx); err != nil {
		if errors.Is(err, errShortOfSpace) && s.stop != nil {
			s.stop(err)
		}
		return search.Outcome{}, err
	}
	outcome, err := s.Runner.Run(ctx, trial)
	if err == nil && !outcome.CutOff {
		s.rows = outcome.Run.RowsWritten
	}
	s.credit -= s.rows * s.rowBytes
	return outcome, err
}
