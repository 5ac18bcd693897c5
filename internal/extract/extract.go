// Package extract turns what a source asks for, in its model.Extraction, into a query and a shorter data flow.
//
// A change is made only where it is sure to give the same rows. Anything else is an obstacle, with a
// reason that a user can read, and leaves the flow as it was.
package extract

import (
	"errors"
	"fmt"
	"slices"

	"github.com/ssistune/ssistune/internal/database/connect"
	"github.com/ssistune/ssistune/internal/model"
)

// Change is one thing that a source can ask for.
type Change uint8

// The changes, in the order in which they are made.
const (
	PushCasts Change = iota
	PushAggregate
	PushSort
	NarrowTypes
	Streams
	FastFirstRows
	MaxDOP
	changes
)

var steps = [changes]struct {
	wanted func(model.Extraction) bool
	make   func(*rewriter) error
}{
	PushCasts:     {func(e model.Extraction) bool { return e.PushCasts }, (*rewriter).pushCasts},
	PushAggregate: {func(e model.Extraction) bool { return e.PushAggregate }, (*rewriter).pushAggregate},
	PushSort:      {func(e model.Extraction) bool { return e.PushSort }, (*rewriter).pushSort},
	NarrowTypes:   {func(e model.Extraction) bool { return e.NarrowTypes }, (*rewriter).narrowTypes},
	Streams:       {func(e model.Extraction) bool { return e.Streams > 1 }, (*rewriter).splitRanges},
	FastFirstRows: {func(e model.Extraction) bool { return e.FastFirstRows > 0 }, (*rewriter).hintFirstRows},
	MaxDOP:        {func(e model.Extraction) bool { return e.MaxDOP > 0 }, (*rewriter).limitParallelism},
}

// IsAskedBy reports whether a source wants the change.
func (c Change) IsAskedBy(e model.Extraction) bool { return steps[c].wanted(e) }

// Rewrite returns a package whose sources have the changes that they ask for and that meet no obstacle.
// It leaves pkg alone, and rewriting the result changes nothing more.
func Rewrite(pkg *model.Package) *model.Package {
	pkg = pkg.Clone()
	for task := range pkg.DataFlows() {
		for _, c := range slices.Clone(task.DataFlow.Components) {
			if source, ok := c.Spec.(model.DatabaseSource); !ok || source.Extraction == (model.Extraction{}) {
				continue
			}
			if r, err := newRewriter(pkg, task.DataFlow, c.RefID); err == nil && r.makeBefore(changes) {
				r.finish()
			}
		}
	}
	return pkg
}

// Obstacle says why a source cannot have a change on top of those that it asks for, or returns "".
func Obstacle(pkg *model.Package, source model.RefID, change Change) string {
	return obstacle(pkg, source, change, change)
}

// ObstacleAlone is Obstacle for a source that asks for nothing else.
func ObstacleAlone(pkg *model.Package, source model.RefID, change Change) string {
	return obstacle(pkg, source, 0, change)
}

func obstacle(pkg *model.Package, source model.RefID, othersBefore, change Change) string {
	pkg = pkg.Clone()
	for task := range pkg.DataFlows() {
		if !slices.ContainsFunc(task.DataFlow.Components, func(c model.Component) bool { return c.RefID == source }) {
			continue
		}
		r, err := newRewriter(pkg, task.DataFlow, source)
		if err == nil {
			r.makeBefore(othersBefore)
			err = steps[change].make(r)
		}
		if err != nil {
			return err.Error()
		}
	}
	return ""
}

// rewriter works on one source. Each change first looks for obstacles, and only then touches the flow.
type rewriter struct {
	graph
	query
	id     model.RefID
	source model.DatabaseSource
}

func newRewriter(pkg *model.Package, flow *model.DataFlow, id model.RefID) (*rewriter, error) {
	r := &rewriter{graph: graph{flow}, id: id}
	r.source, _ = r.component(id).Spec.(model.DatabaseSource)
	connection := pkg.Connection(r.source.Connection)
	switch {
	case connection == nil || connection.DSN == "":
		return nil, errors.New("the source's database is not known")
	case r.source.Table == "" || r.source.SQL != "" || len(r.component(id).Outputs) == 0:
		return nil, errors.New("the source has SQL of its own, which is never rewritten")
	}
	db, err := connect.Open(connection.DSN)
	if err != nil {
		return nil, err
	}
	r.query = query{dialect: dialect{db}, table: r.source.Table, values: map[model.LineageID]value{}}
	for _, column := range r.output().Columns {
		r.values[column.Lineage] = r.stored(column, r.source.Facts)
	}
	flow.PinColumnNumbers()
	return r, db.Close()
}

func (r *rewriter) output() *model.Output { return &r.component(r.id).Outputs[0] }

// makeBefore makes the wanted changes that come before end, and reports whether it could make any.
func (r *rewriter) makeBefore(end Change) (made bool) {
	for _, step := range steps[:end] {
		made = step.wanted(r.source.Extraction) && step.make(r) == nil || made
	}
	return made
}

// needsWholeTable is the obstacle to every change that rests on the table's facts.
func (r *rewriter) needsWholeTable() error {
	switch {
	case r.source.MaxRows > 0:
		return errors.New("only the first rows of the table are read, and this needs them all, as in a sweep without --rows")
	case len(r.source.Facts) == 0:
		return fmt.Errorf("the types and values of table %s are not known", r.table)
	default:
		return nil
	}
}

// finish gives the source its query.
func (r *rewriter) finish() {
	out := r.output()
	if r.source.Narrowed {
		r.dropUnread(out)
	}
	list := r.selectList(out.Columns, r.source.Narrowed)
	r.source.SQL, r.source.Parts = r.text(list), nil
	for _, keyRange := range r.ranges {
		r.source.Parts = append(r.source.Parts, r.text(list, keyRange))
	}
	r.source.Narrowed, r.source.Extraction = false, model.Extraction{}
	r.component(r.id).Spec = r.source
}
