package sqlserver

import (
	"database/sql"
	"errors"
	"fmt"

	"github.com/ssistune/ssistune/internal/model"
	"github.com/ssistune/ssistune/internal/textual"
	"github.com/ssistune/ssistune/internal/vector"
)

// The ways in which a value fails a column, beside those of package textual. Each reads on from the value.
var (
	errRounded = errors.New("would be rounded")
	errKind    = errors.New("is of a type that cannot be converted")
	errNull    = errors.New("is not allowed")
)

// conversion makes a row that is not NULL into the one form that the driver sends unchanged.
// What it returns is valid until its next call.
type conversion func(v *vector.Vector, row int) (any, error)

// converter checks and converts the values of one column.
type converter struct {
	column  *column
	convert conversion
	null    any
}

// newConverter returns one for bulk copy, or for parameters of the column's parameterType.
func newConverter(c *column, asParameter bool) converter {
	made := converter{column: c}
	if asParameter {
		// The driver would send a plain nil with no type at all.
		made.null = sql.NullString{}
	}
	switch c.family {
	case exactNumber:
		made.convert = toExact(c)
	case floatNumber:
		made.convert = toFloat(c)
	case narrowText, wideText:
		made.convert = toText(c, asParameter)
	case temporal:
		made.convert = toTemporal(c, asParameter)
	case identifier:
		made.convert = toIdentifier(asParameter)
	default:
		// The server does not convert text to binary, not even a NULL.
		made.convert, made.null = toBinary(c), []byte(nil)
	}
	return made
}

func (c *converter) value(v *vector.Vector, row int) (any, error) {
	if v.IsNull(row) {
		if !c.column.nullable {
			return nil, fmt.Errorf("NULL %w (%s NOT NULL)", errNull, c.column.declaration())
		}
		return c.null, nil
	}
	value, err := c.convert(v, row)
	if err != nil {
		return nil, fmt.Errorf("%s %w (%s)", textual.Quote(textual.Append(nil, v, row)), err, c.column.declaration())
	}
	return value, nil
}

func isBinary(kind model.Kind) bool { return kind == model.Bytes || kind == model.Image }

func toBinary(c *column) conversion {
	var boxes byteBoxes
	return func(v *vector.Vector, row int) (any, error) {
		if !isBinary(v.Type.Kind) {
			return nil, errKind
		}
		switch value := v.Bytes(row); {
		case len(value) > c.length:
			return nil, textual.ErrTruncated
		case len(value) < c.length && c.typeName == "binary":
			return nil, errors.New("would be padded with zeros")
		default:
			return boxes.box(value), nil
		}
	}
}

func toIdentifier(asParameter bool) conversion {
	parsed := vector.New(model.Type{Kind: model.GUID})
	var wire [16]byte
	return func(v *vector.Vector, row int) (any, error) {
		if v.Type.Kind.IsText() {
			parsed.Reset(1)
			if err := textual.Parse(parsed, 0, v.Bytes(row), textual.Style{}); err != nil {
				return nil, err
			}
			v, row = parsed, 0
		}
		if v.Type.Kind != model.GUID || v.IsNull(row) || len(v.Bytes(row)) != len(wire) {
			return nil, errKind
		}
		if asParameter {
			return string(appendIdentifier(nil, v.Bytes(row))), nil
		}
		wire = swapIdentifier(v.Bytes(row))
		return wire[:], nil
	}
}

// swapIdentifier converts either way between a GUID as it is spelled and as it is sent, with its first three groups reversed.
func swapIdentifier(id []byte) [16]byte {
	swapped := [16]byte{id[3], id[2], id[1], id[0], id[5], id[4], id[7], id[6]}
	copy(swapped[8:], id[8:])
	return swapped
}

func appendIdentifier(dst, id []byte) []byte {
	return fmt.Appendf(dst, "%X-%X-%X-%X-%X", id[:4], id[4:6], id[6:8], id[8:10], id[10:])
}
