package syntax

import (
	"fmt"
	"strings"
	"unicode"
)

// end is what a scanner sees past the last character.
const end rune = -1

// scanner reads characters. Its first error sticks and skips the rest of the text, so callers
// need not check after each step.
type scanner struct {
	text []rune
	next int
	err  *Error
}

func (s *scanner) fail(position int, format string, args ...any) {
	if s.err == nil {
		s.err = &Error{Position: position, Cause: fmt.Errorf(format, args...)}
	}
	s.next = len(s.text)
}

func (s *scanner) peek(ahead int) rune {
	if s.next+ahead >= len(s.text) {
		return end
	}
	return s.text[s.next+ahead]
}

// start skips white space, and returns the position of what follows.
func (s *scanner) start() int {
	for unicode.IsSpace(s.peek(0)) {
		s.next++
	}
	return s.next + 1
}

// take consumes the very next character if it is in set.
func (s *scanner) take(set string) bool {
	found := strings.ContainsRune(set, s.peek(0))
	if found {
		s.next++
	}
	return found
}

func (s *scanner) takeWhile(wanted func(rune) bool) string {
	first := s.next
	for s.peek(0) != end && wanted(s.peek(0)) {
		s.next++
	}
	return string(s.text[first:s.next])
}

// accept consumes a punctuation mark, after any white space.
func (s *scanner) accept(mark string) bool {
	s.start()
	return s.take(mark)
}

func (s *scanner) expect(mark string) {
	if !s.accept(mark) {
		s.expected("'" + mark + "'")
	}
}

func (s *scanner) expected(what string) {
	found := "the end of the expression"
	if c := s.peek(0); c != end {
		found = fmt.Sprintf("%q", c)
	}
	s.fail(s.next+1, "expected %s, found %s", what, found)
}

// operator returns the longest operator that comes next, or zero, without consuming it.
func (s *scanner) operator() (longest Operator) {
	s.start()
	ahead := string(s.text[s.next:min(s.next+2, len(s.text))])
	for o := Or; o <= BitNot; o++ {
		if strings.HasPrefix(ahead, o.String()) && len(o.String()) > len(longest.String()) {
			longest = o
		}
	}
	return longest
}

func isDigit(c rune) bool { return '0' <= c && c <= '9' }

func isHexDigit(c rune) bool { return unicode.Is(unicode.ASCII_Hex_Digit, c) }
