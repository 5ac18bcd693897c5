package sqlserver

import (
	"encoding/hex"
	"fmt"
	"math"
	"strings"
	"testing"

	"github.com/ssistune/ssistune/internal/database/sqlserver/tdstest"
	"github.com/ssistune/ssistune/internal/model"
	"github.com/ssistune/ssistune/internal/vector"
)

const someGUID = "{00112233-4455-6677-8899-AABBCCDDEEFF}"

// The bytes follow the protocol's layouts, and were worked out without the driver.
var sentValues = []struct{ column, from, value, wire string }{
	{"bit", "BOOL", "true", "01"},
	{"bit NOT NULL", "I4", "0", "00"},
	{"tinyint", "UI1", "255", "ff"},               // The driver refuses a uint8,
	{"smallint NOT NULL", "I2", "-32768", "0080"}, // and an int16.
	{"int", "NUMERIC(9,2)", "-2.00", "feffffff"},
	{"int", "WSTR(9)", "42", "2a000000"},
	{"bigint", "I8", "-9223372036854775808", "0000000000000080"},
	{"int", "I4", null, null},
	{"decimal(9,2)", "I4", "5", "01f4010000"},                 // It would send an integer as 0.05,
	{"decimal(9,2)", "NUMERIC(9,4)", "-1.2500", "007d000000"}, // and refuse these zeros.
	{"decimal(15,2)", "R8", "0.1", "010a00000000000000"},
	{"decimal(20,0)", "UI8", "18446744073709551615", "01ffffffffffffffff00000000"},
	{"decimal(38,0)", "NUMERIC(38,0)", "-99999999999999999999999999999999999999", "00ffffffff3f228a097ac4865aa84c3b4b"},
	{"decimal(38,38)", "NUMERIC(38,38)", "0.99999999999999999999999999999999999999", "01ffffffff3f228a097ac4865aa84c3b4b"},
	{"money", "CY", "-922337203685477.5808", "0000008000000000"},
	{"money", "R8", "1.5", "00000000983a0000"}, // It refuses a float.
	{"smallmoney NOT NULL", "CY", "-214748.3648", "00000080"},
	{"real", "R4", "0.1", "cdcccc3d"},
	{"float", "I8", "9007199254740992", "0000000000004043"},
	{"float NOT NULL", "NUMERIC(9,2)", "0.10", "9a9999999999b93f"},
	{"varchar(4)", "WSTR(9)", "é€ßa", "e980df61"}, // It would send UTF-8.
	{"varchar(3) COLLATE Cyrillic_General_CI_AS", "WSTR(9)", "Жук", "c6f3ea"},
	{"varchar(5) COLLATE Japanese_CI_AS", "WSTR(9)", "日本a", "93fa967b61"},
	{"varchar(3)", "WSTR(9)", "", ""},
	{"varchar(max)", "NTEXT", "", ""},
	{"varchar(3)", "WSTR(9)", null, null},
	{"text", "NTEXT", "é", "e9"},
	{"char(3)", "I4", "12", "3132"},
	{"nvarchar(3)", "I4", "12", "31003200"}, // It would send single bytes.
	{"nvarchar(3)", "WSTR(9)", "Ж😀", "16043dd800de"},
	{"nvarchar(3)", "WSTR(9)", "", ""},
	{"nvarchar(max)", "NTEXT", null, null},
	{"ntext", "NTEXT", "日", "e565"},
	{"varbinary(2)", "BYTES(9)", "00ff", "00ff"},
	{"varbinary(2)", "BYTES(9)", "", ""},
	{"varbinary(max)", "IMAGE", null, null},
	{"binary(2)", "BYTES(9)", "0102", "0102"},
	{"image", "IMAGE", "ab", "ab"},
	{"uniqueidentifier", "GUID", someGUID, "33221100554477668899aabbccddeeff"},
	{"uniqueidentifier", "WSTR(40)", someGUID, "33221100554477668899aabbccddeeff"}, // It refuses text.
	{"uniqueidentifier", "GUID", null, null},
	{"date", "DBDATE", "0001-01-01", "000000"},
	{"date", "DBTIMESTAMP", "9999-12-31 00:00:00", "dab937"},
	{"time(0)", "DBTIME", "23:59:59", "7f5101"},
	{"time(3)", "DBTIME2(7)", "00:00:01.5", "dc050000"},
	{"datetime2(7)", "DBTIMESTAMP2(7)", "9999-12-31 23:59:59.9999999", "ffbf692ac9dab937"},
	{"datetime2(2)", "WSTR(30)", "2024-02-29 00:00:01.25", "7d000080460b"}, // It wants a zone.
	{"datetimeoffset(0)", "DBTIMESTAMPOFFSET(0)", "2024-01-01 22:00:00 -05:30", "38310046460bb6fe"},
	{"datetime", "DBTIMESTAMP", "1753-01-01 00:00:00.003", "462effff01000000"},
	{"datetime NOT NULL", "DBTIMESTAMP", "9999-12-31 23:59:59.997", "7f242d00ff818b01"},
	{"smalldatetime", "DBTIMESTAMP", "2079-06-06 23:59:00", "ffff9f05"},
}

