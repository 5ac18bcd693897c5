package suggest

import (
	"strings"
	"testing"

	"github.com/ssistune/ssistune/internal/model"
)

func TestNarrowestSafeType(t *testing.T) {
	for _, test := range []struct{ values, want, remark string }{
		{"0|255|", "UI1", ""},
		{"-1|255", "I2", ""},
		{"32768", "I4", ""},
		{"-9223372036854775808|9223372036854775807", "I8", ""},
		{"9223372036854775808", "NUMERIC(19,0)", ""},
		{" 12.5 |-0.125|1,000.5", "NUMERIC(7,3)", ""},
		{"1.5E+3|2.5e-3", "NUMERIC(8,4)", ""},
		{"1.5E+100", "R8", ""},
		{"TRUE|false", "BOOL", ""},
		{"2024-02-29|1 Mar 2024|2024/3/2", "DBDATE", ""},
		{"2024-02-29|2024-02-29T08:00:00.25", "DBTIMESTAMP2(2)", ""},
		{"2024-02-29 08:00Z|2024-02-29 08:00 +01:00", "DBTIMESTAMPOFFSET(0)", ""},
		{"8:30 PM|08:30:15", "DBTIME2(0)", ""},
		{"abc|de", "STR(3,1252)", ""},
		{"é😀", "WSTR(3)", ""},
		{strings.Repeat("a", 8001), "TEXT(1252)", ""},
		{strings.Repeat("é", 4001), "NTEXT", ""},

		{"|", "STR(1,1252)", "it has no values"},
		{strings.Repeat("9", 39), "STR(39,1252)", "its numbers have too many digits"},
		{"90210|01067", "STR(5,1252)", `line 3 has "01067"`},
		{"+4930123456", "STR(11,1252)", `line 2 has "+4930123456"`},
		{"12E3", "STR(4,1252)", `line 2 has "12E3"`},
		{"n/a|1|2", "STR(3,1252)", `line 2 has "n/a"`},
		{"1.234,50|-3,5|NULL", "STR(8,1252)", `line 4 has "NULL"`},
		{"01/31/2024|n/a", "STR(10,1252)", `line 3 has "n/a"`},
		{"$5.00|$6.00", "STR(5,1252)", `line 2 has "$5.00"`},
		{"(5.25)|1.00", "STR(6,1252)", `line 2 has "(5.25)"`},
		{"1\u00a0234,50", "WSTR(8)", `line 2 has "1\u00a0234,50"`},
		{"true|maybe", "STR(5,1252)", `line 3 has "maybe"`},
		{"2024-02-29|2023-02-29", "STR(10,1252)", `line 3 has "2023-02-29"`},
		{"2024-02-29 08:00Z|2024-02-29 08:00", "STR(17,1252)", `line 3 has "2024-02-29 08:00"`},
		{"08:00:00.123456789", "STR(18,1252)", `line 2 has "08:00:00.123456789"`},
		{"31/01/24", "STR(8,1252)", `"31/01/24" has no century`},
	} {
		s := mustSuggest(t, "v\tid\n"+strings.ReplaceAll(test.values, "|", "\t1\n")+"\t1\n", Given{})
		if got := typesOf(s); got != test.want+" UI1" || s.Remarks["v"] != test.remark {
			t.Errorf("%.40q: got %s (%s), want %s (%s)", test.values, got, s.Remarks["v"], test.want, test.remark)
		}
	}
}

func TestTheLastRowCountsAsMuchAsTheFirst(t *testing.T) {
	s := mustSuggest(t, "zip,n\n"+strings.Repeat("90210,1\n", 3*blockRows)+"01067,1.5\n", Given{})
	if got, want := typesOf(s), "STR(5,1252) NUMERIC(2,1)"; got != want || s.Remarks["zip"] != `line 49154 has "01067"` {
		t.Errorf("got %s and %q, want %s", got, s.Remarks, want)
	}
}

func TestLocale(t *testing.T) {
	point, comma := model.Locale{}, model.Locale{DecimalComma: true}
	dmy, mdy := model.Locale{DateOrder: model.DayFirst}, model.Locale{DateOrder: model.MonthFirst}
	for _, test := range []struct {
		rows   string
		given  Given
		locale model.Locale
		types  string
	}{
		{"a,b\n1.234,1", Given{}, point, "NUMERIC(4,3) UI1"},
		{"a,b\n\"1,234\",1.5", Given{}, point, "I2 NUMERIC(2,1)"},
		{"a;b\n1.234;1,5", Given{}, comma, "I2 NUMERIC(2,1)"},
		{"a;b\n1.234;1.5", Given{}, point, "NUMERIC(4,3) NUMERIC(2,1)"},
		{"a;b\n1.2;1,5", Given{}, comma, "STR(3,1252) NUMERIC(2,1)"},
		{"a;b\n1,234;1", Given{DecimalComma: new(true)}, comma, "NUMERIC(4,3) UI1"},
		{"a;b\n1,234;1", Given{DecimalComma: new(false)}, point, "I2 UI1"},
		{"a,b\n01/02/2024,31/01/2024", Given{}, dmy, "DBDATE DBDATE"},
		{"a\n01/02/2024\n1/31/2024", Given{}, mdy, "DBDATE"},
		{"a\n01/02/2024", Given{DateOrder: model.MonthFirst}, mdy, "DBDATE"},
		{"a\n01/02/2024", Given{Types: map[string]model.Type{"A": {Kind: model.WStr, Length: 10}}}, point, "WSTR(10)"},
	} {
		if s := mustSuggest(t, test.rows, test.given); s.Layout.Locale != test.locale || typesOf(s) != test.types {
			t.Errorf("%q: got %+v and %s, want %+v and %s", test.rows, s.Layout.Locale, typesOf(s), test.locale, test.types)
		}
	}
}
