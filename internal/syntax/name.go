package syntax

import (
	"strconv"
	"strings"
	"unicode"

	"github.com/ssistune/ssistune/internal/model"
)

func startsName(c rune) bool { return c == '_' || unicode.IsLetter(c) }

func continuesName(c rune) bool {
	return startsName(c) || unicode.IsDigit(c) || unicode.IsMark(c) || strings.ContainsRune("@$#", c)
}

// name reads a plain name or one in brackets.
func (s *scanner) name() string {
	position := s.next + 1
	if startsName(s.peek(0)) {
		return s.takeWhile(continuesName)
	}
	if !s.take("[") {
		s.expected("a name")
	}
	name := s.takeWhile(func(c rune) bool { return c != ']' })
	if !s.take("]") {
		s.fail(position, "the name has no closing ']'")
	} else if name == "" {
		s.fail(position, "the name is empty")
	}
	return name
}

// lineage reads what follows a #.
func (s *scanner) lineage() string {
	position := s.next
	if isDigit(s.peek(0)) {
		return s.takeWhile(isDigit)
	}
	if !s.take("{") {
		s.expected("a lineage number or '{'")
	}
	// A path holds names in brackets, and those may hold braces.
	inName := false
	path := s.takeWhile(func(c rune) bool {
		inName = c == '[' || inName && c != ']'
		return inName || c != '}'
	})
	if !s.take("}") {
		s.fail(position, "the lineage path has no closing '}'")
	} else if path == "" {
		s.fail(position, "the lineage path is empty")
	}
	return path
}

// dataType reads a type with its parameters and the closing parenthesis. If no type comes next,
// it consumes nothing.
func (s *scanner) dataType() (model.Type, bool) {
	position := s.start()
	kind, ok := model.KindNamed(s.takeWhile(continuesName))
	if !ok {
		s.next = position - 1
		return model.Type{}, false
	}
	t := model.Type{Kind: kind}
	parameters := t.Parameters()
	for _, parameter := range parameters {
		if !s.accept(",") {
			s.fail(position, "%s takes %d parameter(s)", kind, len(parameters))
		}
		numberAt := s.start()
		value, err := strconv.ParseInt(s.takeWhile(isDigit), 10, 32)
		if err != nil {
			s.fail(numberAt, "a parameter of %s must be a small whole number", kind)
		}
		*parameter = int(value)
	}
	if err := t.Validate(); err != nil {
		s.fail(position, "%w", err)
	}
	s.expect(")")
	return t, true
}
