// Package explain describes how a package would run, from the package alone.
//
// A figure that rests on something known only at run time is left out, never taken from the saved value.
package explain

import (
	"fmt"
	"path/filepath"
	"slices"

	"github.com/ssistune/ssistune/advisor/result"
	"github.com/ssistune/ssistune/internal/model"
	"github.com/ssistune/ssistune/internal/plan"
)

// Explanation is a package's part of a result.
type Explanation struct {
	Package result.Package
	Notes   []string
	// Faults has one for each data flow that would run and cannot be planned.
	Faults []*model.FileError
}

// Package explains a package, with so much data, on a host with so many logical processors, or 0 if that is not known.
func Package(pkg *model.Package, volume plan.Volume, processors int) *Explanation {
	e := &Explanation{Package: result.Package{
		Path: pkg.Name, FormatVersion: pkg.FormatVersion, SSISVersion: int(certainVersion(pkg)), DataFlows: []result.DataFlow{},
		AssumedRows: volume.SourceRows,
	}}
	if pkg.Location.Path != "" {
		e.Package.Path = filepath.ToSlash(pkg.Location.String())
	}
	peaks := map[*model.Task]int64{}
	for scope := range pkg.Walk() {
		if scope.Task.DataFlow == nil {
			continue
		}
		flow := e.dataFlow(scope, volume)
		e.Package.DataFlows = append(e.Package.DataFlows, flow)
		for _, holding := range flow.Memory {
			if !scope.Disabled() {
				peaks[scope.Task] = min(peaks[scope.Task]+holding.Bytes, plan.MostBytes)
			}
		}
	}
	e.Package.ControlFlow = e.controlFlow(pkg, peaks, processors)
	if pkg.HasOpaqueConfiguration() {
		e.note("The package reads a configuration that is not at hand. It could change any setting shown here.")
	}
	return e
}

// certainVersion is 0 for a format that serves several releases, unless the project or the user names one.
func certainVersion(pkg *model.Package) model.Version {
	if pkg.Target.Basis == model.FromFormat && pkg.Target.Version >= model.SSIS2014 {
		return 0
	}
	return pkg.Target.Version
}

func (e *Explanation) note(format string, args ...any) {
	e.Notes = append(e.Notes, fmt.Sprintf(format, args...))
}

// overridden reports whether a property of an object gets its value at run time, and records it if so.
func (e *Explanation) overridden(object model.RefID, saved *model.Saved, name model.PropertyName) bool {
	i := slices.IndexFunc(saved.Overrides, func(o model.Override) bool { return o.Property.Is(name) })
	if i >= 0 {
		e.Package.Overrides = append(e.Package.Overrides, result.Override{Object: string(object), Property: string(name), SetBy: saved.Overrides[i].By.String()})
	}
	return i >= 0
}
