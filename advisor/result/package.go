package result

// Package is the shape of a package under its baseline settings.
type Package struct {
	Path      string     `json:"path"`
	DataFlows []DataFlow `json:"data_flows"`
}

// DataFlow is one Data Flow task.
type DataFlow struct {
	Name string `json:"name"`
	// Components are ordered so that each follows all that feed it.
	Components []Component `json:"components"`
	Paths      []Path      `json:"paths"`
	Trees      []Tree      `json:"trees"`
}

// Component is a source, transformation or destination.
type Component struct {
	RefID string `json:"ref_id"`
	Name  string `json:"name"`
	// Kind is the designer's name for it, such as "Lookup".
	Kind  string `json:"kind"`
	Stage Stage  `json:"stage"`
}

// Stage is one of the three parts of a data flow.
type Stage string

// The stages, in the order that rows pass them.
const (
	Source         Stage = "source"
	Transformation Stage = "transformation"
	Destination    Stage = "destination"
)

// Path carries rows between two components, named by their refIds.
type Path struct {
	From string `json:"from"`
	To   string `json:"to"`
	// Output names the output of From that the path leaves by.
	Output string `json:"output"`
}

// Tree is an execution tree: the components that work on the buffers of one asynchronous output.
type Tree struct {
	// Components holds refIds, the producer's first.
	Components []string `json:"components"`
	// RowBytes is an estimate: Microsoft does not publish the layout of a buffer.
	RowBytes      int `json:"row_bytes"`
	RowsPerBuffer int `json:"rows_per_buffer"`
}

// File is the layout of a flat file, as it was suggested or given.
type File struct {
	Path      string `json:"path"`
	Delimiter string `json:"delimiter"`
	Header    bool   `json:"header"`
	SkipLines int    `json:"skip_lines"`
	CodePage  int    `json:"code_page"`
	// Decimal is "point" or "comma".
	Decimal string `json:"decimal"`
	// DateOrder is "dmy" or "mdy", and absent when no date needs one.
	DateOrder string `json:"date_order,omitempty"`
	// Rows is how many rows the types were checked against.
	Rows    int64    `json:"rows"`
	Columns []Column `json:"columns"`
}

// Column is a column of a flat file.
type Column struct {
	Name string `json:"name"`
	// Type is an SSIS type, such as "DT_NUMERIC(10,2)".
	Type string `json:"type"`
	// Remark says why a column stays text, where that may come as a surprise.
	Remark string `json:"remark,omitempty"`
}
