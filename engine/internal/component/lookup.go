package component

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/ssistune/ssistune/engine/internal/dataflow"
	"github.com/ssistune/ssistune/engine/internal/eval"
	"github.com/ssistune/ssistune/engine/internal/keyset"
	"github.com/ssistune/ssistune/internal/database"
	"github.com/ssistune/ssistune/internal/model"
	"github.com/ssistune/ssistune/internal/plan"
	"github.com/ssistune/ssistune/internal/textual"
	"github.com/ssistune/ssistune/internal/vector"
)

var errNoMatch = errors.New("no reference row matches")

// lookup matches in parallel against a full cache. With less, it asks the database row by row.
type lookup struct {
	model.Lookup
	node *plan.Node
	// The reference is in file or else in db.
	file *model.FlatFile
	db   database.Database
	// keyNames and keyTypes describe the reference columns that keys are joined with.
	keys, copies []plan.Column
	keyNames     []string
	keyTypes     []model.Type

	cache  *lookupCache
	cursor database.Cursor
	// answer holds the row that the cursor last gave.
	answer []*vector.Vector
}

func newLookup(env *Environment, node *plan.Node, spec model.Lookup) (_ *lookup, err error) {
	in := node.Inputs[0]
	l := &lookup{Lookup: spec, node: node, keys: in.Listed(), keyNames: each(in.Columns, listedName), copies: node.Outputs[0].Added}
	if len(l.keys) == 0 {
		return nil, errors.New("it joins on no column")
	}
	for i, key := range l.keys {
		at := slices.IndexFunc(spec.Reference, func(c model.TableColumn) bool { return c.Name == l.keyNames[i] })
		if at < 0 {
			return nil, fmt.Errorf("the reference has no column %q", l.keyNames[i])
		}
		t := spec.Reference[at].Type
		if t.Kind != key.Type.Kind || t.Scale != key.Type.Scale || t.Kind.IsFloat() || t.Kind.IsBLOB() {
			return nil, fmt.Errorf("column %q (%s) cannot be joined with %q (%s)", key.Name, key.Type, l.keyNames[i], t)
		}
		l.keyTypes = append(l.keyTypes, t)
	}
	l.cache, l.answer = newLookupCache(each(l.copies, typeOf)), each(each(l.copies, typeOf), vector.New)
	if l.file, _ = env.file(spec.Connection); l.file == nil {
		l.db, err = env.Database(spec.Connection)
	} else if spec.Cache != model.FullCache {
		err = errors.New("a reference in a file can only be cached in full")
	}
	return l, err
}

func (l *lookup) Open(t *dataflow.Thread) (err error) {
	if l.Cache == model.FullCache {
		return l.fillCache(t)
	}
	l.cursor, err = l.db.Prepare(database.Select{Query: l.Query, Columns: each(l.copies, externalName), Keys: l.keyNames})
	return err
}

func (l *lookup) Close(*dataflow.Thread, bool) error {
	if l.cursor == nil {
		return nil
	}
	return l.cursor.Close()
}

// lookupLane is the work space of one lane.
type lookupLane struct {
	*lookup
	keyVectors, copyVectors []*vector.Vector
	encoded                 keyset.Keys
	numbers                 []int32
	matched, missed         vector.Rows
	match                   subject
	failed                  *errorRows
}

func (l *lookup) NewStep(int) (dataflow.Step, error) {
	lane := &lookupLane{
		lookup: l, failed: newErrorRows(l.node, lookupCodes),
		match: subject{name: "key " + strings.Join(l.keyNames, ", "), Dispositions: l.node.Outputs[0].Dispositions},
	}
	if l.Cache == model.FullCache {
		return dataflow.Step{Work: lane.matchCached}, nil
	}
	return dataflow.Step{InOrder: lane.matchRowByRow}, nil
}

func (l *lookupLane) begin(b *dataflow.Batch) {
	l.keyVectors, l.copyVectors = pick(l.keyVectors, b, l.keys), pick(l.copyVectors, b, l.copies)
	l.matched, l.missed = l.matched[:0], l.missed[:0]
	resetAll(b, l.copies, b.Size)
	l.encoded.Encode(l.keyVectors, b.Rows)
}

func (l *lookupLane) matchCached(_ *dataflow.Thread, b *dataflow.Batch) error {
	l.begin(b)
	l.numbers = l.cache.keys.Find(l.numbers[:0], &l.encoded)
	found := l.numbers[:0]
	for i, number := range l.numbers {
		if number == keyset.Absent {
			l.missed = append(l.missed, b.Rows[i])
		} else {
			l.matched, found = append(l.matched, b.Rows[i]), append(found, number)
		}
	}
	for i, v := range l.copyVectors {
		v.Gather(l.matched, l.cache.values[i], found)
	}
	return l.route(b)
}

// route sends on the rows without a match.
func (l *lookupLane) route(b *dataflow.Batch) error {
	if unmatched := l.node.Output(model.Unmatched); unmatched >= 0 {
		b.Out[0], b.Out[unmatched] = l.matched, l.missed
		return nil
	}
	for i, row := range l.missed {
		err := errNoMatch
		if i == 0 { // only the first can be the one that is reported
			err = fmt.Errorf("%w %s", err, l.describeKey(int(row)))
		}
		l.failed.add(&l.match, eval.Fault{Row: row, Err: err})
		for _, v := range l.copyVectors {
			v.SetNull(int(row))
		}
	}
	return l.failed.apply(b)
}

func (l *lookupLane) describeKey(row int) string {
	return strings.Join(each(l.keyVectors, func(v *vector.Vector) string {
		if v.IsNull(row) {
			return "NULL"
		}
		return textual.Quote(textual.Append(nil, v, row))
	}), ", ")
}
