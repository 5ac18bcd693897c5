package model

import (
	"fmt"
	"strconv"
	"strings"
)

// Kind is an SSIS data type without its parameters.
type Kind uint8

// The data types of a column. The order groups them for the predicates below.
const (
	Bool Kind = iota + 1
	I1
	I2
	I4
	I8
	UI1
	UI2
	UI4
	UI8
	R4
	R8
	Currency
	Decimal
	Numeric
	DBTime
	DBTime2
	DBDate
	Date
	FileTime
	DBTimestamp
	DBTimestamp2
	DBTimestampOffset
	GUID
	Bytes
	Image
	Str
	WStr
	Text
	NText
)

var kindNames = [...]string{
	Bool: "DT_BOOL", I1: "DT_I1", I2: "DT_I2", I4: "DT_I4", I8: "DT_I8",
	UI1: "DT_UI1", UI2: "DT_UI2", UI4: "DT_UI4", UI8: "DT_UI8", R4: "DT_R4", R8: "DT_R8",
	Currency: "DT_CY", Decimal: "DT_DECIMAL", Numeric: "DT_NUMERIC",
	DBTime: "DT_DBTIME", DBTime2: "DT_DBTIME2", DBDate: "DT_DBDATE", Date: "DT_DATE", FileTime: "DT_FILETIME",
	DBTimestamp: "DT_DBTIMESTAMP", DBTimestamp2: "DT_DBTIMESTAMP2", DBTimestampOffset: "DT_DBTIMESTAMPOFFSET",
	GUID: "DT_GUID", Bytes: "DT_BYTES", Image: "DT_IMAGE",
	Str: "DT_STR", WStr: "DT_WSTR", Text: "DT_TEXT", NText: "DT_NTEXT",
}

// KindNamed finds a kind by its name, such as "DT_I4", in any letter case.
func KindNamed(name string) (Kind, bool) {
	for k := Bool; k <= NText; k++ {
		if strings.EqualFold(name, kindNames[k]) {
			return k, true
		}
	}
	return 0, false
}

func (k Kind) String() string {
	if k < Bool || k > NText {
		return "DT_EMPTY"
	}
	return kindNames[k]
}

// IsInteger reports whether k is one of the eight integer types.
func (k Kind) IsInteger() bool { return I1 <= k && k <= UI8 }

// IsUnsigned reports whether k is an unsigned integer type.
func (k Kind) IsUnsigned() bool { return UI1 <= k && k <= UI8 }

// IsFloat reports whether k is a binary floating-point type.
func (k Kind) IsFloat() bool { return k == R4 || k == R8 }

// IsFixedPoint reports whether k holds exact decimal fractions.
func (k Kind) IsFixedPoint() bool { return Currency <= k && k <= Numeric }

// IsNumber reports whether arithmetic applies to k.
func (k Kind) IsNumber() bool { return I1 <= k && k <= Numeric }

// IsTemporal reports whether k holds a date, a time of day or both.
func (k Kind) IsTemporal() bool { return DBTime <= k && k <= DBTimestampOffset }

// HasDate reports whether k holds a date, with or without a time of day.
func (k Kind) HasDate() bool { return DBDate <= k && k <= DBTimestampOffset }

// IsText reports whether k holds characters, as a string or a BLOB.
func (k Kind) IsText() bool { return Str <= k && k <= NText }

// IsBLOB reports whether k has no declared length.
func (k Kind) IsBLOB() bool { return k == Image || k == Text || k == NText }

// AllowsFastParse reports whether SSIS accepts FastParse on a column of this kind.
func (k Kind) AllowsFastParse() bool { return k.IsInteger() || k.IsTemporal() }

// Bits is the width of an integer kind.
func (k Kind) Bits() int { return 8 << ((k - I1) % 4) }

// SSIS's limits on the parameters of types.
const (
	MaxPrecision      = 38
	MaxBytesLength    = 8000
	MaxWStrLength     = 4000
	maxDecimalScale   = 28
	maxFractionDigits = 7
)

