// Package component holds the sources, transformations and destinations, one to a file.
//
// Each is a small operator over buffers that implements some of package dataflow's interfaces. To add
// one, give it a Spec in the model, a file here and a line in Build.
package component

import (
	"errors"
	"fmt"

	"github.com/ssistune/ssistune/engine/internal/dataflow"
	"github.com/ssistune/ssistune/internal/model"
	"github.com/ssistune/ssistune/internal/plan"
	"github.com/ssistune/ssistune/internal/vector"
)

// Build returns the component that runs a node. It checks what it can without opening anything.
func (env *Environment) Build(node *plan.Node) (dataflow.Component, error) {
	if err := checkShape(node); err != nil {
		return nil, err
	}
	switch spec := node.Spec.(type) {
	case model.FlatFileSource:
		return newFlatFileSource(env, node, spec)
	case model.FlatFileDestination:
		return newFlatFileDestination(env, node, spec)
	case model.DatabaseSource:
		return newDatabaseSource(env, node, spec)
	case model.DatabaseDestination:
		return newDatabaseDestination(env, node, spec)
	case model.DerivedColumn:
		return newDerivedColumn(env, node), nil
	case model.DataConversion:
		return newDataConversion(node), nil
	case model.ConditionalSplit:
		return &conditionalSplit{env, node}, nil
	case model.Lookup:
		return newLookup(env, node, spec)
	case model.Aggregate:
		return newAggregate(node)
	case model.Sort:
		return newSort(node, spec)
	case model.RowCount:
		return newRowCount(env, spec)
	case model.Discard:
		return discard{}, nil
	default:
		name, _ := spec.Class()
		return nil, fmt.Errorf("the engine cannot run a %s", name)
	}
}

// checkShape spares each component from checking for inputs and outputs that its kind always has.
func checkShape(node *plan.Node) error {
	if wanted := min(1, int(node.Stage())); len(node.Inputs) != wanted {
		return fmt.Errorf("it has %d inputs, and takes %d", len(node.Inputs), wanted)
	}
	if node.Stage() != model.Destination && node.Output(model.Main) != 0 {
		return errors.New("its first output is not a main output")
	}
	_, sorts := node.Spec.(model.Sort)
	_, aggregates := node.Spec.(model.Aggregate)
	for _, out := range node.Outputs {
		if async := sorts || aggregates || node.Stage() == model.Source; async != (out.SynchronousInput == "") {
			return fmt.Errorf("output %q is synchronous where it cannot be, or the other way round", out.Name)
		}
	}
	return nil
}

// refuseErrorOutput is for components that cannot redirect rows.
func refuseErrorOutput(node *plan.Node) error {
	if i := node.Output(model.Errors); i >= 0 && node.Outputs[i].To != nil {
		return errors.New("the engine cannot redirect its rows to an error output")
	}
	return nil
}

// pick returns the vectors of some columns, in dst.
func pick(dst []*vector.Vector, b *dataflow.Batch, columns []plan.Column) []*vector.Vector {
	dst = dst[:0]
	for _, column := range columns {
		dst = append(dst, b.Columns[column.Slot])
	}
	return dst
}

// each returns one property of each of some things.
func each[T, P any](things []T, property func(T) P) []P {
	properties := make([]P, len(things))
	for i, thing := range things {
		properties[i] = property(thing)
	}
	return properties
}

func externalName(c plan.Column) string { return c.External }

func listedName(c model.InputColumn) string { return c.External }

func typeOf(c plan.Column) model.Type { return c.Type }

// madeFrom returns the one input column that a column is made from.
func madeFrom(node *plan.Node, column plan.Column) (plan.Column, error) {
	if len(column.From) != 1 {
		return plan.Column{}, fmt.Errorf("column %q must be made from one input column", column.Name)
	}
	return node.Inputs[0].Column(column.From[0]), nil
}
