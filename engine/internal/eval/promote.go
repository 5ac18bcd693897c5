package eval

import "github.com/ssistune/ssistune/internal/model"

// keptFraction is how many digits after the point survive when a result could need more than 38
// in all. It leaves twenty before the point, which hold any integer.
const keptFraction = 18

func isString(k model.Kind) bool { return k == model.Str || k == model.WStr }

// stringType is the type of a computed string. Its length is only an estimate, and no cast relies on it.
func stringType(length int) model.Type {
	return model.Type{Kind: model.WStr, Length: min(max(length, 1), model.MaxWStrLength)}
}

// commonType returns the type in which two operands meet, if SSIS has one.
func commonType(a, b model.Type) (model.Type, bool) {
	switch x, y := a.Kind, b.Kind; {
	case isString(x) && isString(y):
		return stringType(max(a.Length, b.Length)), true
	case a == b:
		return a, true
	case x.IsInteger() && y.IsInteger():
		return commonInteger(min(x, y), max(x, y))
	case x.IsNumber() && y.IsNumber():
		return commonFraction(a, b), true
	case x.IsTemporal() && y.IsTemporal():
		return commonTemporal(a, b), x.HasDate() == y.HasDate()
	default:
		a.Length = max(a.Length, b.Length)
		return a, x == y
	}
}

// commonInteger relies on the signed kinds coming first, and on each group rising in width.
func commonInteger(first, second model.Kind) (model.Type, bool) {
	if first.IsUnsigned() == second.IsUnsigned() {
		return plain(second), true
	}
	return plain(max(first, model.I2+second-model.UI1)), second != model.UI8
}

func commonFraction(a, b model.Type) model.Type {
	for _, float := range [...]model.Kind{model.R8, model.R4} {
		if a.Kind == float || b.Kind == float {
			return plain(float)
		}
	}
	x, y := shapeOf(a), shapeOf(b)
	return shape{max(x.whole, y.whole), max(x.scale, y.scale)}.numeric(keptFraction)
}

func commonTemporal(a, b model.Type) model.Type {
	for _, kind := range [...]model.Kind{model.DBTimestampOffset, model.DBTimestamp2, model.DBTime2} {
		if a.Kind == kind || b.Kind == kind {
			return model.Type{Kind: kind, Scale: max(a.FractionDigits(), b.FractionDigits())}
		}
	}
	return plain(model.DBTimestamp)
}

// shape counts the digits that an exact number may have before and after its point.
type shape struct{ whole, scale int }

var integerDigits = map[model.Kind]int{
	model.I1: 3, model.I2: 5, model.I4: 10, model.I8: 19,
	model.UI1: 3, model.UI2: 5, model.UI4: 10, model.UI8: 20,
}

func shapeOf(t model.Type) shape {
	if t.Kind.IsInteger() {
		return shape{whole: integerDigits[t.Kind]}
	}
	precision, scale := t.Digits()
	return shape{precision - scale, scale}
}

// numeric returns the type for s. If s is too long, its fraction gives way, but not below kept digits.
func (s shape) numeric(kept int) model.Type {
	scale := min(s.scale, max(model.MaxPrecision-s.whole, kept))
	return model.NumericType(min(s.whole+scale, model.MaxPrecision), scale)
}
