package sqlite

import (
	"math"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/ssistune/ssistune/internal/decimal"
	"github.com/ssistune/ssistune/internal/model"
)

func TestEveryTypeComesBackAsItWent(t *testing.T) {
	nines := strings.Repeat("9", 38)
	texts := []string{"", " ", "007", "1e5", "it's \"so\"", "a\x00b", "line\r\nbreak"}
	tests := []struct {
		typeName, declared string
		values             []string
	}{
		{"DT_BOOL", "BOOLEAN", []string{"True", "False"}},
		{"DT_I1", "INTEGER", []string{"-128", "127"}},
		{"DT_I2", "INTEGER", []string{"-32768", "32767"}},
		{"DT_I4", "INTEGER", []string{"-2147483648", "2147483647"}},
		{"DT_I8", "INTEGER", []string{"-9223372036854775808", "9223372036854775807"}},
		{"DT_UI1", "INTEGER", []string{"0", "255"}},
		{"DT_UI2", "INTEGER", []string{"65535"}},
		{"DT_UI4", "INTEGER", []string{"4294967295"}},
		{"DT_UI8", "DECIMAL_TEXT(20,0)", []string{"0", "9223372036854775808", "18446744073709551615"}},
		{"DT_R4", "REAL", []string{"0.1", "-3.4028235E+38", "1E-45"}},
		{"DT_R8", "REAL", []string{"0.30000000000000004", "5", "-1.7976931348623157E+308", "5E-324"}},
		{"DT_CY", "DECIMAL_TEXT(19,4)", []string{"-922337203685477.5808", "922337203685477.5807", "1.5000"}},
		{"DT_DECIMAL(28)", "DECIMAL_TEXT(29,28)", []string{"7.9228162514264337593543950335"}},
		{"DT_NUMERIC(15,2)", "DECIMAL(15,2)", []string{"9999999999999.99", "-0.01", "0.00", "17.00"}},
		{"DT_NUMERIC(15,15)", "DECIMAL(15,15)", []string{"0.999999999999999", "0.000000000000001"}},
		{"DT_NUMERIC(16,2)", "DECIMAL_TEXT(16,2)", []string{"99999999999999.99"}},
		{"DT_NUMERIC(38,0)", "DECIMAL_TEXT(38,0)", []string{nines, "-" + nines}},
		{"DT_NUMERIC(38,38)", "DECIMAL_TEXT(38,38)", []string{"0." + nines}},
		{"DT_DBTIME", "TEXT", []string{"00:00:00", "23:59:59"}},
		{"DT_DBTIME2(7)", "TEXT", []string{"23:59:59.9999999"}},
		{"DT_DBDATE", "DATE", []string{"0001-01-01", "9999-12-31"}},
		{"DT_DATE", "TEXT", []string{"1899-12-30 00:00:00"}},
		{"DT_FILETIME", "TEXT", []string{"1601-01-01 00:00:00.001"}},
		{"DT_DBTIMESTAMP", "TEXT", []string{"9999-12-31 23:59:59.997"}},
		{"DT_DBTIMESTAMP2(7)", "TEXT", []string{"0001-01-01 00:00:00.0000001", "9999-12-31 23:59:59.9999999"}},
		{"DT_DBTIMESTAMPOFFSET(3)", "TEXT", []string{"2024-02-29 23:30:00.123 -14:00", "2024-01-01 00:00:00.000 +05:45"}},
		{"DT_GUID", "TEXT", []string{"{00112233-4455-6677-8899-AABBCCDDEEFF}"}},
		{"DT_BYTES(4)", "BLOB", []string{"", "00FF0080"}},
		{"DT_IMAGE", "BLOB", []string{strings.Repeat("00FF", 50_000)}},
		{"DT_STR(20,1252)", "TEXT", texts},
		{"DT_WSTR(4)", "TEXT", []string{"é漢😀"}},
		{"DT_TEXT(1252)", "TEXT", texts},
		{"DT_NTEXT", "TEXT", []string{"a", strings.Repeat("é", 100_000), "b"}},
	}
	tested := map[model.Kind]bool{}
	for _, test := range tests {
		tested[typeNamed(t, test.typeName).Kind] = true
		t.Run(test.typeName, func(t *testing.T) {
			db, values := newDatabase(t, ""), append([]string{null}, test.values...)
			v := vectorOf(t, test.typeName, values...)
			must(t, load(t, db, columnV(v), v))
			wantValues(t, readAll(t, prepare(t, db, selectV("")), test.typeName), values...)
			wantValues(t, seen(t, db, "SELECT type FROM pragma_table_info('t')"), test.declared)
		})
	}
	for kind := model.Bool; kind <= model.NText; kind++ {
		if !tested[kind] {
			t.Errorf("%s has no case", kind)
		}
	}
}

func TestFifteenDigitsSurviveAFloatAtEveryScale(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for _, scale := range []int{0, 1, 2, 7, 15, 23, 38} {
		typeName := model.NumericType(38, scale).String()
		values := make([]string, 2000)
		for i := range values {
			values[i] = string(decimal.FromInt64(random.Int64N(2e15-1)-1e15+1).Append(nil, scale))
		}
		db, v := newDatabase(t, "CREATE TABLE t (v NUMERIC)"), vectorOf(t, typeName, values...)
		must(t, load(t, db, columnV(v), v))
		wantValues(t, readAll(t, prepare(t, db, selectV("")), typeName), values...)
	}
}

