package result

// ControlFlow is the tasks of a package, and which of them can overlap.
type ControlFlow struct {
	// Tasks are ordered so that each follows its parent.
	Tasks       []Task       `json:"tasks"`
	Constraints []Constraint `json:"constraints,omitempty"`
	// MaxConcurrentExecutables is -1 for the host's logical processors plus two.
	MaxConcurrentExecutables int `json:"max_concurrent_executables,omitzero"`
	// Parallel holds the refIds of a largest set of tasks that the constraints let run at once while none fails.
	Parallel []string `json:"parallel,omitempty"`
	// PeakMemoryBytes is the most that the known holdings of data flows that can run at once add up to.
	PeakMemoryBytes int64 `json:"peak_memory_bytes,omitzero"`
}

// Limit returns how many tasks may run at once on a host with so many logical processors, or 0 if that is not known.
func (f ControlFlow) Limit(processors int) int {
	if f.MaxConcurrentExecutables < 0 && processors > 0 {
		return processors + 2
	}
	return max(f.MaxConcurrentExecutables, 0)
}

// Task is a task, a container or an event handler.
type Task struct {
	RefID string `json:"ref_id"`
	Name  string `json:"name"`
	// Kind is the designer's name for it, such as "Execute SQL" or "Foreach loop".
	Kind string `json:"kind"`
	// Parent is the refId of the container that it is in, or of the task whose event it handles.
	// It is absent for the package.
	Parent  string `json:"parent,omitempty"`
	Handler bool   `json:"handler,omitempty"`
	// Disabled is set if it, or something around it, is turned off.
	Disabled bool `json:"disabled,omitempty"`
	// Unrecognized marks a kind that ssistune knows only by name.
	Unrecognized bool `json:"unrecognized,omitempty"`
}

// Constraint makes the task To wait for its sibling From. Both are refIds.
type Constraint struct {
	From string `json:"from"`
	To   string `json:"to"`
	// Outcome is how From must end. It is absent if only Expression counts.
	Outcome    TaskOutcome `json:"outcome,omitempty"`
	Expression string      `json:"expression,omitempty"`
	// EitherSuffices is set if one of Outcome and Expression is enough.
	EitherSuffices bool `json:"either_suffices,omitempty"`
	// Or lets To start on any one of its constraints, rather than all.
	Or bool `json:"or,omitempty"`
}

// TaskOutcome is how a task ends.
type TaskOutcome string

// The outcomes. Completion is either of the two before it.
const (
	OnSuccess      TaskOutcome = "success"
	OnFailure      TaskOutcome = "failure"
	OnCompletion   TaskOutcome = "completion"
	OnCancellation TaskOutcome = "cancellation"
)
