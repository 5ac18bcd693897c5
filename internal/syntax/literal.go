package syntax

import (
	"strconv"
	"strings"
	"unicode/utf16"

	"github.com/ssistune/ssistune/internal/model"
)

var (
	integerSuffixes = map[string]model.Kind{"": model.I4, "U": model.UI4, "L": model.I8, "UL": model.UI8, "LU": model.UI8}
	floatSuffixes   = map[string]model.Kind{"": model.R8, "L": model.R8, "F": model.R4}
	escapes         = map[rune]uint16{'a': '\a', 'b': '\b', 'f': '\f', 'n': '\n', 'r': '\r', 't': '\t', 'v': '\v', '"': '"', '\\': '\\'}
)

func (s *scanner) startsNumber() bool {
	return isDigit(s.peek(0)) || s.peek(0) == '.' && isDigit(s.peek(1))
}

// number reads a numeric literal. It takes the sign that came before, because the least integer
// of a type has no positive counterpart.
func (s *scanner) number(position int, sign string) *Literal {
	n := &Literal{place: place{position: position}}
	if s.peek(0) == '0' && s.peek(1)|0x20 == 'x' && isHexDigit(s.peek(2)) {
		s.next += 2
		return s.integer(n, sign+s.takeWhile(isHexDigit), 16)
	}
	first := s.next
	whole := s.takeWhile(isDigit)
	hasPoint := s.take(".")
	fraction := s.takeWhile(isDigit)
	hasExponent := s.take("eE")
	if hasExponent {
		s.take("+-")
		if s.takeWhile(isDigit) == "" {
			s.expected("the digits of an exponent")
		}
	}
	n.Text = sign + string(s.text[first:s.next])
	switch {
	case !hasPoint && !hasExponent:
		return s.integer(n, n.Text, 10)
	case hasExponent || continuesName(s.peek(0)):
		return s.float(n)
	}
	n.Type = model.NumericType(max(len(strings.TrimLeft(whole, "0"))+len(fraction), 1), len(fraction))
	if n.Type.Precision > model.MaxPrecision {
		s.fail(position, "the number has more than %d digits", model.MaxPrecision)
	}
	return n
}

func (s *scanner) suffix(kinds map[string]model.Kind) model.Kind {
	position := s.next + 1
	suffix := s.takeWhile(continuesName)
	kind, ok := kinds[strings.ToUpper(suffix)]
	if !ok {
		s.fail(position, "this number cannot end in %q", suffix)
		return kinds[""]
	}
	return kind
}

func (s *scanner) integer(n *Literal, digits string, base int) *Literal {
	n.Type.Kind = s.suffix(integerSuffixes)
	var err error
	if bits := n.Type.Kind.Bits(); n.Type.Kind.IsUnsigned() {
		var value uint64
		value, err = strconv.ParseUint(digits, base, bits)
		n.Text = strconv.FormatUint(value, 10)
	} else {
		var value int64
		value, err = strconv.ParseInt(digits, base, bits)
		n.Text = strconv.FormatInt(value, 10)
	}
	if err != nil {
		s.fail(n.position, "the number is out of range for %s; its suffix (U, L or UL) sets its type", n.Type)
	}
	return n
}

func (s *scanner) float(n *Literal) *Literal {
	bits := 64
	if n.Type.Kind = s.suffix(floatSuffixes); n.Type.Kind == model.R4 {
		bits = 32
	}
	if _, err := strconv.ParseFloat(n.Text, bits); err != nil {
		s.fail(n.position, "the number is out of range for %s", n.Type)
	}
	return n
}

// quoted reads what follows an opening quote. It collects UTF-16, since two escapes may make one character.
func (s *scanner) quoted(position int) *Literal {
	var units []uint16
	for s.err == nil && !s.take(`"`) {
		switch c := s.peek(0); c {
		case end:
			s.fail(position, "the string has no closing quote")
		case '\\':
			units = append(units, s.escape())
		default:
			units = utf16.AppendRune(units, c)
			s.next++
		}
	}
	t := model.Type{Kind: model.WStr, Length: len(units)}
	return &Literal{place{position: position}, t, string(utf16.Decode(units))}
}

func (s *scanner) escape() uint16 {
	if unit, ok := escapes[s.peek(1)]; ok {
		s.next += 2
		return unit
	}
	const length = len(`\xhhhh`)
	if s.peek(1) == 'x' && s.peek(length-1) != end {
		if unit, err := strconv.ParseUint(string(s.text[s.next+2:s.next+length]), 16, 16); err == nil {
			s.next += length
			return uint16(unit)
		}
	}
	s.fail(s.next+1, `unknown escape; write \\ for a backslash`)
	return 0
}
