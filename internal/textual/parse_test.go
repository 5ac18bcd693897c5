package textual

import (
	"errors"
	"testing"

	"github.com/ssistune/ssistune/internal/model"
	"github.com/ssistune/ssistune/internal/vector"
)

var (
	german   = Style{Locale: model.Locale{DecimalComma: true, DateOrder: model.DayFirst}}
	american = Style{Locale: model.Locale{DateOrder: model.MonthFirst}}
	fast     = Style{Fast: true}
)

func TestParse(t *testing.T) {
	tests := []struct {
		columnType, text string
		style            Style
		// want is the value written back, for success and for truncation.
		want string
		err  error
	}{
		{columnType: "I4", text: " +42\t", want: "42"},
		{columnType: "I4", text: "1,234,567", want: "1234567"},
		{columnType: "I4", text: "1.234", style: german, want: "1234"},
		{columnType: "I4", text: "1e3", want: "1000"},
		{columnType: "I4", text: "7.00", want: "7"},
		{columnType: "I4", text: "7.5", want: "7", err: ErrTruncated},
		{columnType: "I4", text: "1,5", err: ErrSyntax},
		{columnType: "I4", text: "-", err: ErrSyntax},
		{columnType: "I4", text: "1,000", style: fast, err: ErrSyntax},
		{columnType: "I4", text: "2147483648", err: ErrOverflow},
		{columnType: "I4", text: "1e999999999", err: ErrOverflow},
		{columnType: "I1", text: "-128", want: "-128"},
		{columnType: "UI1", text: "-1", err: ErrOverflow},
		{columnType: "UI8", text: "18446744073709551615", want: "18446744073709551615"},
		{columnType: "UI8", text: "18446744073709551616", err: ErrOverflow},
		{columnType: "NUMERIC(5,2)", text: "-.5", want: "-0.50"},
		{columnType: "NUMERIC(5,2)", text: "1.239", want: "1.23", err: ErrTruncated},
		{columnType: "NUMERIC(5,2)", text: "1000", err: ErrOverflow},
		{columnType: "NUMERIC(9,2)", text: "1.234,5", style: german, want: "1234.50"},
		{columnType: "CY", text: "922337203685477.5808", err: ErrOverflow},
		{columnType: "R8", text: "1,5E-7", style: german, want: "1.5E-07"},
		{columnType: "R8", text: "NaN", err: ErrSyntax},
		{columnType: "R4", text: "1e39", err: ErrOverflow},
		{columnType: "BOOL", text: "TRUE", want: "True"},
		{columnType: "BOOL", text: "maybe", err: ErrSyntax},
		{columnType: "DBDATE", text: "2024/2/9", want: "2024-02-09"},
		{columnType: "DBDATE", text: "9 Feb 2024", want: "2024-02-09"},
		{columnType: "DBDATE", text: "February 9, 2024", want: "2024-02-09"},
		{columnType: "DBDATE", text: "09.02.2024", style: german, want: "2024-02-09"},
		{columnType: "DBDATE", text: "2/9/2024", style: american, want: "2024-02-09"},
		{columnType: "DBDATE", text: "2/9/2024", err: ErrDateOrder},
		{columnType: "DBDATE", text: "2/9/24", style: american, err: ErrSyntax},
		{columnType: "DBDATE", text: "2023-02-29", err: ErrSyntax},
		{columnType: "DBDATE", text: "20240209", style: fast, want: "2024-02-09"},
		{columnType: "DBDATE", text: "9 Feb 2024", style: fast, err: ErrSyntax},
		{columnType: "DBTIME", text: "12:05 AM", want: "00:05:00"},
		{columnType: "DBTIME", text: "24:00", err: ErrSyntax},
		{columnType: "DBTIMESTAMP", text: "2024-02-09T13:04:05.1239", want: "2024-02-09 13:04:05.123", err: ErrTruncated},
		{columnType: "DBTIMESTAMPOFFSET(0)", text: "2024-02-09 01:00-0330", want: "2024-02-09 01:00:00 -03:30"},
		{columnType: "DBTIMESTAMPOFFSET(0)", text: "0001-01-01 00:00+01:00", err: ErrOverflow},
		{columnType: "GUID", text: "00112233-4455-6677-8899-aabbccddeeff", want: "{00112233-4455-6677-8899-AABBCCDDEEFF}"},
		{columnType: "BYTES(2)", text: "0x0aFF01", want: "0AFF", err: ErrTruncated},
		{columnType: "WSTR(3)", text: "déjà", want: "déj", err: ErrTruncated},
		{columnType: "WSTR(2)", text: "a😀", want: "a", err: ErrTruncated},
		{columnType: "STR(4,1252)", text: "déjà", want: "déjà"},
		{columnType: "STR(4,65001)", text: "déjà", want: "déj", err: ErrTruncated},
	}
	for _, test := range tests {
		columnType, err := model.ParseType(test.columnType)
		if err != nil {
			t.Fatal(err)
		}
		v, got := vector.New(columnType), ""
		v.Reset(1)
		if err = Parse(v, 0, []byte(test.text), test.style); err == nil || errors.Is(err, ErrTruncated) {
			got = string(Append(nil, v, 0))
		}
		if got != test.want || !errors.Is(err, test.err) {
			t.Errorf("%q as %s = %q, %v; want %q, %v", test.text, columnType, got, err, test.want, test.err)
		}
	}
}
