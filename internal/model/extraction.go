package model

// Extraction says how a source asks a database for its rows. The zero value reads the table as it is.
type Extraction struct {
	// Streams above 1 reads so many ranges of a key at once.
	Streams int
	// FastFirstRows and MaxDOP are hints to the server. Zero gives none.
	FastFirstRows, MaxDOP int
	// NarrowTypes gives columns the smallest types that hold the table's values.
	NarrowTypes bool
	// These move work of the data flow into the query, where that is sure to give the same rows.
	PushCasts, PushAggregate, PushSort bool
}

// ColumnFacts is what a look at a table found out about one of its columns.
type ColumnFacts struct {
	// Name is spelled as in the database.
	Name string
	// Type is the source's type for it. Native says that the database holds it as such, and so compares
	// and computes as the data flow would. A date that is stored as text is not native.
	Type             Type
	Native, HasNulls bool
	// No text is longer than Longest, and all numbers lie from Least to Most, but for their fractions.
	Longest     int
	Least, Most int64
	// Bounded is false if there are no values to give those figures.
	Bounded bool
}

// PinColumnNumbers gives each column its place as its Number, so that it stays when others are removed.
func (f *DataFlow) PinColumnNumbers() {
	for column, number := range f.ColumnNumbers() {
		column.Number = number
	}
}

// ColumnNumbers returns the number by which an error row cites each column.
func (f *DataFlow) ColumnNumbers() map[*Column]int {
	numbers := map[*Column]int{}
	for _, component := range f.Components {
		for _, out := range component.Outputs {
			for i := range out.Columns {
				column := &out.Columns[i]
				if numbers[column] = len(numbers) + 1; column.Number != 0 {
					numbers[column] = column.Number
				}
			}
		}
	}
	return numbers
}
