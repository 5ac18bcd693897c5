package postgres

import (
	"math/rand/v2"
	"strings"
	"testing"

	dbtest "github.com/ssistune/ssistune/internal/database/databasetest"
	"github.com/ssistune/ssistune/internal/model"
	"github.com/ssistune/ssistune/internal/textual"
	"github.com/ssistune/ssistune/internal/vector"
	"github.com/ssistune/ssistune/internal/vector/vectortest"
)

func TestAUsersColumnKeepsAValueOrRefusesIt(t *testing.T) {
	db := newDatabase(t, "CREATE TYPE mood AS ENUM ('calm'); CREATE DOMAIN code AS varchar(2); ALTER ROLE CURRENT_USER SET timezone = 'UTC'")
	// What starts with ! is part of a refusal.
	for _, test := range []struct{ declared, typeName, value, want string }{
		{"boolean", "DT_I4", "1", "t"},
		{"boolean", "DT_I4", "2", "!is not a valid value"},
		{"smallint", "DT_BOOL", "True", "1"},
		{"bigint", "DT_UI8", "9223372036854775808", "!is out of range"},
		{"integer", "DT_R8", "1E+3", "1000"},
		{"integer", "DT_R8", "1.5", "!would be rounded"},
		{"integer", "DT_WSTR(9)", "90210", "90210"},
		{"integer", "DT_WSTR(9)", "01067", "!is not a plain number"},
		{"integer", "DT_DBDATE", "2024-02-29", "!a DT_DBDATE cannot be stored exactly as integer"},
		{"real", "DT_I4", "16777217", "!would be rounded"},
		{"real", "DT_R8", "1E+300", "!would be rounded"},
		{"double precision", "DT_I8", "9007199254740993", "!would be rounded"},
		{"double precision", "DT_NUMERIC(9,2)", "0.10", "0.1"},
		{"double precision", "DT_R8", "5E-324", "5e-324"},
		{"numeric", "DT_R8", "0.30000000000000004", "0.30000000000000004"},
		{"numeric", "DT_R8", "1E-50", "0." + strings.Repeat("0", 49) + "1"},
		{"numeric", "DT_R8", "1E+300", "!is out of range"},
		{"numeric", "DT_WSTR(9)", "-1.50", "-1.50"},
		{"numeric(60,30)", "DT_I4", "7", "7." + strings.Repeat("0", 30)},
		{"numeric(3,3)", "DT_I4", "1", "!is out of range"},
		{"date", "DT_DBDATE", "0001-01-01", "0001-01-01"},
		{"date", "DT_WSTR(10)", "2024-02-29", "2024-02-29"},
		{"date", "DT_WSTR(10)", "01/02/2024", "!could have its day or its month first"},
		{"time", "DT_DBTIME2(7)", "23:59:59.9999990", "23:59:59.999999"},
		{"time", "DT_DBTIME2(7)", "23:59:59.9999999", "!would be rounded"},
		{"time", "DT_DBTIMESTAMP", "2024-02-29 08:00:00", "!cannot be stored exactly"},
		{"timestamp", "DT_DBDATE", "1999-12-31", "1999-12-31 00:00:00"},
		{"timestamp", "DT_DBTIMESTAMP2(7)", "1999-12-31 23:59:59.999999", "1999-12-31 23:59:59.999999"},
		{"timestamp", "DT_WSTR(40)", "2024-02-29 08:00:00.00000001", "!would be rounded"},
		{"timestamptz", "DT_DBTIMESTAMPOFFSET(0)", "2024-02-29 08:00:00 +00:00", "2024-02-29 08:00:00+00"},
		{"timestamptz", "DT_DBTIMESTAMPOFFSET(0)", "2024-02-29 08:00:00 +01:00", "!would lose its offset"},
		{"timestamptz", "DT_WSTR(40)", "2024-02-29 08:00:00", "!names no instant"},
		{"timestamptz", "DT_DBTIMESTAMP", "2024-02-29 08:00:00", "!cannot be stored exactly"},
		{"uuid", "DT_GUID", "00112233-4455-6677-8899-aabbccddeeff", "00112233-4455-6677-8899-aabbccddeeff"},
		{"uuid", "DT_WSTR(40)", "{00112233-4455-6677-8899-AABBCCDDEEFF}", "00112233-4455-6677-8899-aabbccddeeff"},
		{"char(3)", "DT_WSTR(9)", "é", "é  "},
		{"varchar(3)", "DT_I4", "1234", "!would be truncated"},
		{"text", "DT_NTEXT", "caf\xe9", "!is not UTF-8 text"},
		{"code", "DT_WSTR(9)", "ab ", "!would be truncated"},
		{"mood", "DT_WSTR(9)", "calm", "calm"},
		{"jsonb", "DT_NTEXT", `{"a": 1}`, `{"a": 1}`},
		{"interval", "DT_WSTR(9)", "1 day", "!cannot be stored exactly as interval"},
	} {
		t.Run(test.value+" into "+test.declared, func(t *testing.T) {
			dbtest.Must(t, db.Exec(t.Context(), "DROP TABLE IF EXISTS t; CREATE TABLE t (v "+test.declared+")"))
			v := dbtest.Vector(t, test.typeName, test.value)
			err := dbtest.Load(t, db, dbtest.ColumnV(v), v)
			if cause, refused := strings.CutPrefix(test.want, "!"); refused {
				dbtest.WantError(t, err, "column v: ", cause)
				return
			}
			dbtest.Must(t, err)
			dbtest.WantValues(t, seen(t, db, "SELECT v FROM t"), test.want)
		})
	}
}

