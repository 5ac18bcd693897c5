// Package model describes an SSIS package as plain data.
//
// Workloads, flat-file loads and package files all become a Package, and nothing downstream can tell
// which it was. The shape follows the package format: objects have refIds, a column is defined by one
// output and cited by its lineage id, and a synchronous output lists only the columns it adds.
package model

import (
	"iter"
	"slices"
)

// RefID identifies an object within its package. Treat it as opaque.
type RefID string

// Package is a list of tasks that run in order.
type Package struct {
	Name        string
	Connections []Connection
	Variables   []Variable
	Tasks       []Task
}

// Variable is a named value that expressions read and components set.
type Variable struct {
	// Name includes the namespace: "User::Total".
	Name string
	Type Type
	// Value is the starting value, as text.
	Value string
}

// Task is a step of the control flow. Exactly one of its pointers is set.
type Task struct {
	RefID      RefID
	Name       string
	DataFlow   *DataFlow
	ExecuteSQL *ExecuteSQL
}

// ExecuteSQL sends statements to a database as they are written.
type ExecuteSQL struct {
	Connection string
	SQL        string
}

// Connection finds a connection manager by name, or returns nil.
func (p *Package) Connection(name string) *Connection {
	for i := range p.Connections {
		if p.Connections[i].Name == name {
			return &p.Connections[i]
		}
	}
	return nil
}

// DataFlows yields the Data Flow tasks.
func (p *Package) DataFlows() iter.Seq[*Task] {
	return func(yield func(*Task) bool) {
		for i := range p.Tasks {
			if p.Tasks[i].DataFlow != nil && !yield(&p.Tasks[i]) {
				return
			}
		}
	}
}

// Clone returns a copy whose connections, tasks, components and columns can be changed freely.
// A Spec or a FlatFile is shared: replace it, never write into it.
func (p *Package) Clone() *Package {
	clone := &Package{p.Name, slices.Clone(p.Connections), slices.Clone(p.Variables), slices.Clone(p.Tasks)}
	for i, task := range clone.Tasks {
		if task.DataFlow != nil {
			clone.Tasks[i].DataFlow = task.DataFlow.clone()
		}
		if task.ExecuteSQL != nil {
			clone.Tasks[i].ExecuteSQL = new(*task.ExecuteSQL)
		}
	}
	return clone
}

// Sealed hands a Package through a public API without making the model a part of that API.
type Sealed struct{ pkg *Package }

// Seal wraps p.
func Seal(p *Package) Sealed { return Sealed{p} }

// Unseal returns the package in s. The zero Sealed holds an empty one.
func Unseal(s Sealed) *Package {
	if s.pkg == nil {
		return &Package{}
	}
	return s.pkg
}
