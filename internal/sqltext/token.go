package sqltext

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

type tokenKind uint8

const (
	endOfText tokenKind = iota
	word
	quotedName
	variable
	literal
	mark
)

// batchEnd is the key of a GO on a line of its own. No other token can have it.
const batchEnd = "\nGO"

type token struct {
	kind tokenKind
	// key is a word in upper case, or a mark. It is empty for the rest, so that [FROM] is no keyword.
	key string
	// text is a number, or a name without its quotes.
	text       string
	start, end int
}

// isName reports whether the token can name a table, a column or an alias.
func (t token) isName() bool { return t.kind == quotedName || t.kind == word && !reserved[t.key] }

// tokenize drops spaces and comments. It reports false if a comment, a string or a name is left open.
func tokenize(text string) (tokens []token, closed bool) {
	for at := 0; at < len(text); {
		rest := text[at:]
		first, size := utf8.DecodeRuneInString(rest)
		var t token
		switch {
		case unicode.IsSpace(first) || first == '\uFEFF':
		case strings.HasPrefix(rest, "--"):
			size = lengthWhile(rest, func(c rune) bool { return c != '\n' && c != '\r' })
		case strings.HasPrefix(rest, "/*"):
			size = commentLength(rest)
		case first == '\'':
			t.kind = literal
			_, size = unquote(rest, '\'')
		case strings.HasPrefix(rest, "N'") || strings.HasPrefix(rest, "n'"):
			t.kind = literal
			if _, size = unquote(rest[1:], '\''); size > 0 {
				size++
			}
		case first == '[':
			t.kind = quotedName
			t.text, size = unquote(rest, ']')
		case first == '"' || first == '`':
			t.kind = quotedName
			t.text, size = unquote(rest, rest[0])
		case first == '@':
			t.kind, size = variable, lengthWhile(rest, continuesWord)
		case isDigit(first):
			t.kind, size = literal, lengthWhile(rest, func(c rune) bool { return isDigit(c) || c == '.' })
			t.text = rest[:size]
		case continuesWord(first):
			size = lengthWhile(rest, continuesWord)
			t = token{kind: word, key: strings.ToUpper(rest[:size]), text: rest[:size]}
			if t.key == "GO" && startsLine(text[:at]) && endsLine(rest[size:]) {
				t = token{kind: mark, key: batchEnd}
			}
		default:
			t = token{kind: mark, key: rest[:size]}
		}
		if size == 0 {
			return tokens, false
		}
		if t.start, t.end = at, at+size; t.kind != endOfText {
			tokens = append(tokens, t)
		}
		at += size
	}
	return tokens, true
}

func isDigit(c rune) bool { return '0' <= c && c <= '9' }

func continuesWord(c rune) bool {
	return unicode.IsLetter(c) || unicode.IsDigit(c) || unicode.IsMark(c) || strings.ContainsRune("_@#$", c)
}

func lengthWhile(text string, holds func(rune) bool) int {
	return len(text) - len(strings.TrimLeftFunc(text, holds))
}

func startsLine(before string) bool {
	before = strings.TrimRight(before, " \t")
	return before == "" || strings.HasSuffix(before, "\n") || strings.HasSuffix(before, "\r")
}

func endsLine(after string) bool {
	after = strings.TrimLeft(after, " \t;")
	return after == "" || after[0] == '\n' || after[0] == '\r' || strings.HasPrefix(after, "--")
}

// commentLength is 0 for a comment that is never closed. Comments nest in T-SQL.
func commentLength(text string) int {
	depth := 0
	for i := 0; i+1 < len(text); i++ {
		switch text[i : i+2] {
		case "/*":
			depth++
			i++
		case "*/":
			if depth--; depth == 0 {
				return i + 2
			}
			i++
		}
	}
	return 0
}

// unquote reads from an opening quote to closer, which stands for itself when doubled. The length is 0 without one.
func unquote(text string, closer byte) (content string, length int) {
	for i := 1; i < len(text); i++ {
		if text[i] != closer {
			continue
		}
		if i+1 == len(text) || text[i+1] != closer {
			return strings.ReplaceAll(text[1:i], text[i:i+1]+text[i:i+1], text[i:i+1]), i + 1
		}
		i++
	}
	return "", 0
}
