package xmltree

import (
	"strconv"
	"strings"
	"unicode/utf8"
)

const cdataStart, cdataEnd = "<![CDATA[", "]]>"

var lineEnds = strings.NewReplacer("\r\n", "\n", "\r", "\n")

// decode turns text that the parser has checked into what it stands for.
func decode(raw string) string {
	if strings.IndexByte(raw, '&') < 0 && strings.IndexByte(raw, '<') < 0 && strings.IndexByte(raw, '\r') < 0 {
		return strings.Clone(raw)
	}
	var text strings.Builder
	text.Grow(len(raw))
	for raw != "" {
		piece, size := nextPiece(raw)
		text.WriteString(piece)
		raw = raw[size:]
	}
	return text.String()
}

// nextPiece decodes a reference, a line end, a piece of markup or a run of plain text.
func nextPiece(raw string) (piece string, size int) {
	switch {
	case raw[0] == '&':
		c, size := reference(raw)
		return string(c), size
	case strings.HasPrefix(raw, "\r\n"):
		return "\n", 2
	case raw[0] == '\r':
		return "\n", 1
	case raw[0] == '<':
		body, size := section(raw)
		if !strings.HasPrefix(raw, cdataStart) {
			body = ""
		}
		return lineEnds.Replace(body), size
	}
	if size = strings.IndexAny(raw, "&<\r"); size < 0 {
		size = len(raw)
	}
	return raw[:size], size
}

// section measures the CDATA section, comment or processing instruction that raw starts with.
// The size is 0 if there is none, or if it has no end.
func section(raw string) (body string, size int) {
	for _, marks := range [...][2]string{{cdataStart, cdataEnd}, {"<!--", "-->"}, {"<?", "?>"}} {
		if rest, ok := strings.CutPrefix(raw, marks[0]); ok {
			if body, _, ok = strings.Cut(rest, marks[1]); ok {
				return body, len(marks[0]) + len(body) + len(marks[1])
			}
		}
	}
	return "", 0
}

var entities = map[string]rune{"lt": '<', "gt": '>', "amp": '&', "quot": '"', "apos": '\''}

// reference reads the entity or character reference that raw starts with. The size is 0 for a bad one.
// Control characters pass, as .NET writes them.
func reference(raw string) (c rune, size int) {
	const longest = 16
	name, _, ended := strings.Cut(raw[1:min(len(raw), longest)], ";")
	c, known := entities[name]
	if digits, numeric := strings.CutPrefix(name, "#"); numeric {
		base := 10
		if hex, ok := strings.CutPrefix(digits, "x"); ok {
			digits, base = hex, 16
		}
		code, err := strconv.ParseUint(digits, base, 31)
		c, known = rune(code), err == nil && utf8.ValidRune(rune(code))
	}
	if !ended || !known {
		return 0, 0
	}
	return c, len(name) + 2
}

// RawOffset finds where an offset into a decoded value lies in the value as written, which must hold no markup.
func RawOffset(raw string, offset int) (rawOffset int) {
	for offset > 0 && rawOffset < len(raw) {
		piece, size := nextPiece(raw[rawOffset:])
		if len(piece) > offset {
			return rawOffset + offset
		}
		offset, rawOffset = offset-len(piece), rawOffset+size
	}
	return rawOffset
}

var escapes = strings.NewReplacer("&", "&amp;", "<", "&lt;", ">", "&gt;", `"`, "&quot;", "'", "&apos;", "\r", "&#xD;", "\n", "&#xA;", "\t", "&#x9;")

// Escape spells text so that it is safe both in an attribute and between tags.
func Escape(text string) string { return escapes.Replace(text) }