func TestBytesOnTheWire(t *testing.T) {
	server, db := start(t)
	for _, c := range sentValues {
		t.Run(c.value+" into "+c.column, func(t *testing.T) {
			server.Create("t", "c "+c.column)
			check(t, load(t, db, into("t"), vectorOf(t, c.from, c.value)))
			rows, _ := server.Rows("t")
			got := hex.EncodeToString(rows[0][0])
			if rows[0][0] == nil {
				got = null
			}
			if got != c.wire {
				t.Errorf("sent %s, want %s", got, c.wire)
			}
		})
	}
}

var refusedValues = []struct{ column, from, value, why string }{
	{"tinyint", "I4", "300", "out of range"}, // The driver would send 44.
	{"tinyint", "I1", "-1", "out of range"},
	{"smallint", "I4", "32768", "out of range"},
	{"int", "UI4", "2147483648", "out of range"},
	{"bigint", "UI8", "9223372036854775808", "out of range"},
	{"bit", "I4", "2", "out of range"},
	{"int", "R8", "1.5", "rounded"},
	{"int", "WSTR(9)", "1,500", "not a valid"},
	{"int", "WSTR(9)", "", "not a valid"},
	{"int", "DBDATE", "2024-01-01", "cannot be converted"},
	{"int NOT NULL", "I4", null, "NULL is not allowed"}, // It would send no bytes.
	{"varchar(3) NOT NULL", "WSTR(3)", null, "NULL is not allowed"},
	{"decimal(9,2)", "NUMERIC(9,3)", "1.001", "rounded"},
	{"decimal(4,2)", "I4", "100", "out of range"},
	{"decimal(38,38)", "I8", "9223372036854775807", "out of range"},
	{"decimal(9,2)", "BYTES(2)", "3132", "cannot be converted"},
	{"smallmoney", "CY", "214748.3648", "out of range"},
	{"money", "NUMERIC(20,0)", "922337203685478", "out of range"},
	{"real", "R8", "0.1", "rounded"},
	{"float", "I8", "9007199254740993", "rounded"},
	{"float", "R8", "5e-324", "out of range"},
	{"float", "WSTR(20)", "1e-99999", "("},
	{"varchar(9)", "WSTR(9)", "Жук", "code page 1252 lacks"},
	{"varchar(9) COLLATE Japanese_CI_AS", "WSTR(9)", "한", "code page 932 lacks"},
	{"varchar(3) COLLATE Japanese_CI_AS", "WSTR(9)", "日本", "truncated"},
	{"varchar(3)", "WSTR(9)", "abcd", "truncated"},
	{"varchar(8000)", "NTEXT", strings.Repeat("a", 70_000), "truncated"}, // It would panic.
	{"nvarchar(2)", "WSTR(9)", "a😀", "truncated"},
	{"nvarchar(9)", "WSTR(9)", "a\xff", "not UTF-8"},
	{"nvarchar(9)", "BYTES(2)", "6100", "cannot be converted"},
	{"varbinary(1)", "BYTES(2)", "0102", "truncated"},
	{"binary(2)", "BYTES(2)", "01", "padded"},
	{"uniqueidentifier", "BYTES(2)", "0102", "cannot be converted"}, // It would panic.
	{"uniqueidentifier", "WSTR(9)", "abc", "not a valid"},
	{"datetime", "DBTIMESTAMP", "1752-12-31 23:59:59", "out of range"}, // It would send 1753.
	{"datetime", "DBTIMESTAMP", "2024-01-01 00:00:00.001", "rounded"},
	{"smalldatetime", "DBTIMESTAMP", "2024-01-01 00:00:29", "rounded"}, // It would drop the seconds.
	{"smalldatetime", "DBDATE", "2079-06-07", "out of range"},
	{"smalldatetime", "DBDATE", "1899-12-31", "out of range"},
	{"date", "DBTIMESTAMP", "2024-01-01 12:00:00", "rounded"},
	{"date", "WSTR(10)", "01/02/2024", "day or its month"},
	{"time(3)", "DBTIME2(7)", "00:00:00.0001", "rounded"},
	{"time(3)", "DBTIMESTAMP", "2024-01-01 12:00:00", "cannot be converted"},
	{"datetime2(7)", "DBTIMESTAMPOFFSET(0)", "2024-01-01 12:00:00 +01:00", "offset"},
	{"datetimeoffset(0)", "WSTR(40)", "0001-01-01 00:00:00 +01:00", "("},
	{"sql_variant", "I4", "1", "sql_variant"}, // It would panic.
	{"xml", "NTEXT", "<a/>", "xml"},
	{"timestamp", "BYTES(8)", "0000000000000001", "rowversion"},
	{"int IDENTITY", "I4", "1", "identity"},
	{"AS 1", "I4", "1", "computed"},
}

