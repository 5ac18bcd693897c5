// Package plain handles text that came from a user's package or data: it makes such text safe to
// show, and fits it into a given width.
package plain

import (
	"strconv"
	"strings"
	"unicode"
)

// IsControl reports whether r would command a terminal, break a line or reorder the text around it.
func IsControl(r rune) bool {
	return unicode.In(r, unicode.Cc, unicode.Zl, unicode.Zp, unicode.Bidi_Control)
}

// Line returns text as one line of valid UTF-8. A line break becomes a space, and any other control
// code is spelled out, as in `\x1b`, so that the reader can see it was there.
func Line(text string) string {
	var line strings.Builder
	for _, r := range strings.ReplaceAll(text, "\r\n", "\n") {
		switch {
		case r == '\n':
			line.WriteByte(' ')
		case IsControl(r):
			line.WriteString(strings.Trim(strconv.QuoteRuneToASCII(r), "'"))
		default:
			line.WriteRune(r)
		}
	}
	return line.String()
}

// Block is like Line, but keeps line breaks and turns tabs into spaces, so that SQL keeps its meaning.
func Block(text string) string {
	lines := strings.Split(strings.NewReplacer("\r\n", "\n", "\t", "    ").Replace(text), "\n")
	for i, line := range lines {
		lines[i] = Line(line)
	}
	return strings.Join(lines, "\n")
}
