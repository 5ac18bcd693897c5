package model

import "slices"

// DataFlow is a graph of components, with the settings of its Data Flow task.
type DataFlow struct {
	Settings
	Components []Component
	Paths      []Path
	// The temp paths list folders, separated by semicolons. Empty stands for TEMP.
	BufferTempStoragePath, BLOBTempStoragePath string
}

// Settings are the tuning properties of a Data Flow task, under their SSIS names.
type Settings struct {
	DefaultBufferSize    int
	DefaultBufferMaxRows int
	AutoAdjustBufferSize bool
	EngineThreads        int
	RunInOptimizedMode   bool
}

// DefaultSettings returns what SSIS gives a new Data Flow task.
func DefaultSettings() Settings {
	return Settings{DefaultBufferSize: 10 << 20, DefaultBufferMaxRows: 10_000, EngineThreads: 10, RunInOptimizedMode: true}
}

// Path leads from an output to an input.
type Path struct{ From, To RefID }

// Component is a source, a transformation or a destination.
type Component struct {
	RefID   RefID
	Name    string
	Spec    Spec
	Inputs  []Input
	Outputs []Output
	// HasSideEffects is set if a file says that it does more than put rows out.
	HasSideEffects bool
	// SkipsValidation is ValidateExternalMetadata turned off.
	SkipsValidation bool
	// LocaleID is 0 if it is inherited.
	LocaleID int
	Saved
}

// Input receives rows. It lists only the columns that the component needs whatever it puts out.
type Input struct {
	RefID   RefID
	Name    string
	Columns []InputColumn
	// Dispositions apply to a row that a destination or a command fails on.
	Dispositions
	// ExternalColumns are those of the table or file, mapped or not, or the parameters of a command.
	ExternalColumns []TableColumn
	Line            int
}

// InputColumn cites a column from upstream.
type InputColumn struct {
	Lineage LineageID
	// External names the file or table column that it is written to or joined with.
	External string
	// SortKey is its position among a Sort's keys, from 1, and negative for descending order.
	// In a Merge or a Merge Join, it is its position among the keys that the input is sorted by.
	SortKey    int
	Comparison Comparison
	// Written is set if the component changes it in place, in a way that the model does not describe.
	Written bool
	// Change is its part in a Slowly Changing Dimension.
	Change ChangeType
	Line   int
}

// Output sends rows on.
type Output struct {
	RefID RefID
	Name  string
	// SynchronousInput names the input whose buffers it passes on, with Columns added. An output
	// without one is asynchronous: it fills buffers of its own, and starts an execution tree.
	SynchronousInput RefID
	Role             Role
	// Condition is the expression that selects rows for an output of a Conditional Split.
	Condition string
	// Dispositions apply to failures of a whole row: of Condition, or of a Lookup to find a match.
	Dispositions
	Columns []Column
	// IsSorted is an unchecked promise that rows come in the order of the columns' SortKey.
	IsSorted bool
	// Synchronous outputs that share an ExclusionGroup other than 0 divide the rows between them.
	ExclusionGroup int
	// ExternalColumns are all those of the table, query or file that a source reads.
	ExternalColumns []TableColumn
	Saved
}

// Role says which rows take an output.
type Role uint8

const (
	// Main takes the rows that the component handled.
	Main Role = iota
	// Unmatched takes those that met no condition of a split, or no reference row of a Lookup.
	Unmatched
	// Errors takes the rows that were redirected.
	Errors
)

// The names of the columns that an error output adds.
const (
	ErrorCodeColumn   = "ErrorCode"
	ErrorColumnColumn = "ErrorColumn"
	ErrorRowColumn    = "Flat File Source Error Output Column"
)

// LineageID identifies a column from the output that defines it to the end of its execution tree.
type LineageID string

// Column is defined by an output. One that repeats a lineage id from upstream replaces that column.
type Column struct {
	Lineage LineageID
	Name    string
	Type    Type
	// From lists the columns that its value is made from.
	From []LineageID
	// External names the file or table column that it is read from.
	External    string
	Expression  string
	Aggregation Aggregation
	FastParse   bool
	Dispositions
	// SortKey is its position among the keys of a sorted output, from 1, and negative for descending order.
	SortKey    int
	Comparison Comparison
	// RefID is set in a column from a file. It differs from Lineage in one that replaces another.
	RefID RefID
	// Number is what an error row cites it by. Zero stands for its place among all the columns of the flow.
	Number int
	Saved
}

// Comparison holds SSIS's flags for comparing strings, such as 1 to ignore case. Zero ignores nothing.
type Comparison int

// Dispositions say what becomes of a row with a bad value, and of one with a value too long.
type Dispositions struct{ OnError, OnTruncation Disposition }

// Disposition is one way to handle such a row.
type Disposition uint8

// The dispositions. An ignored error gives NULL, an ignored truncation the shortened value.
const (
	FailComponent Disposition = iota
	RedirectRow
	IgnoreFailure
)

// Redirects reports whether some failure sends rows to the error output.
func (d Dispositions) Redirects() bool {
	return d.OnError == RedirectRow || d.OnTruncation == RedirectRow
}

// Aggregation is what an Aggregate computes for an output column.
type Aggregation uint8

// The aggregations, numbered as in package files.
const (
	GroupBy Aggregation = iota
	Count
	CountAll
	CountDistinct
	Sum
	Average
	Minimum
	Maximum
)

func (f *DataFlow) clone() *DataFlow {
	clone := new(*f)
	clone.Components, clone.Paths = slices.Clone(f.Components), slices.Clone(f.Paths)
	for i := range clone.Components {
		c := &clone.Components[i]
		c.Inputs, c.Outputs = slices.Clone(c.Inputs), slices.Clone(c.Outputs)
		for j := range c.Inputs {
			c.Inputs[j].Columns = slices.Clone(c.Inputs[j].Columns)
		}
		for j := range c.Outputs {
			c.Outputs[j].Columns = cloneColumns(c.Outputs[j].Columns)
		}
	}
	return clone
}

func cloneColumns(columns []Column) []Column {
	columns = slices.Clone(columns)
	for i := range columns {
		columns[i].From = slices.Clone(columns[i].From)
	}
	return columns
}
