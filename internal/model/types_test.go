package model_test

import (
	"strings"
	"testing"

	"github.com/ssistune/ssistune/internal/model"
)

func TestEveryKindParsesBackFromItsSpelling(t *testing.T) {
	for kind := model.Bool; kind <= model.NText; kind++ {
		want := model.Type{Kind: kind}
		for i, parameter := range want.Parameters() {
			*parameter = 7 - i
		}
		if got, err := model.ParseType(want.String()); err != nil || got != want {
			t.Errorf("ParseType(%q) = %#v, %v; want %#v", want, got, err, want)
		}
	}
}

func TestParseTypeIsLenientAboutCaseAndPrefix(t *testing.T) {
	for text, want := range map[string]string{
		"i4":              "DT_I4",
		"Dt_DbDate":       "DT_DBDATE",
		"numeric (15, 2)": "DT_NUMERIC(15,2)",
		"str(50,1252)":    "DT_STR(50,1252)",
		"cy":              "DT_CY",
	} {
		if got, err := model.ParseType(text); err != nil || got.String() != want {
			t.Errorf("ParseType(%q) = %s, %v; want %s", text, got, err, want)
		}
	}
}

func TestParseTypeRefuses(t *testing.T) {
	const noType = "is not a type such as"
	for text, want := range map[string]string{
		"":                    noType,
		"varchar(10)":         noType,
		"DT_EMPTY":            noType,
		"DT_I4(4)":            noType,
		"DT_WSTR":             noType,
		"DT_WSTR(max)":        noType,
		"DT_STR(10)":          noType,
		"DT_WSTR(0)":          "the length of DT_WSTR(0) must be from 1 to 4000",
		"DT_WSTR(4001)":       "from 1 to 4000",
		"DT_STR(8001,1252)":   "from 1 to 8000",
		"DT_BYTES(8001)":      "from 1 to 8000",
		"DT_NUMERIC(39,0)":    "the precision of DT_NUMERIC(39,0) must be from 1 to 38",
		"DT_NUMERIC(5,6)":     "the scale of DT_NUMERIC(5,6) must be from 0 to 5",
		"DT_DECIMAL(29)":      "from 0 to 28",
		"DT_DBTIME2(8)":       "from 0 to 7",
		"DT_DBTIMESTAMP2(-1)": "from 0 to 7",
	} {
		if _, err := model.ParseType(text); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("ParseType(%q) fails with %v, want %q", text, err, want)
		}
	}
}

func TestValidate(t *testing.T) {
	for typ, valid := range map[model.Type]bool{
		{}:                                        false,
		{Kind: model.NText + 1}:                   false,
		{Kind: model.WStr, Length: 4000}:          true,
		{Kind: model.Bytes, Length: 8000}:         true,
		{Kind: model.Decimal, Scale: 28}:          true,
		{Kind: model.DBTimestampOffset, Scale: 7}: true,
		model.NumericType(38, 38):                 true,
		model.NumericType(0, 0):                   false,
	} {
		if err := typ.Validate(); (err == nil) != valid {
			t.Errorf("%s: Validate() = %v, want valid = %t", typ, err, valid)
		}
	}
}

func TestBits(t *testing.T) {
	for kind, want := range map[model.Kind]int{model.I1: 8, model.I2: 16, model.I4: 32, model.I8: 64, model.UI1: 8, model.UI2: 16, model.UI4: 32, model.UI8: 64} {
		if got := kind.Bits(); got != want {
			t.Errorf("%s has %d bits, want %d", kind, got, want)
		}
	}
}
