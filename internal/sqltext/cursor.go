package sqltext

import "slices"

// cursor moves over tokens. Beyond either end it finds the zero token.
type cursor struct {
	tokens []token
	next   int
}

func (c *cursor) peek(ahead int) token {
	if i := c.next + ahead; 0 <= i && i < len(c.tokens) {
		return c.tokens[i]
	}
	return token{}
}

func (c *cursor) done() bool { return c.next >= len(c.tokens) }

// is reports whether the token at a distance has one of the keys.
func (c *cursor) is(ahead int, keys ...string) bool { return slices.Contains(keys, c.peek(ahead).key) }

// accept passes over the next token if it has one of the keys.
func (c *cursor) accept(keys ...string) bool {
	found := c.is(0, keys...)
	if found {
		c.next++
	}
	return found
}

// skip passes over one token, or over all that a parenthesis encloses.
func (c *cursor) skip() {
	for depth := 0; !c.done(); {
		switch c.peek(0).key {
		case "(":
			depth++
		case ")":
			depth--
		}
		if c.next++; depth <= 0 {
			return
		}
	}
}

// parts reads a dotted name. A part that is left out, as in db..t, is empty.
func (c *cursor) parts() []string {
	if !c.peek(0).isName() {
		return nil
	}
	parts := []string{c.peek(0).text}
	for c.next++; c.accept("."); {
		part := c.peek(0)
		if part.kind != word && part.kind != quotedName {
			parts = append(parts, "")
			continue
		}
		parts = append(parts, part.text)
		c.next++
	}
	return parts
}
