package advisor

import (
	"cmp"
	"context"
	"fmt"

	"github.com/ssistune/ssistune/advisor/internal/knob"
	"github.com/ssistune/ssistune/advisor/internal/runner"
	"github.com/ssistune/ssistune/internal/database/connect"
	"github.com/ssistune/ssistune/internal/extract"
	"github.com/ssistune/ssistune/internal/model"
	"github.com/ssistune/ssistune/workloads"
)

const (
	// stagedRowBytes is the most that a line item takes on a server, with its share of ORDERS, their indexes and the building of those.
	stagedRowBytes = 400
	// stagedScale is the scale of a job that limits its rows and names no scale, as it is for files.
	stagedScale = 0.1
)

// admitStaging finds out whether the server of the sources lacks their tables, and if so whether it may be given scratch ones.
func (w *work) admitStaging(ctx context.Context) (err error) {
	server := w.servers[w.Workload.From]
	builtIn := workloads.Generates(w.Target, workloads.Options{})
	if server == nil || !builtIn || w.result.Command == "run" && w.Workload.Scale == 0 {
		return nil
	}
	if w.stages, err = extract.ServerLacks(ctx, w.Workload.From, "lineitem"); err != nil || !w.stages {
		return err
	}
	if w.Workload.Rows > 0 {
		w.Workload.Scale = cmp.Or(w.Workload.Scale, stagedScale)
	}
	return w.ask(ctx, w.Workload.From)
}

func (w *work) generates() bool { return w.stages || workloads.Generates(w.Target, w.Workload) }

// checkStagingSpace fails unless the server has room for the data that is about to be staged.
func (w *work) checkStagingSpace(ctx context.Context) error {
	if !w.stages {
		return nil
	}
	space, bytes := w.spaces[w.Workload.From], int64(w.Workload.Scale*rowsPerScale)*stagedRowBytes
	err := space.check(ctx, bytes)
	space.written += bytes
	return err
}

// noteSource says which tables of a server the sources read.
func (w *work) noteSource() {
	from := connect.Redact(w.Workload.From)
	switch {
	case w.stages:
		w.note(fmt.Sprintf("%s has no table lineitem. Generated data was staged there in scratch tables, which were then dropped.", from))
	case w.servers[w.Workload.From] != nil:
		w.note(fmt.Sprintf("The sources read the tables that %s has, and did not change them.", from))
	}
}

// surveyed returns a package that knows the facts of its tables, if the job may need them. That takes a pass over each.
func (w *work) surveyed(ctx context.Context, pkg *model.Package) (_ *model.Package, note string) {
	if w.result.Command != "tune" && !knob.NeedsSurvey(w.settings) {
		return pkg, ""
	}
	pkg, err := extract.Survey(ctx, pkg)
	if err != nil {
		return pkg, fmt.Sprintf("A source's table could not be surveyed: %v.", err)
	}
	return pkg, ""
}

// takeAllRows lifts the limit under which a workload was opened, once its rows have turned out to be few.
func (w *work) takeAllRows(ctx context.Context) error {
	w.Workload.Rows = 0
	for c := range runner.Components(w.pkg) {
		// A source with a limit was neither surveyed, nor given the settings that need all rows.
		if source, ok := c.Spec.(model.DatabaseSource); ok && source.MaxRows > 0 {
			return w.open(ctx)
		}
	}
	return nil
}