func TestRefusalsNameTheColumn(t *testing.T) {
	server, db := start(t)
	for _, c := range refusedValues {
		t.Run(fmt.Sprintf("%.30s into %s", c.value, c.column), func(t *testing.T) {
			server.Create("t", "c "+c.column)
			target := into("t")
			for _, target.RowByRow = range []bool{false, true} {
				wantError(t, load(t, db, target, vectorOf(t, c.from, c.value)), "column c", c.why)
			}
		})
	}
	if sent := server.Statements("^INSERT"); sent != nil {
		t.Errorf("sent %q", sent)
	}
}

func TestFloatsThatAreNoNumbersAreRefused(t *testing.T) {
	server, db := start(t)
	server.Create("t", "c float")
	for _, f := range []float64{math.NaN(), math.Inf(-1)} {
		v := vector.New(model.Type{Kind: model.R8})
		v.Reset(1)
		v.Floats[0] = f
		wantError(t, load(t, db, into("t"), v), "column c", "out of range")
	}
}

func TestTextNeedsAKnownCodePage(t *testing.T) {
	server, db := start(t)
	server.Create("t", "c varchar(4) COLLATE Latin1_General_100_CI_AS_SC_UTF8")
	target := into("t")
	wantError(t, load(t, db, target, vectorOf(t, "WSTR(9)", "é")), "column c", "UTF-8 collation")
	target.RowByRow = true
	check(t, load(t, db, target, vectorOf(t, "WSTR(9)", "éé")))
	wantError(t, load(t, db, target, vectorOf(t, "WSTR(9)", "ééé")), "column c", "truncated")

	// The catalog knows nothing of a synonym's columns.
	server.Answer(`sys\.columns`, tdstest.Reply{Columns: "name int"})
	check(t, load(t, db, into("t"), vectorOf(t, "WSTR(9)", "e")))
	wantError(t, load(t, db, into("t"), vectorOf(t, "WSTR(9)", "é")), "column c", "code page is not known")
}

func TestAnEncryptedColumnIsRefused(t *testing.T) {
	server, db := start(t)
	server.Create("t", "c varbinary(65)")
	server.Answer(`sys\.columns`, tdstest.Reply{
		Columns: "name nvarchar(9), type nvarchar(9), a int, b int, c int, d int", Rows: [][]any{{"c", "int", 4, nil, 0, 0}},
	})
	wantError(t, load(t, db, into("t"), vectorOf(t, "BYTES(1)", "01")), "column c is encrypted")
}
