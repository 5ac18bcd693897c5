package eval

import "testing"

func TestIntegerOperators(t *testing.T) {
	input := table{
		columnOf(t, "DT_I4", "7", "-7", "NULL", "-2147483648", "5"),
		columnOf(t, "DT_I4", "2", "2", "1", "-1", "0"),
	}
	check(t, input, []example{
		{`a + b`, "9|-5|NULL|overflow|5"},
		{`a / b`, "3|-3|NULL|overflow|error"},
		{`a % b`, "1|-1|NULL|0|error"},
		{`10 - a`, "3|17|NULL|overflow|5"},
		{`a * 2L`, "14|-14|NULL|-4294967296|10"},
		{`-a`, "-7|7|NULL|overflow|-5"},
		{`~b & 6 | 8 ^ a & 1`, "13|13|NULL|8|15"},
		{`~(DT_UI1)b`, "253|253|254|overflow|255"},
		{`a + @b`, "9|-5|NULL|-2147483646|7"},
	})
}

func TestFloatOperators(t *testing.T) {
	check(t, table{columnOf(t, "DT_R8", "1.5", "0", "1e308", "NULL")}, []example{
		{`a * -2`, "-3|0|overflow|NULL"},
		{`a / a`, "1|error|1|NULL"},
		{`a - 0.25 + 1`, "2.25|0.75|1E+308|NULL"},
		{`(DT_R4)a + 0.1f`, "1.6|0.1|overflow|NULL"},
		{`a >= 1.5`, "True|False|True|NULL"},
	})
}

func TestResultTypes(t *testing.T) {
	input := table{columnOf(t, "DT_NUMERIC,15,2"), columnOf(t, "DT_CY"), columnOf(t, "DT_DECIMAL,3"), columnOf(t, "DT_STR,9,1252")}
	for text, want := range map[string]string{
		`1 - a`:                     "DT_NUMERIC(16,2)",
		`a * (1 - a)`:               "DT_NUMERIC(31,4)",
		`a * (1 - a) * (1 + a)`:     "DT_NUMERIC(38,6)",
		`a / a`:                     "DT_NUMERIC(33,18)",
		`b * b`:                     "DT_CY",
		`c + c`:                     "DT_NUMERIC(30,3)",
		`CEILING(a)`:                "DT_NUMERIC(16,2)",
		`a + 1.0f`:                  "DT_R4",
		`1e0f * 1e0`:                "DT_R8",
		`(DT_UI1)1 + (DT_I1)1`:      "DT_I2",
		`1U + 1`:                    "DT_I8",
		`d + "ab"`:                  "DT_WSTR(11)",
		`a > 0 ? d : "ab"`:          "DT_WSTR(9)",
		`a > 0 ? 1L : a`:            "DT_NUMERIC(21,2)",
		`""`:                        "DT_WSTR(1)",
		`(DT_STR,3,1252)(d + "ab")`: "DT_STR(3,1252)",
	} {
		if got := mustCompile(t, text, input).Type().String(); got != want {
			t.Errorf("%s is %s, want %s", text, got, want)
		}
	}
}

func TestComparisons(t *testing.T) {
	input := table{
		columnOf(t, "DT_WSTR,9", "apple", "Banana", "école", "e\u0301cole", "NULL"),
		columnOf(t, "DT_UI8", "0", "5", "18446744073709551615", "6", "NULL"),
		columnOf(t, "DT_DBDATE", "1998-09-01", "1998-09-02", "1998-09-03", "0001-01-01", "NULL"),
	}
	check(t, input, []example{
		{`a < "b"`, "True|False|False|False|NULL"},
		{`a > "f"`, "False|False|False|False|NULL"},
		{`a == "école"`, "False|False|True|False|NULL"},
		{`a < "école"`, "True|True|False|True|NULL"},
		{`b > 5U`, "False|False|True|True|NULL"},
		{`b != 5.0`, "True|False|True|True|NULL"},
		{`c <= (DT_DBDATE)"1998-09-02"`, "True|True|False|True|NULL"},
		{`c == (DT_DBTIMESTAMPOFFSET,0)"1998-09-01 19:00 -05:00"`, "False|True|False|False|NULL"},
	})
}

func TestThreeValuedLogic(t *testing.T) {
	input := table{
		columnOf(t, "DT_BOOL", "1", "1", "1", "0", "0", "0", "NULL", "NULL", "NULL"),
		columnOf(t, "DT_BOOL", "1", "0", "NULL", "1", "0", "NULL", "1", "0", "NULL"),
	}
	check(t, input, []example{
		{`a && b`, "True|False|NULL|False|False|False|NULL|False|NULL"},
		{`a || b`, "True|True|True|True|False|NULL|True|NULL|NULL"},
		{`a ? b : !b`, "True|False|NULL|False|True|NULL|NULL|NULL|NULL"},
	})
}

func TestUnneededOperandsDoNotFail(t *testing.T) {
	check(t, table{columnOf(t, "DT_I4", "0", "4", "NULL")}, []example{
		{`a != 0 && 8 / a == 2`, "False|True|NULL"},
		{`a == 0 || 8 / a == 3`, "True|False|NULL"},
		{`a == 0 ? -1 : 8 / a`, "-1|2|NULL"},
		{`a == 0 ? 1 / 0 : a`, "error|4|NULL"},
		{`a == 0 ? "none" : (DT_WSTR,3)a`, "none|4|NULL"},
		{`REPLACENULL(a, 1 / 0)`, "0|4|error"},
		{`FALSE && 1 / 0 == 1`, "False|False|False"},
	})
}
