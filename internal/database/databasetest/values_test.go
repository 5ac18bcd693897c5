package databasetest

import (
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/ssistune/ssistune/internal/database"
	"github.com/ssistune/ssistune/internal/model"
	"github.com/ssistune/ssistune/internal/vector"
	"github.com/ssistune/ssistune/internal/vector/vectortest"
)

var (
	nines = strings.Repeat("9", 38)
	texts = []string{"", " ", "trailing  ", "007", "1e5", "it's \"so\"", `\N`, "line\r\nbreak", "€ é ÿ"}
)

var extremes = map[string][]string{
	"DT_BOOL":                 {"True", "False"},
	"DT_I1":                   {"-128", "127"},
	"DT_I2":                   {"-32768", "32767"},
	"DT_I4":                   {"-2147483648", "2147483647"},
	"DT_I8":                   {"-9223372036854775808", "9223372036854775807"},
	"DT_UI1":                  {"0", "255"},
	"DT_UI2":                  {"65535"},
	"DT_UI4":                  {"4294967295"},
	"DT_UI8":                  {"0", "9223372036854775808", "18446744073709551615"},
	"DT_R4":                   {"0.1", "-3.4028235E+38", "1.1754944E-38"},
	"DT_R8":                   {"0.30000000000000004", "5", "-1.7976931348623157E+308", "2.2250738585072014E-308"},
	"DT_CY":                   {"-922337203685477.5808", "922337203685477.5807", "1.5000"},
	"DT_DECIMAL(28)":          {"7.9228162514264337593543950335"},
	"DT_NUMERIC(15,2)":        {"9999999999999.99", "-0.01", "0.00", "17.00", "10000.00"},
	"DT_NUMERIC(15,15)":       {"0.999999999999999", "0.000000000000001"},
	"DT_NUMERIC(16,2)":        {"99999999999999.99"},
	"DT_NUMERIC(38,0)":        {nines, "-" + nines, "18446744073709551616"},
	"DT_NUMERIC(38,38)":       {"0." + nines, "-0." + strings.Repeat("0", 37) + "1"},
	"DT_DBTIME":               {"00:00:00", "23:59:59"},
	"DT_DBTIME2(6)":           {"23:59:59.999999"},
	"DT_DBTIME2(7)":           {"23:59:59.9999999"},
	"DT_DBDATE":               {"0001-01-01", "1999-12-31", "9999-12-31"},
	"DT_DATE":                 {"1899-12-30 00:00:00"},
	"DT_FILETIME":             {"1601-01-01 00:00:00.001"},
	"DT_DBTIMESTAMP":          {"1753-01-01 00:00:00", "9999-12-31 23:59:59.997", "2024-02-29 12:00:00.001"},
	"DT_DBTIMESTAMP2(6)":      {"0001-01-01 00:00:00.000001", "9999-12-31 23:59:59.999999"},
	"DT_DBTIMESTAMP2(7)":      {"0001-01-01 00:00:00.0000001", "9999-12-31 23:59:59.9999999"},
	"DT_DBTIMESTAMPOFFSET(3)": {"2024-02-29 23:30:00.123 -14:00", "2024-01-01 00:00:00.000 +05:45"},
	"DT_GUID":                 {"{00112233-4455-6677-8899-AABBCCDDEEFF}"},
	"DT_BYTES(4)":             {"", "00FF0080", "0100"},
	"DT_IMAGE":                {"", strings.Repeat("00FF", 200_000)},
	"DT_STR(20,1252)":         texts,
	"DT_WSTR(4)":              {"é漢😀", "שלום", "Ελλά", ""},
	"DT_TEXT(1252)":           texts,
	"DT_NTEXT":                {"", "a", strings.Repeat("é漢😀", 50_000), "b"},
}

// roundTrip fails the test if a value changes, and returns the error of a load that is refused.
func (r rig) roundTrip(v *vector.Vector, rowByRow bool) error {
	k, got := counting(v.Len()), vector.New(v.Type)
	if err := Load(r.t, r, r.target(rowByRow, v, k), v, k); err != nil {
		return err
	}
	_, err := Prepare(r.t, r, r.selectV("SELECT v FROM {t} ORDER BY k")).Read(r.t.Context(), []*vector.Vector{got}, v.Len()+1)
	Must(r.t, err)
	WantValues(r.t, vectortest.Values(got), vectortest.Values(v)...)
	return nil
}

// skipIfShort spares the race detector the tests that make hundreds of tables, and have nothing for it to find.
func skipIfShort(t *testing.T) {
	if testing.Short() {
		t.Skip("makes a table for each type")
	}
}

func TestTheExtremesHaveEveryKind(t *testing.T) {
	tested := map[model.Kind]bool{}
	for typeName := range extremes {
		tested[Vector(t, typeName).Type.Kind] = true
	}
	for kind := model.Bool; kind <= model.NText; kind++ {
		if !tested[kind] {
			t.Errorf("%s has no case", kind)
		}
	}
}

func TestExtremesComeBackAsTheyWent(t *testing.T) {
	skipIfShort(t)
	onEach(t, func(_ *testing.T, r rig) {
		for typeName, values := range extremes {
			r.run(typeName, func(t *testing.T, r rig) {
				v := Vector(t, typeName, slices.Concat([]string{Null}, values, []string{Null})...)
				r.bothWays(func(t *testing.T, r rig, rowByRow bool) { Must(t, r.roundTrip(v, rowByRow)) })
			})
		}
	})
}

