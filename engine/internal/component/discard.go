package component

import "github.com/ssistune/ssistune/engine/internal/dataflow"

// discard ends a path. The engine counts its rows, as it does for any destination.
type discard struct{}

func (discard) NewStep(int) (dataflow.Step, error) { return dataflow.Step{}, nil }