func TestAUsersColumnKeepsAValueOrRefusesIt(t *testing.T) {
	const refused = ""
	for _, test := range []struct{ declared, typeName, value, stored string }{
		{"DECIMAL(38,2)", "DT_NUMERIC(38,2)", "12345678901234.56", refused},
		{"DECIMAL(38,2)", "DT_NUMERIC(38,2)", "1234567890123.45", "1234567890123.45"},
		{"NUMERIC", "DT_NUMERIC(38,20)", "1.5", "1.5"},
		{"NUMERIC", "DT_NUMERIC(38,2)", "9223372036854775807", "9223372036854775807"},
		{"NUMERIC", "DT_NUMERIC(38,0)", "9223372036854775808", refused},
		{"INTEGER", "DT_UI8", "9223372036854775808", refused},
		{"REAL", "DT_I8", "9007199254740993", refused},
		{"DOUBLE", "DT_NUMERIC(20,0)", "-9007199254740993", refused},
		{"REAL", "DT_I8", "3", "3.0"},
		{"INTEGER", "DT_WSTR(9)", "01067", refused},
		{"INTEGER", "DT_WSTR(20)", "+4930123456", refused},
		{"INTEGER", "DT_WSTR(9)", "12E3", refused},
		{"NUMERIC", "DT_WSTR(30)", "0.1234567890123456789", refused},
		{"NUMERIC", "DT_WSTR(30)", "12345678901234567890", refused},
		{"INTEGER", "DT_WSTR(9)", "90210", "90210"},
		{"NUMERIC", "DT_WSTR(9)", "-0.50", "-0.5"},
		{"INTEGER", "DT_WSTR(9)", "n/a", "'n/a'"},
		{"VARCHAR(40)", "DT_NUMERIC(38,2)", "12345678901234567890.10", "'12345678901234567890.10'"},
		{"TEXT", "DT_R8", "0.30000000000000004", "'0.30000000000000004'"},
		{"", "DT_NUMERIC(38,2)", "1.5", "1.5"},
		{"", "DT_NUMERIC(38,2)", "12345678901234567890.10", "'12345678901234567890.10'"},
	} {
		t.Run(test.value+" into "+test.declared, func(t *testing.T) {
			db, v := newDatabase(t, "CREATE TABLE t (v "+test.declared+")"), vectorOf(t, test.typeName, null, test.value)
			err := load(t, db, columnV(v), v)
			if test.stored == refused {
				wantError(t, err, "table t, row 2, column v: ")
				wantError(t, err, test.value)
				wantError(t, err, "declare the column as TEXT")
				return
			}
			must(t, err)
			wantValues(t, seen(t, db, "SELECT quote(v) FROM t"), null, test.stored)
		})
	}
}

func TestNaNDoesNotBecomeNull(t *testing.T) {
	v := vectorOf(t, "DT_R8", "0")
	v.Floats[0] = math.NaN()
	wantError(t, load(t, newDatabase(t, ""), columnV(v), v), "row 1, column v: NaN")
}

func TestReadingConvertsExactly(t *testing.T) {
	for _, test := range []struct{ literal, typeName, want string }{
		{"'42'", "DT_I4", "42"},
		{"42.0", "DT_I4", "42"},
		{"42", "DT_WSTR(2)", "42"},
		{"42", "DT_R8", "42"},
		{"0.1", "DT_WSTR(3)", "0.1"},
		{"0.1", "DT_R4", "0.1"},
		{"19.99", "DT_NUMERIC(38,20)", "19.99000000000000000000"},
		{"'2024-02-29T08:00:00'", "DT_DBTIMESTAMP", "2024-02-29 08:00:00"},
	} {
		wantValues(t, readAll(t, prepare(t, newDatabase(t, ""), selectV("SELECT "+test.literal+" AS v")), test.typeName), test.want)
	}
}

func TestReadingNamesAValueThatDoesNotFit(t *testing.T) {
	db := newDatabase(t, "")
	for _, test := range []struct{ literal, typeName, want string }{
		{"256", "DT_UI1", `"256" is out of range`},
		{"-1", "DT_UI8", `"-1" is out of range`},
		{"1.5", "DT_I4", `"1.5" would be truncated`},
		{"1.005", "DT_NUMERIC(15,2)", `"1.005" would be truncated`},
		{"'abc'", "DT_WSTR(2)", `"abc" would be truncated`},
		{"x'414243'", "DT_BYTES(2)", `"ABC" would be truncated`},
		{"x'FF'", "DT_WSTR(2)", `"\xff" is not UTF-8 text`},
		{"'2023-02-29'", "DT_DBDATE", `"2023-02-29" is not a valid value`},
	} {
		_, err := read(t, prepare(t, db, selectV("SELECT NULL AS v UNION ALL SELECT "+test.literal)), test.typeName, 10)
		wantError(t, err, "test.db: the query, row 2, column v: "+test.want+" ("+test.typeName+")")
	}
}
