package suggest

import (
	"bytes"
	"cmp"
	"encoding/csv"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/ssistune/ssistune/internal/flatfile"
	"github.com/ssistune/ssistune/internal/model"
	"github.com/ssistune/ssistune/internal/units"
)

const (
	// headBytes is how much of a file its layout is judged by.
	headBytes = 1 * units.MB
	// maxColumns is SQLite's limit, and about twice SQL Server's.
	maxColumns = 2000
)

// delimiters are in the order that settles a tie: commas are the likeliest to be a part of the data.
var delimiters = []string{"\t", "|", ";", ","}

// record is a row of the head of a file.
type record struct {
	line   int
	fields []string
}

func guessLayout(path string, given Given) (*model.FlatFile, error) {
	layout := &model.FlatFile{Path: path, CodePage: cmp.Or(given.CodePage, model.UTF8), Qualifier: '"', SkipEmptyRows: true}
	if given.Qualifier != nil {
		layout.Qualifier = *given.Qualifier
	}
	head, err := readHead(layout)
	if err != nil {
		return nil, err
	}
	firstLine := 1
	if given.SkipLines != nil {
		for ; firstLine <= *given.SkipLines && head != ""; firstLine++ {
			_, head, _ = strings.Cut(head, "\n")
		}
	}
	layout.Delimiter = cmp.Or(given.Delimiter, guessDelimiter(head, layout.Qualifier))
	records := splitHead(head, layout.Delimiter, layout.Qualifier, firstLine)
	if len(records) == 0 {
		return nil, fmt.Errorf("%s has no rows", path)
	}
	width, _ := usualWidth(records)
	if width > maxColumns {
		return nil, fmt.Errorf("%s has %d columns, and the limit is %d", path, width, maxColumns)
	}
	titles := 0
	if given.SkipLines == nil {
		titles = max(0, slices.IndexFunc(records, func(r record) bool { return !isTitle(r, width) }))
	}
	layout.SkipLines = records[titles].line - 1
	if err := nameColumns(layout, records[titles:], given.Header); err != nil {
		return nil, err
	}
	// Only a header shows that what lies above it is not a damaged row.
	if titles > 0 && !layout.Header {
		return nil, &flatfile.Error{Path: path, Line: records[0].line, Err: fmt.Errorf(
			"it does not fill the %d columns of the rows below; if it is a title, say --skip-lines %d, and otherwise say --skip-lines 0 or check --delimiter", width, layout.SkipLines)}
	}
	return layout, nil
}

// readHead returns the first whole lines, ended by LF, and notes how the file ends them.
func readHead(layout *model.FlatFile) (string, error) {
	text, err := flatfile.OpenText(layout.Path, layout.CodePage)
	if err != nil {
		return "", err
	}
	defer text.Close()
	head, err := io.ReadAll(io.LimitReader(text, headBytes))
	if err != nil {
		return "", err
	}
	if bytes.IndexByte(head, 0) >= 0 {
		return "", fmt.Errorf("%s is not a text file, or is UTF-16 without a byte order mark (--code-page 1200)", layout.Path)
	}
	isCut := len(head) == headBytes
	crs, lfs := bytes.Count(head, []byte("\r")), bytes.Count(head, []byte("\n"))
	switch crlfs := bytes.Count(head, []byte("\r\n")); {
	case crlfs > 0:
		layout.RowDelimiter = "\r\n"
	case crs > lfs:
		layout.RowDelimiter = "\r"
		head = bytes.ReplaceAll(bytes.ReplaceAll(head, []byte("\n"), []byte(" ")), []byte("\r"), []byte("\n"))
	default:
		layout.RowDelimiter = "\n"
	}
	if end := bytes.LastIndexByte(head, '\n'); isCut && end >= 0 {
		head = head[:end]
	}
	return string(head), nil
}

// splitHead returns the rows that are not empty. It forgives bad quoting, which the real reader will report.
func splitHead(head, delimiter string, qualifier byte, firstLine int) (records []record) {
	// Package csv wants a delimiter of one character, and knows only one qualifier.
	const separator, otherQuote = "\x1f", "\x1e"
	swaps := []string{delimiter, separator}
	if qualifier != '"' {
		swaps = append(swaps, `"`, otherQuote, string(qualifier), `"`)
	}
	restore := strings.NewReplacer(separator, delimiter, otherQuote, `"`, `"`, string(qualifier))
	reader := csv.NewReader(strings.NewReader(strings.NewReplacer(swaps...).Replace(head)))
	reader.Comma, reader.LazyQuotes, reader.FieldsPerRecord = rune(separator[0]), true, -1
	for {
		fields, err := reader.Read()
		if err != nil {
			return records
		}
		for i := range fields {
			fields[i] = strings.TrimSpace(restore.Replace(fields[i]))
		}
		if line, _ := reader.FieldPos(0); filled(fields) > 0 {
			records = append(records, record{firstLine + line - 1, fields})
		}
	}
}

func filled(fields []string) (n int) {
	for _, field := range fields {
		if field != "" {
			n++
		}
	}
	return n
}

// usualWidth returns the commonest number of fields, and the share of rows that have it.
func usualWidth(records []record) (width int, share float64) {
	counts := map[int]int{}
	for _, r := range records {
		n := len(r.fields)
		if counts[n]++; counts[n] > counts[width] || counts[n] == counts[width] && n > width {
			width = n
		}
	}
	return width, float64(counts[width]) / float64(max(1, len(records)))
}

func guessDelimiter(head string, qualifier byte) string {
	best, bestShare := "", 0.0
	for _, delimiter := range delimiters {
		if width, share := usualWidth(splitHead(head, delimiter, qualifier, 1)); width > 1 && share > bestShare {
			best, bestShare = delimiter, share
		}
	}
	// In a file of one column, a comma is no reason to split. A row that does split is then an error.
	return cmp.Or(best, ",")
}

// isTitle allows for spreadsheets, which pad a title with delimiters.
func isTitle(r record, width int) bool {
	n := filled(r.fields)
	return width > 1 && (len(r.fields) < width-1 || len(r.fields) < width && width <= 3 || n == 1 && r.fields[0] != "" || width > 4 && n <= 2 && r.fields[0] != "")
}