func TestTheServerSpellsANumericAsWeDoAtEveryScale(t *testing.T) {
	db := newDatabase(t, "CREATE TABLE t (k serial, v numeric)")
	var want []string
	for scale := range model.MaxPrecision + 1 {
		v := vectortest.Random(rand.New(rand.NewPCG(1, uint64(scale))), model.NumericType(38, scale), 300)
		dbtest.Must(t, dbtest.Load(t, db, dbtest.ColumnV(v), v))
		for row := range v.Len() {
			if !v.IsNull(row) {
				want = append(want, string(textual.Append(nil, v, row)))
			}
		}
	}
	dbtest.WantValues(t, seen(t, db, "SELECT v FROM t WHERE v IS NOT NULL ORDER BY k"), want...)
}

func TestReadingConvertsExactlyOrRefuses(t *testing.T) {
	db := newDatabase(t, "")
	for _, test := range []struct{ literal, typeName, want string }{
		{"42::bigint", "DT_UI1", "42"},
		{"42.0", "DT_I4", "42"},
		{"42", "DT_NUMERIC(5,2)", "42.00"},
		{"true", "DT_WSTR(4)", "True"},
		{"0.1::real", "DT_R4", "0.1"},
		{"interval '1 day'", "DT_WSTR(9)", "1 day"},
		{"date '2024-02-29'", "DT_DBTIMESTAMP", "2024-02-29 00:00:00"},
		{"timestamptz '2024-02-29 08:00+01'", "DT_DBTIMESTAMPOFFSET(0)", "2024-02-29 07:00:00 +00:00"},
		{"timestamp '2024-02-29 08:00'", "DT_DBDATE", "!would be truncated"},
		{"date 'infinity'", "DT_DBDATE", "!is out of range"},
		{"timestamp '10000-01-01'", "DT_DBTIMESTAMP", "!is out of range"},
		{"time '24:00'", "DT_DBTIME", "!is out of range"},
		{"numeric 'NaN'", "DT_NUMERIC(5,2)", "!is not a valid value"},
	} {
		got, err := dbtest.Read(t, dbtest.Prepare(t, db, dbtest.SelectV("SELECT "+test.literal+" AS v")), test.typeName, 1)
		if cause, refused := strings.CutPrefix(test.want, "!"); refused {
			dbtest.WantError(t, err, "the query, row 1, column v: ", cause)
		} else if dbtest.WantValues(t, got, test.want); err != nil {
			t.Error(err)
		}
	}
}

func TestEncodingAllocatesNothing(t *testing.T) {
	vectors := []*vector.Vector{
		dbtest.Vector(t, "DT_I8", "7"), dbtest.Vector(t, "DT_NUMERIC(15,2)", "1.50"),
		dbtest.Vector(t, "DT_DBDATE", "2024-02-29"), dbtest.Vector(t, "DT_WSTR(9)", "größe"),
	}
	var a arguments
	dbtest.Must(t, a.adapt(vectors, []column{{family: int32s}, {family: numeric, modifier: -1}, {family: date}, {family: text}}))
	if allocations := testing.AllocsPerRun(10, func() { dbtest.Must(t, a.set(vectors, 0)) }); allocations > 0 {
		t.Errorf("a row takes %v allocations", allocations)
	}
}
