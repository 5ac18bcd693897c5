package workloads_test

import (
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/unicode"
)

const sales = `id,day,customer,zip,price,paid,note
1,2024-01-02,"Müller, Anna",01067,1234.50,true,first
2,2024-02-13,Bob,90210,-19.99,false,
3,2024-12-31,"the ""Café""",00501,0.75,true,call back
`

// loadedSales spells values as SQL does, which shows how each is stored.
var loadedSales = [][]string{
	{"1", "'2024-01-02'", "'Müller, Anna'", "'01067'", "1234.5", "1", "'first'"},
	{"2", "'2024-02-13'", "'Bob'", "'90210'", "-19.99", "0", "NULL"},
	{"3", "'2024-12-31'", `'the "Café"'`, "'00501'", "0.75", "1", "'call back'"},
}

func replaced(text string, pairs ...string) string {
	return strings.NewReplacer(pairs...).Replace(text)
}

// delimited changes the delimiter, and leaves alone the comma in a name.
func delimited(by string) string { return replaced(sales, ", ", ", ", ",", by) }

func dated(first, second, third string) string {
	return replaced(sales, "2024-01-02", first, "2024-02-13", second, "2024-12-31", third)
}

func TestAFileLoadsTheSameHoweverItWasSaved(t *testing.T) {
	encoded := func(e encoding.Encoding) string {
		text, err := e.NewEncoder().String(sales)
		must(t, err)
		return text
	}
	for name, test := range map[string]struct {
		text string
		file file
	}{
		"clean":                  {text: sales},
		"semicolons":             {text: delimited(";")},
		"tabs":                   {text: delimited("\t")},
		"pipes":                  {text: delimited("|")},
		"a space after each":     {text: delimited(", ")},
		"a space after some":     {text: replaced(delimited(", "), `, "`, `,"`)},
		"sep line":               {text: "sep=;\n" + delimited(";")},
		"decimal commas":         {text: replaced(delimited(";"), "1234.50", "1.234,50", ".", ",")},
		"thousands":              {text: replaced(sales, "1234.50", `"1,234.50"`)},
		"exponents":              {text: replaced(sales, "1234.50", "1.2345E+03")},
		"CRLF":                   {text: replaced(sales, "\n", "\r\n")},
		"CR":                     {text: replaced(sales, "\n", "\r")},
		"CRLF and LF":            {text: strings.Replace(sales, "\n", "\r\n", 2)},
		"no last line end":       {text: strings.TrimSpace(sales)},
		"empty rows":             {text: "\n" + replaced(sales, "\n", "\n\n , ,,,,,\n")},
		"trailing delimiters":    {text: replaced(sales, "\n", ",\n")},
		"title":                  {text: "Sales, by day\n" + sales},
		"padded title":           {text: "Sales,,,,,,\nExported,2024-12-31,,,,,\n,,,,,,\n" + sales},
		"letter case":            {text: replaced(sales, "true", "TRUE", "false", "False", "price", " Price ")},
		"day first":              {text: dated("02.01.2024", "13.02.2024", "31.12.2024")},
		"month first":            {text: dated("1/2/2024", "2/13/2024", "12/31/2024")},
		"month names":            {text: dated("2 Jan 2024", "13-FEB-2024", `"December 31, 2024"`)},
		"UTF-8 with a mark":      {text: "\uFEFF" + sales},
		"UTF-16 with a mark":     {text: encoded(unicode.UTF16(unicode.LittleEndian, unicode.UseBOM))},
		"UTF-16 without":         {encoded(unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM)), file{CodePage: 1200}},
		"Western Windows":        {encoded(charmap.Windows1252), file{CodePage: 1252}},
		"DOS":                    {encoded(charmap.CodePage850), file{CodePage: 850}},
		"a named delimiter":      {delimited(";"), file{Delimiter: "Semicolon"}},
		"a long delimiter":       {delimited("<|>"), file{Delimiter: "<|>"}},
		"another qualifier":      {replaced(sales, `""`, `"`, `"`, "'"), file{Qualifier: "'"}},
		"a title as wide as all": {"a,b,c,d,e,f,g\n" + sales, file{SkipLines: new(1)}},
	} {
		t.Run(name, func(t *testing.T) {
			out := t.TempDir()
			must(t, run(t, writeFile(t, "sales.csv", test.text), options{Out: out, File: test.file}))
			const all = "SELECT quote(id), quote(day), quote(customer), quote(zip), quote(price), quote(paid), quote(note) FROM sales"
			wantRows(t, query(t, filepath.Join(out, "sales.db"), all)[1:], loadedSales)
		})
	}
}

func TestOptionsSettleWhatIsAmbiguous(t *testing.T) {
	path, db := writeFile(t, "in.csv", "01/02/2024;1,234;007\n01/03/2024;not read;\n"), filepath.Join(t.TempDir(), "mine.db")
	for _, f := range []file{
		{DateOrder: "dmy", Decimal: "comma"},
		{DateOrder: "MDY", Decimal: "Point", Types: []string{"column 3 = i4"}},
	} {
		f.Table = `my "table"`
		must(t, run(t, filepath.Join("elsewhere", "in.csv"), options{Data: filepath.Dir(path), To: "sqlite:" + db, Rows: 1, File: f}))
	}
	wantRows(t, query(t, db, `SELECT quote("Column 1"), "Column 2", "Column 3" FROM "my ""table"""`)[1:],
		[][]string{{"'2024-02-01'", "1.234", "007"}, {"'2024-01-02'", "1234", "7"}})
}

func TestSpacesInTextAreKeptUnlessTheHeaderHasThemToo(t *testing.T) {
	out := t.TempDir()
	must(t, run(t, writeFile(t, "notes.csv", "id,note\n1, indented \n"), options{Out: out}))
	wantRows(t, query(t, filepath.Join(out, "notes.db"), "SELECT note FROM notes")[1:], [][]string{{" indented "}})
}

func TestALaterFileCannotLoseItsZerosToTheTypesOfTheFirst(t *testing.T) {
	o := options{Out: t.TempDir()}
	must(t, run(t, writeFile(t, "places.csv", "zip\n90210\n"), o))
	err := run(t, writeFile(t, "places.csv", "zip\n10001\n01067\n"), o)
	if want := `table places, row 2, column zip: "01067" would not be kept`; err == nil || !strings.Contains(err.Error(), want) {
		t.Errorf("got %v, want %s", err, want)
	}
	wantRows(t, query(t, filepath.Join(o.Out, "places.db"), "SELECT zip FROM places")[1:], [][]string{{"90210"}})
}
