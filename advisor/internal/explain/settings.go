package explain

import (
	"github.com/ssistune/ssistune/internal/model"
	"github.com/ssistune/ssistune/internal/plan"
	"github.com/ssistune/ssistune/internal/units"
)

// knowledge says which figures of a flow rest only on settings that the file gives.
type knowledge struct{ buffers, threads bool }

// settings returns those to plan a flow with. One that is unknown gets a value that cannot stop the plan.
func (e *Explanation) settings(scope *model.Scope) (model.Settings, knowledge) {
	task, known := scope.Task, knowledge{buffers: true, threads: true}
	s, defaults := task.DataFlow.Settings, model.DefaultSettings()
	unknown := func(name model.PropertyName) bool { return e.overridden(task.RefID, &task.Saved, name) }
	if version := certainVersion(scope.Package); version != 0 && version < model.SSIS2016 {
		if s.AutoAdjustBufferSize {
			e.note("%s: SSIS %d has no AutoAdjustBufferSize, so the figures are those without it.", task.Name, version)
		}
		if s.DefaultBufferSize > plan.MaxBufferBytesBefore2016 && !task.Overridden(model.DefaultBufferSize) {
			e.note("%s: SSIS %d refuses a DefaultBufferSize above 100 MB, so the figures are for that and not for %s.", task.Name, version, units.Bytes(int64(s.DefaultBufferSize)))
		}
		s.AutoAdjustBufferSize, s.DefaultBufferSize = false, min(s.DefaultBufferSize, plan.MaxBufferBytesBefore2016)
	}
	if unknown(model.AutoAdjustBufferSize) {
		s.AutoAdjustBufferSize, known.buffers = false, false
	}
	if !s.AutoAdjustBufferSize && unknown(model.DefaultBufferSize) {
		s.DefaultBufferSize, known.buffers = defaults.DefaultBufferSize, false
	}
	if unknown(model.DefaultBufferMaxRows) {
		s.DefaultBufferMaxRows, known.buffers = defaults.DefaultBufferMaxRows, false
	}
	if unknown(model.EngineThreads) {
		s.EngineThreads, known.threads = defaults.EngineThreads, false
	}
	if unknown(model.RunInOptimizedMode) {
		s.RunInOptimizedMode = false
		e.note("%s: the figures are those without RunInOptimizedMode, which can only narrow its rows.", task.Name)
	}
	return s, known
}
