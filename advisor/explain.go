package advisor

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"time"

	"github.com/ssistune/ssistune/advisor/internal/explain"
	"github.com/ssistune/ssistune/advisor/internal/knob"
	"github.com/ssistune/ssistune/advisor/result"
	"github.com/ssistune/ssistune/internal/model"
	"github.com/ssistune/ssistune/internal/plan"
	"github.com/ssistune/ssistune/internal/units"
	"github.com/ssistune/ssistune/internal/usage"
	"github.com/ssistune/ssistune/workloads"
)

// ExplainOptions are what Explain needs beyond a job. The job's Workload.Rows is the number of rows to
// assume for each source.
type ExplainOptions struct {
	// Package names one of an .ispac or .dtproj file.
	Package string
	// SSISVersion is the year of the release to assume, in place of what the project or the format says.
	SSISVersion int
	// LookupRows is the number of reference rows to assume for each Lookup.
	LookupRows int64
	// Host is the machine to compare with. The default is this one.
	Host *result.Host
}

// Explain works out the execution trees, buffers, threads and memory of a target, which may also be a
// package file. It runs nothing, and opens nothing that a package names. If a data flow cannot be planned,
// it returns an error with the result for the rest.
func Explain(ctx context.Context, job Job, o ExplainOptions) (r *result.Result, err error) {
	w, err := begin(job, "explain")
	if err != nil {
		return nil, err
	}
	defer func() { err = cmp.Or(err, w.close()) }()
	volume := plan.Volume{SourceRows: job.Workload.Rows, ReferenceRows: o.LookupRows}
	if volume.SourceRows < 0 || volume.ReferenceRows < 0 {
		return nil, usage.Mark(errors.New("--rows and --lookup-rows cannot be negative"))
	}
	if err := w.takeSettings(); err != nil {
		return nil, err
	}
	if err := w.openToExplain(ctx, o); err != nil {
		return nil, err
	}
	if file := w.result.File; file != nil {
		volume.SourceRows = cmp.Or(volume.SourceRows, file.Rows)
	}
	overridden := knob.Unoverride(w.pkg, w.settings)
	host := cmp.Or(o.Host, w.result.Host)
	e := explain.Package(w.pkg, volume, host.CPU.LogicalCores)

	r = &w.result
	r.Host, r.Data, r.Packages = host, assumptions(volume), []result.Package{e.Package}
	r.Notes = slices.Concat(r.Notes, overridden, e.Notes)
	r.Seconds, r.Status = time.Since(r.Started).Seconds(), result.Succeeded
	for _, fault := range e.Faults {
		r.Errors = append(r.Errors, result.Error{Path: filepath.ToSlash(fault.Location.String()), Line: fault.Line, Message: fault.Err.Error()})
	}
	if len(r.Errors) > 0 {
		r.Status = result.Failed
		return r, fmt.Errorf("%s could not be planned", units.Plural(int64(len(r.Errors)), "data flow"))
	}
	return r, nil
}

// shapeScale is enough generated data for a workload to be drawn, since none of it is read.
const shapeScale = 0.0001

func (w *work) openToExplain(ctx context.Context, o ExplainOptions) (err error) {
	var version model.Version
	if o.SSISVersion != 0 {
		if version, err = model.ParseVersion(fmt.Sprint(o.SSISVersion)); err != nil {
			return usage.Mark(err)
		}
	}
	switch {
	case explain.IsPackageFile(w.Target):
		err = w.readPackage(ctx, o.Package)
	case o.Package != "":
		err = usage.Mark(errors.New("--package applies only to an .ispac or .dtproj file"))
	default:
		if w.Workload.Rows = 0; workloads.Generates(w.Target, w.Workload) {
			w.Workload.Scale = shapeScale
		}
		err = w.open(ctx)
	}
	if err == nil && version != 0 {
		w.pkg.Target.Version, w.pkg.Target.Basis = version, model.FromUser
	}
	return err
}

func (w *work) readPackage(ctx context.Context, name string) error {
	saved, err := explain.Read(ctx, w.Target, name)
	if err != nil {
		return err
	}
	if w.pkg, err = knob.Apply(saved, w.changes); err == nil {
		w.result.Notes = knob.Caveats(w.pkg, w.settings)
	}
	return err
}

func assumptions(v plan.Volume) string {
	sources, lookups := units.Plural(v.SourceRows, "row")+" from each source", units.Plural(v.ReferenceRows, "reference row")+" for each Lookup"
	switch {
	case v == plan.Volume{}:
		return ""
	case v.ReferenceRows == 0:
		return sources
	case v.SourceRows == 0:
		return lookups
	default:
		return sources + " and " + lookups
	}
}