// Type is the full type of a column. Parameters that its kind does not take are zero.
type Type struct {
	Kind      Kind
	Length    int
	Precision int
	Scale     int
	CodePage  int
}

// NumericType returns DT_NUMERIC with the given parameters.
func NumericType(precision, scale int) Type {
	return Type{Kind: Numeric, Precision: precision, Scale: scale}
}

// Digits returns how many digits a fixed-point type holds, and how many of them follow the point.
func (t Type) Digits() (precision, scale int) {
	switch t.Kind {
	case Currency:
		return 19, 4
	case Decimal:
		return 29, t.Scale
	default:
		return t.Precision, t.Scale
	}
}

// FractionDigits returns how many digits of a second a temporal type keeps.
func (t Type) FractionDigits() int {
	switch t.Kind {
	case DBTime2, DBTimestamp2, DBTimestampOffset:
		return t.Scale
	case DBTimestamp, Date, FileTime:
		return 3
	default:
		return 0
	}
}

// Parameters returns the fields that a cast to t's kind spells out, in the cast's order.
func (t *Type) Parameters() []*int {
	switch t.Kind {
	case Str:
		return []*int{&t.Length, &t.CodePage}
	case WStr, Bytes:
		return []*int{&t.Length}
	case Text:
		return []*int{&t.CodePage}
	case Numeric:
		return []*int{&t.Precision, &t.Scale}
	case Decimal, DBTime2, DBTimestamp2, DBTimestampOffset:
		return []*int{&t.Scale}
	default:
		return nil
	}
}

// String spells t as DT_I4 or DT_NUMERIC(15,2).
func (t Type) String() string {
	var parameters []string
	for _, p := range t.Parameters() {
		parameters = append(parameters, fmt.Sprint(*p))
	}
	if parameters == nil {
		return t.Kind.String()
	}
	return fmt.Sprintf("%s(%s)", t.Kind, strings.Join(parameters, ","))
}

// Validate checks t's parameters against SSIS's limits.
func (t Type) Validate() error {
	within := func(name string, value, low, high int) error {
		if value < low || value > high {
			return fmt.Errorf("the %s of %s must be from %d to %d", name, t, low, high)
		}
		return nil
	}
	switch t.Kind {
	case Str, Bytes:
		return within("length", t.Length, 1, MaxBytesLength)
	case WStr:
		return within("length", t.Length, 1, MaxWStrLength)
	case Decimal:
		return within("scale", t.Scale, 0, maxDecimalScale)
	case DBTime2, DBTimestamp2, DBTimestampOffset:
		return within("scale", t.Scale, 0, maxFractionDigits)
	case Numeric:
		if err := within("precision", t.Precision, 1, MaxPrecision); err != nil {
			return err
		}
		return within("scale", t.Scale, 0, t.Precision)
	default:
		if t.Kind < Bool || t.Kind > NText {
			return fmt.Errorf("%s is not a column type", t)
		}
		return nil
	}
}

// ParseType reads a type as String spells it, in any letter case and with or without DT_.
func ParseType(text string) (Type, error) {
	words := strings.FieldsFunc(text, func(r rune) bool { return strings.ContainsRune("(), ", r) })
	var t Type
	if len(words) > 0 {
		t.Kind, _ = KindNamed("DT_" + strings.TrimPrefix(strings.ToUpper(words[0]), "DT_"))
	}
	parameters := t.Parameters()
	ok := t.Kind != 0 && len(words)-1 == len(parameters)
	for i := 0; ok && i < len(parameters); i++ {
		var err error
		*parameters[i], err = strconv.Atoi(words[i+1])
		ok = err == nil
	}
	if !ok {
		return t, fmt.Errorf("%q is not a type such as DT_I4, DT_DBDATE, DT_NUMERIC(10,2), DT_WSTR(50) or DT_STR(50,1252)", text)
	}
	return t, t.Validate()
}