func TestRandomValuesComeBackAsTheyWent(t *testing.T) {
	skipIfShort(t)
	onEach(t, func(_ *testing.T, r rig) {
		for i, columnType := range vectortest.Types {
			r.run(columnType.String(), func(t *testing.T, r rig) {
				Must(t, r.roundTrip(vectortest.Random(rand.New(rand.NewPCG(1, uint64(i))), columnType, 500), false))
			})
		}
	})
}

func TestOddValuesAreKeptOrRefusedByColumn(t *testing.T) {
	float := func(f float64) *vector.Vector {
		v := Vector(t, "DT_R8", "0")
		v.Floats[0] = f
		return v
	}
	tests := map[string]struct {
		v         *vector.Vector
		refusedBy []database.Product
	}{
		"NUL":      {Vector(t, "DT_WSTR(20)", "a\x00b"), []database.Product{database.PostgreSQL}},
		"late NUL": {Vector(t, "DT_WSTR(20)", "0123456789\x00"), []database.Product{database.PostgreSQL}},
		"NaN":      {float(math.NaN()), []database.Product{database.SQLite, database.SQLServer}},
		"infinity": {float(math.Inf(-1)), []database.Product{database.SQLServer}},
	}
	onEach(t, func(_ *testing.T, r rig) {
		for name, test := range tests {
			r.run(name, func(_ *testing.T, r rig) {
				r.bothWays(func(t *testing.T, r rig, rowByRow bool) {
					if err := r.roundTrip(test.v, rowByRow); slices.Contains(test.refusedBy, r.Product()) {
						WantError(t, err, "column v")
					} else {
						Must(t, err)
					}
				})
			})
		}
	})
}

func TestANarrowerColumnKeepsAValueOrRefusesIt(t *testing.T) {
	skipIfShort(t)
	onEach(t, func(_ *testing.T, r rig) {
		for _, test := range []struct{ column, typeName, fits, tooMuch string }{
			{"DT_I2", "DT_I4", "-32768", "32768"},
			{"DT_I4", "DT_I8", "2147483647", "-2147483649"},
			{"DT_I4", "DT_NUMERIC(9,2)", "3.00", "3.50"},
			{"DT_NUMERIC(5,2)", "DT_NUMERIC(9,3)", "999.990", "1000.000"},
			{"DT_NUMERIC(5,2)", "DT_NUMERIC(9,3)", "-1.230", "1.235"},
			{"DT_NUMERIC(5,2)", "DT_I4", "-999", "1000"},
			{"DT_R4", "DT_R8", "0.5", "0.30000000000000004"},
			{"DT_WSTR(3)", "DT_WSTR(9)", "é漢c", "abcd"},
			{"DT_WSTR(3)", "DT_WSTR(9)", "ab ", "abc "},
			{"DT_DBDATE", "DT_DBTIMESTAMP", "2024-02-29 00:00:00", "2024-02-29 00:00:01"},
			{"DT_DBTIMESTAMP2(3)", "DT_DBTIMESTAMP2(7)", "2024-02-29 08:00:00.1230000", "2024-02-29 08:00:00.1230001"},
			{"DT_DBTIME2(0)", "DT_DBTIME2(3)", "23:59:59.000", "23:59:59.500"},
		} {
			r.run(test.tooMuch+" into "+test.column, func(_ *testing.T, r rig) {
				r.bothWays(func(t *testing.T, r rig, rowByRow bool) {
					r.exec("CREATE TABLE {t} (v " + r.Declaration(Vector(t, test.column).Type) + ", k integer)")
					// A declaration limits nothing in SQLite.
					if both := Vector(t, test.typeName, test.fits, test.tooMuch); r.Product() == database.SQLite {
						Must(t, r.roundTrip(both, rowByRow))
					} else {
						WantError(t, Load(t, r, r.target(rowByRow, both), both), "column v")
						Must(t, r.roundTrip(Vector(t, test.typeName, test.fits), rowByRow))
					}
				})
			})
		}
	})
}

func TestReadingNamesAValueThatDoesNotFit(t *testing.T) {
	skipIfShort(t)
	onEach(t, func(_ *testing.T, r rig) {
		for _, test := range []struct{ stored, value, typeName string }{
			{"DT_I4", "256", "DT_UI1"},
			{"DT_I8", "-1", "DT_UI8"},
			{"DT_I8", "2147483648", "DT_I4"},
			{"DT_NUMERIC(9,3)", "1.5", "DT_I4"},
			{"DT_NUMERIC(9,3)", "1.005", "DT_NUMERIC(15,2)"},
			{"DT_WSTR(9)", "abc", "DT_WSTR(2)"},
			{"DT_WSTR(10)", "2023-02-29", "DT_DBDATE"},
			{"DT_BYTES(9)", "414243", "DT_BYTES(2)"},
			{"DT_DBTIMESTAMP2(6)", "2024-02-29 08:00:00.123456", "DT_DBTIMESTAMP2(3)"},
		} {
			r.run(test.value+" as "+test.typeName, func(t *testing.T, r rig) {
				v := Vector(t, test.stored, test.value)
				Must(t, Load(t, r, r.target(false, v), v))
				_, err := Read(t, Prepare(t, r, r.selectV("")), test.typeName, 10)
				WantError(t, err, "row 1", "column v")
			})
		}
	})
}
