package sqlite

import (
	"math/rand/v2"
	"testing"

	dbtest "github.com/ssistune/ssistune/internal/database/databasetest"
	"github.com/ssistune/ssistune/internal/decimal"
	"github.com/ssistune/ssistune/internal/model"
)

func TestDeclarations(t *testing.T) {
	for typeName, want := range map[string]string{
		"DT_BOOL": "BOOLEAN", "DT_I1": "INTEGER", "DT_UI4": "INTEGER", "DT_UI8": "DECIMAL_TEXT(20,0)", "DT_R4": "REAL",
		"DT_CY": "DECIMAL_TEXT(19,4)", "DT_NUMERIC(15,2)": "DECIMAL(15,2)", "DT_NUMERIC(16,2)": "DECIMAL_TEXT(16,2)",
		"DT_DBDATE": "DATE", "DT_DBTIMESTAMP": "TEXT", "DT_GUID": "TEXT", "DT_BYTES(4)": "BLOB", "DT_IMAGE": "BLOB", "DT_WSTR(4)": "TEXT",
	} {
		if got := declaration(dbtest.Vector(t, typeName).Type); got != want {
			t.Errorf("%s is declared as %s, want %s", typeName, got, want)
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
		db, v := newDatabase(t, "CREATE TABLE t (v NUMERIC)"), dbtest.Vector(t, typeName, values...)
		dbtest.Must(t, dbtest.Load(t, db, dbtest.ColumnV(v), v))
		dbtest.WantValues(t, dbtest.ReadAll(t, dbtest.Prepare(t, db, dbtest.SelectV("")), typeName), values...)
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
			db, v := newDatabase(t, "CREATE TABLE t (v "+test.declared+")"), dbtest.Vector(t, test.typeName, dbtest.Null, test.value)
			err := dbtest.Load(t, db, dbtest.ColumnV(v), v)
			if test.stored == refused {
				dbtest.WantError(t, err, "table t, row 2, column v: ")
				dbtest.WantError(t, err, test.value)
				dbtest.WantError(t, err, "declare the column as TEXT")
				return
			}
			dbtest.Must(t, err)
			dbtest.WantValues(t, seen(t, db, "SELECT quote(v) FROM t"), dbtest.Null, test.stored)
		})
	}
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
		dbtest.WantValues(t, dbtest.ReadAll(t, dbtest.Prepare(t, newDatabase(t, ""), dbtest.SelectV("SELECT "+test.literal+" AS v")), test.typeName), test.want)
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
		_, err := dbtest.Read(t, dbtest.Prepare(t, db, dbtest.SelectV("SELECT NULL AS v UNION ALL SELECT "+test.literal)), test.typeName, 10)
		dbtest.WantError(t, err, "test.db: the query, row 2, column v: "+test.want+" ("+test.typeName+")")
	}
}
