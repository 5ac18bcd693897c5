package component

import (
	"bytes"
	"fmt"
	"math"
	"sync/atomic"

	"github.com/ssistune/ssistune/engine/internal/dataflow"
	"github.com/ssistune/ssistune/internal/flatfile"
	"github.com/ssistune/ssistune/internal/model"
	"github.com/ssistune/ssistune/internal/plan"
	"github.com/ssistune/ssistune/internal/vector"
)

// flatFileSource only cuts the file into blocks on its own thread. Each block is parsed on its buffer's.
type flatFileSource struct {
	model.FlatFileSource
	node    *plan.Node
	layout  *model.FlatFile
	columns []plan.Column
	reader  *flatfile.Reader
	lanes   [plan.BuffersPerTree]fileLane
	// parsed counts rows, which leaves out the empty lines of blocks.
	parsed atomic.Int64
}

type fileLane struct {
	block      flatfile.Block
	parser     *flatfile.Parser
	vectors    []*vector.Vector
	redirected []flatfile.Fault
	bad, good  vector.Rows
}

func newFlatFileSource(env *Environment, node *plan.Node, spec model.FlatFileSource) (_ *flatFileSource, err error) {
	s := &flatFileSource{FlatFileSource: spec, node: node, columns: node.Outputs[0].Added}
	if s.layout, err = env.file(spec.Connection); err != nil {
		return nil, err
	}
	for _, column := range s.columns {
		if err := checkFastParse(column); err != nil {
			return nil, fmt.Errorf("column %q: %w", column.Name, err)
		}
	}
	fields := each(s.columns, func(c plan.Column) flatfile.Field { return flatfile.Field{Name: c.External, FastParse: c.FastParse} })
	for i := range s.lanes {
		if s.lanes[i].parser, err = flatfile.NewParser(s.layout, fields, spec.RetainNulls); err != nil {
			return nil, err
		}
	}
	return s, nil
}

func (s *flatFileSource) Open(*dataflow.Thread) (err error) {
	s.reader, err = flatfile.Open(s.layout)
	return err
}

func (s *flatFileSource) Close(*dataflow.Thread, bool) error {
	if s.reader == nil {
		return nil
	}
	return s.reader.Close()
}

func (s *flatFileSource) Produce(t *dataflow.Thread) error {
	limit := rowLimit(s.MaxRows)
	for left := limit; left > 0; {
		if atEnd, err := s.reader.AtEnd(); atEnd || err != nil {
			return err
		}
		buffer, err := t.Acquire(0)
		if err != nil {
			return err
		}
		lane := &s.lanes[buffer.Lane]
		if err := s.reader.Next(&lane.block, int(min(left, int64(buffer.Capacity)))); err != nil {
			return err
		}
		left -= int64(lane.block.Rows)
		t.Send(buffer, dataflow.Step{
			Work:    func(*dataflow.Thread, *dataflow.Batch) error { return s.parse(lane, buffer) },
			InOrder: func(t *dataflow.Thread, _ *dataflow.Batch) error { return s.redirect(t, lane) },
		})
		if left == 0 { // unless some of those rows turn out to be empty lines
			if err := t.Drain(0); err != nil {
				return err
			}
			left = limit - s.parsed.Load()
		}
	}
	return nil
}

func rowLimit(maxRows int64) int64 {
	if maxRows > 0 {
		return maxRows
	}
	return math.MaxInt64
}

func (s *flatFileSource) parse(lane *fileLane, buffer *dataflow.Buffer) error {
	lane.vectors = pick(lane.vectors, &buffer.Batch, s.columns)
	rows, faults, err := lane.parser.Parse(&lane.block, lane.vectors)
	buffer.SetSize(rows)
	s.parsed.Add(int64(rows))
	lane.redirected, lane.bad = lane.redirected[:0], lane.bad[:0]
	for _, fault := range faults {
		column := s.columns[fault.Field]
		switch disposition, _ := flatFileCodes.classify(fault.Err, column.Dispositions); {
		case disposition == model.IgnoreFailure, len(lane.bad) > 0 && lane.bad[len(lane.bad)-1] == fault.Row:
		case disposition == model.RedirectRow && s.node.Output(model.Errors) >= 0:
			lane.redirected, lane.bad = append(lane.redirected, fault), append(lane.bad, fault.Row)
		default:
			return lane.parser.Explain(fault, column.Type)
		}
	}
	if len(lane.bad) > 0 {
		lane.good = appendExcept(lane.good[:0], buffer.Rows, lane.bad)
		buffer.Rows = lane.good
	}
	return err
}

// redirect sends a block's bad rows to the error output, as the text that they were.
func (s *flatFileSource) redirect(t *dataflow.Thread, lane *fileLane) error {
	output := s.node.Output(model.Errors)
	for faults := lane.redirected; len(faults) > 0; {
		buffer, err := t.Acquire(output)
		if err != nil {
			return err
		}
		columns := s.node.Outputs[output].Added
		buffer.SetSize(min(len(faults), buffer.Capacity))
		resetAll(&buffer.Batch, columns, buffer.Size)
		for row, fault := range faults[:buffer.Size] {
			_, code := flatFileCodes.classify(fault.Err, model.Dispositions{})
			describeError(&buffer.Batch, columns, row, code, s.columns[fault.Field].Number)
			for _, column := range columns {
				if column.Type.Kind.IsText() {
					buffer.Columns[column.Slot].SetBytes(row, bytes.ToValidUTF8(lane.block.Data[fault.Text.Start:fault.Text.End], []byte("\uFFFD")))
				}
			}
		}
		faults = faults[buffer.Size:]
		t.Send(buffer, dataflow.Step{})
	}
	return nil
}
