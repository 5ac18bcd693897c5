package model

// Connection is a connection manager: a flat file if File is set, and otherwise a database.
type Connection struct {
	Name string
	DSN  string
	File *FlatFile
}

// UTF8 is the code page of UTF-8.
const UTF8 = 65001

// FlatFile is a delimited text file.
type FlatFile struct {
	Path      string
	CodePage  int
	Delimiter string
	// RowDelimiter is "\n", "\r\n" or "\r". A reader takes the first two for each other.
	RowDelimiter string
	// Qualifier quotes a field that holds a delimiter. Zero means that there is none.
	Qualifier byte
	// SkipLines is the number of lines above the header or the first row, such as a title.
	SkipLines int
	Header    bool
	// SkipEmptyRows passes over rows that hold only delimiters. Blank lines are always passed over.
	SkipEmptyRows bool
	Columns       []string
	Locale        Locale
}

// Locale says how text spells numbers and dates. The zero value reads 1,234.5 and ISO dates.
type Locale struct {
	DecimalComma bool
	DateOrder    DateOrder
}

// DateOrder settles dates such as 01/02/2024. A date that starts with a four-digit year, or names
// its month, needs none.
type DateOrder uint8

// The date orders. With UnknownOrder, a date that needs one is an error.
const (
	UnknownOrder DateOrder = iota
	DayFirst
	MonthFirst
)
