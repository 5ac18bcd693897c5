package dtsx

import (
	"maps"
	"strconv"
	"strings"

	"github.com/ssistune/ssistune/internal/model"
)

// columnKinds holds the numbers by which flat file and cache columns give their types.
var columnKinds = map[int]model.Kind{
	2: model.I2, 3: model.I4, 4: model.R4, 5: model.R8, 6: model.Currency, 7: model.Date, 11: model.Bool, 14: model.Decimal,
	16: model.I1, 17: model.UI1, 18: model.UI2, 19: model.UI4, 20: model.I8, 21: model.UI8, 64: model.FileTime, 72: model.GUID,
	128: model.Bytes, 129: model.Str, 130: model.WStr, 131: model.Numeric, 133: model.DBDate, 134: model.DBTime,
	135: model.DBTimestamp, 145: model.DBTime2, 146: model.DBTimestampOffset,
	301: model.Image, 302: model.Text, 303: model.NText, 304: model.DBTimestamp2,
}

// variantKinds holds those of variables: the same, and one for a string.
var variantKinds = func() map[int]model.Kind {
	kinds := maps.Clone(columnKinds)
	kinds[8] = model.WStr
	return kinds
}()

// typeCodeKinds holds the .NET type codes of project parameters.
var typeCodeKinds = map[int]model.Kind{
	3: model.Bool, 4: model.UI2, 5: model.I1, 6: model.UI1, 7: model.I2, 8: model.UI2, 9: model.I4, 10: model.UI4,
	11: model.I8, 12: model.UI8, 13: model.R4, 14: model.R8, 15: model.Decimal, 16: model.Date, 18: model.WStr,
}

// namedKinds finds a kind by its name in lower case, without DT_.
var namedKinds = func() map[string]model.Kind {
	kinds := map[string]model.Kind{}
	for _, kind := range columnKinds {
		kinds[strings.ToLower(strings.TrimPrefix(kind.String(), "DT_"))] = kind
	}
	return kinds
}()

// variableType gives a variable, which declares no length or scale, ample ones.
func variableType(kind model.Kind) model.Type {
	const ampleScale = 10
	return declared(model.Type{Kind: kind, Length: model.MaxWStrLength, Scale: ampleScale})
}

// declared clears the parameters that a type's kind does not take.
func declared(t model.Type) model.Type {
	clean := model.Type{Kind: t.Kind}
	given := t.Parameters()
	for i, parameter := range clean.Parameters() {
		*parameter = *given[i]
	}
	return clean
}

// columnType reads the type of a column in a data flow. Its kind is zero if the file says "empty".
func (r *reader) columnType(e *element) model.Type {
	name := strings.TrimPrefix(strings.ToLower(e.Get("dataType")), "dt_")
	kind, known := namedKinds[name]
	if !known && name != "" && name != "empty" && name != "null" {
		r.failf(e.Line, "column %q has a dataType that SSIS does not have", e.Get("name"))
	}
	return declared(model.Type{
		Kind: kind, Length: r.count(e, "length"), Precision: r.count(e, "precision"), Scale: r.count(e, "scale"), CodePage: r.count(e, "codePage"),
	})
}

// count reads a numeric attribute of a column, which is too common to go through an object.
func (r *reader) count(e *element, name string) int {
	a := e.Attribute(name)
	if a == nil {
		return 0
	}
	n, err := strconv.Atoi(a.Raw)
	if err != nil {
		r.failf(a.Line, "%s is not a whole number", name)
	}
	return n
}

// numberedType reads the type of a flat file or cache column.
func (o *object) numberedType(length, precision, scale model.PropertyName, codePage int) model.Type {
	const emptyCode, stringCode = 0, 129
	code := o.number("DataType", stringCode)
	kind, known := variantKinds[code]
	if !known && code != emptyCode {
		o.failf(o.LineOf("DataType"), "DataType is not one that SSIS has")
	}
	return declared(model.Type{Kind: kind, Length: o.number(length, 0), Precision: o.number(precision, 0), Scale: o.number(scale, 0), CodePage: codePage})
}

func (r *reader) dispositions(e *element) model.Dispositions {
	return model.Dispositions{OnError: r.disposition(e, "errorRowDisposition"), OnTruncation: r.disposition(e, "truncationRowDisposition")}
}

func (r *reader) disposition(e *element, name string) model.Disposition {
	if a := e.Attribute(name); a != nil {
		switch a.Raw {
		case "RedirectRow":
			return model.RedirectRow
		case "IgnoreFailure":
			return model.IgnoreFailure
		case "FailComponent", "NotUsed":
		default:
			r.failf(a.Line, "%s is not FailComponent, RedirectRow, IgnoreFailure or NotUsed", name)
		}
	}
	return model.FailComponent
}
