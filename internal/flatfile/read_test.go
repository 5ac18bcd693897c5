package flatfile

import (
	"encoding/csv"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/google/go-cmp/cmp"

	"github.com/ssistune/ssistune/internal/model"
	"github.com/ssistune/ssistune/internal/vector"
)

// twoColumns returns a comma-separated file without a header.
func twoColumns(t *testing.T, content string) *model.FlatFile {
	t.Helper()
	path := filepath.Join(t.TempDir(), "in.csv")
	if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
		t.Fatal(err)
	}
	return &model.FlatFile{Path: path, CodePage: model.UTF8, Delimiter: ",", RowDelimiter: "\n", Qualifier: '"', Columns: []string{"a", "b"}}
}

// readAll returns a column for each type, read in blocks of so many rows.
func readAll(t *testing.T, layout *model.FlatFile, blockRows int, types ...model.Type) ([]*vector.Vector, error) {
	t.Helper()
	rows, err := OpenRows(layout, layout.Columns)
	if err != nil {
		return nil, err
	}
	defer rows.Close()
	var block, all []*vector.Vector
	for _, columnType := range types {
		block, all = append(block, vector.New(columnType)), append(all, vector.New(columnType))
	}
	for {
		n, err := rows.Read(t.Context(), block, blockRows)
		if n == 0 || err != nil {
			return all, err
		}
		for i, v := range all {
			v.Resize(v.Len() + n)
			for row := range n {
				v.Set(v.Len()-n+row, block[i], row)
			}
		}
	}
}

var anyText = model.Type{Kind: model.NText}

func readPairs(t *testing.T, layout *model.FlatFile, blockRows int) (pairs [][]string, err error) {
	t.Helper()
	columns, err := readAll(t, layout, blockRows, anyText, anyText)
	if err != nil {
		return nil, err
	}
	for row := range columns[0].Len() {
		pair := make([]string, 2)
		for i, v := range columns {
			if !v.IsNull(row) {
				pair[i] = string(v.Bytes(row))
			}
		}
		pairs = append(pairs, pair)
	}
	return pairs, nil
}

func TestEverySpellingGivesTheSameRows(t *testing.T) {
	want := [][]string{{"1", "é"}, {"2", "x"}}
	tests := map[string]struct {
		content string
		adjust  func(*model.FlatFile)
	}{
		"no last line end":    {content: "1,é\n2,x"},
		"CRLF":                {content: "1,é\r\n2,\"x\"\r\n"},
		"blank lines":         {content: "\n1,é\n \t\r\n\n2,x\n\n"},
		"quotes":              {content: "\"1\",\"é\"\n2,\"x\""},
		"trailing delimiters": {content: "1,é,\n2,x,,\n"},
		"byte order mark":     {content: "\xEF\xBB\xBF1,é\n2,x\n"},
		"UTF-16":              {content: "\xFF\xFE1\x00,\x00\xE9\x00\n\x002\x00,\x00x\x00"},
		"code page":           {"1,\xE9\n2,x\n", func(f *model.FlatFile) { f.CodePage = 1252 }},
		"CR":                  {"1,é\r2,x\r", func(f *model.FlatFile) { f.RowDelimiter = "\r" }},
		"long delimiter":      {"1|~|é\n\"2\"|~|x\n", func(f *model.FlatFile) { f.Delimiter = "|~|" }},
		"other qualifier":     {"'1','é'\n2,x\n", func(f *model.FlatFile) { f.Qualifier = '\'' }},
		"rows of delimiters":  {",\n1,é\n,,,\n2,x\n", func(f *model.FlatFile) { f.SkipEmptyRows = true }},
		"title and header":    {"\"Sales\n\na,\"b\nb\"\n1,é\n2,x\n", func(f *model.FlatFile) { f.SkipLines, f.Header = 2, true }},
	}
	for name, test := range tests {
		t.Run(name, func(t *testing.T) {
			layout := twoColumns(t, test.content)
			if test.adjust != nil {
				test.adjust(layout)
			}
			for _, blockRows := range []int{1, 2, 100} {
				if got, err := readPairs(t, layout, blockRows); err != nil || !cmp.Equal(got, want) {
					t.Errorf("in blocks of %d: got %q, %v", blockRows, got, err)
				}
			}
		})
	}
}

func TestErrorsNameTheirPlace(t *testing.T) {
	const twoLines = "1,\"x\ny\"\n"
	tests := map[string]string{
		twoLines + "z,x\n":        `line 3, column 1 (a): "z" is not a valid value (DT_I2)`,
		twoLines + "\n40000,x\n":  `line 4, column 1 (a): "40000" is out of range (DT_I2)`,
		twoLines + "2,long\n":     `line 3, column 2 (b): "long" would be truncated (DT_WSTR(3))`,
		twoLines + "2,\xE9\n":     `line 3, column 2 (b): "\xe9" is not UTF-8, so the file has another code page (DT_WSTR(3))`,
		twoLines + "2\n":          "line 3: the row has 1 field where 2 are expected",
		twoLines + "2,x,y\n":      "line 3: the row has 3 fields where 2 are expected",
		twoLines + "2,\"x\n3,y\n": "line 3: a quoted field is never closed",
		twoLines + "2,\"x\"y\n":   "line 3: a quoted field holds a quote that is not doubled",
	}
	for content, want := range tests {
		layout := twoColumns(t, content)
		for _, blockRows := range []int{1, 100} {
			_, err := readAll(t, layout, blockRows, model.Type{Kind: model.I2}, model.Type{Kind: model.WStr, Length: 3})
			if err == nil || err.Error() != layout.Path+", "+want {
				t.Errorf("%q in blocks of %d: got %v, want %s", content, blockRows, err, want)
			}
		}
	}
}

func TestRowPastTheLimitIsRefused(t *testing.T) {
	_, err := readPairs(t, twoColumns(t, "1,x\n"+strings.Repeat("y", MaxRowBytes+1)), 10)
	if want := "line 2: the row is longer than the limit of 64 MB"; err == nil || !strings.HasSuffix(err.Error(), want) {
		t.Errorf("got %v, want %s", err, want)
	}
}

func FuzzReadAgreesWithPackageCSV(f *testing.F) {
	for _, seed := range []string{"a,b\n", "\"a\"\"\",\"\n\"\n,\n", "a,\"b", "a\"b,c\n\"\",\"\"\"\"", "a,\"" + strings.Repeat("b\"\"\n", windowBytes) + "\"\n"} {
		f.Add(seed, uint8(1))
	}
	f.Fuzz(func(t *testing.T, content string, blockRows uint8) {
		layout := twoColumns(t, content)
		got, err := readPairs(t, layout, 1+int(blockRows))
		whole, wholeErr := readPairs(t, layout, 1+len(content))
		if (err == nil) != (wholeErr == nil) || !cmp.Equal(got, whole) {
			t.Fatalf("in blocks: %q, %v; at once: %q, %v", got, err, whole, wholeErr)
		}
		reader := csv.NewReader(strings.NewReader(content))
		reader.FieldsPerRecord = 2
		want, refused := reader.ReadAll()
		// Package csv keeps a byte order mark, and drops some carriage returns inside fields.
		if refused != nil || !utf8.ValidString(content) || strings.ContainsAny(content, "\r\uFEFF") {
			return
		}
		if err != nil || !slices.EqualFunc(got, want, slices.Equal) {
			t.Errorf("got %q, %v; want %q", got, err, want)
		}
	})
}
