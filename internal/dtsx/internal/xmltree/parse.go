package xmltree

import (
	"fmt"
	"strings"
	"unicode/utf8"
)

// The limits on a document. Real packages nest about 30 deep, and have a node for every 50 bytes.
const (
	MaxDepth      = 200
	MaxNodes      = 4_000_000
	MaxAttributes = 256
)

// Error is a fault in the XML.
type Error struct {
	Line    int
	Problem string
}

func (e *Error) Error() string { return e.Problem }

type parser struct {
	text string
	at   int
	// line is that of the offset counted.
	line, counted int
	nodes         int
	// Elements and attributes are cut from slabs, which saves most allocations.
	elements   []Element
	attributes []Attribute
}

// Parse returns the root element of a document.
func Parse(text string) (*Element, *Error) {
	p := &parser{text: text, line: 1}
	if !utf8.ValidString(text) {
		for c, size := rune(0), 0; c != utf8.RuneError || size != 1; c, size = utf8.DecodeRuneInString(text[p.at:]) {
			p.at += size
		}
		return nil, p.fail("the text is neither UTF-8, nor UTF-16 with a byte order mark: save it as UTF-8")
	}
	p.take("\uFEFF")
	p.skipProlog()
	if !p.take("<") {
		return nil, p.fail("this is not XML: it does not start with a tag")
	}
	root, err := p.element(1)
	if err != nil {
		return nil, err
	}
	if p.skipProlog(); p.at < len(text) {
		return nil, p.fail("something follows the end of the root element")
	}
	return root, nil
}

func (p *parser) currentLine() int {
	p.line += strings.Count(p.text[p.counted:p.at], "\n")
	p.counted = p.at
	return p.line
}

func (p *parser) fail(format string, numbers ...any) *Error {
	return &Error{p.currentLine(), fmt.Sprintf(format, numbers...)}
}

// malformed blames the end of the file if that is what the parser ran into.
func (p *parser) malformed(problem string) *Error {
	if strings.IndexByte(p.text[p.at:], '>') < 0 {
		return p.truncated()
	}
	return p.fail("the XML is malformed: %s", problem)
}

func (p *parser) truncated() *Error {
	p.at = len(p.text)
	return p.fail("the XML ends too early: the file is cut short, or a quote, tag or comment is not closed")
}

func (p *parser) take(prefix string) bool {
	found := strings.HasPrefix(p.text[p.at:], prefix)
	if found {
		p.at += len(prefix)
	}
	return found
}

func (p *parser) skipSpace() (skipped bool) {
	text, at := p.text, p.at
	for at < len(text) && (text[at] == ' ' || text[at] == '\n' || text[at] == '\r' || text[at] == '\t') {
		at++
	}
	skipped, p.at = at > p.at, at
	return skipped
}

// skipProlog passes over what may stand before and after the root element.
func (p *parser) skipProlog() {
	for {
		p.skipSpace()
		_, size := section(p.text[p.at:])
		if size == 0 || strings.HasPrefix(p.text[p.at:], cdataStart) {
			return
		}
		p.at += size
	}
}

// element reads an element whose "<" has been taken.
func (p *parser) element(depth int) (*Element, *Error) {
	if depth > MaxDepth {
		return nil, p.fail("elements are nested more than %d deep", MaxDepth)
	}
	e, tag, err := p.startTag()
	if err != nil || e.SelfClosed {
		return e, err
	}
	for link := &e.first; ; {
		if err := p.skipUntil('<'); err != nil {
			return nil, err
		}
		switch rest := p.text[p.at:]; {
		case strings.HasPrefix(rest, "</"):
			e.Content.End, e.content = p.at, p.text[e.Content.Start:p.at]
			return e, p.endTag(tag, e.Line)
		case strings.HasPrefix(rest, "<!") || strings.HasPrefix(rest, "<?"):
			_, size := section(rest)
			if size == 0 {
				return nil, p.fail("a comment, CDATA section or declaration is malformed, or the file is cut short in it")
			}
			p.at += size
		default:
			p.at++
			if *link, err = p.element(depth + 1); err != nil {
				return nil, err
			}
			link = &(*link).next
		}
	}
}

// skipUntil moves to the next c, and checks the references on the way.
func (p *parser) skipUntil(c byte) *Error {
	length := strings.IndexByte(p.text[p.at:], c)
	if length < 0 {
		return p.truncated()
	}
	for end := p.at + length; ; {
		next := strings.IndexByte(p.text[p.at:end], '&')
		if next < 0 {
			p.at = end
			return nil
		}
		p.at += next
		_, size := reference(p.text[p.at:end])
		if size == 0 {
			return p.malformed("an & starts no entity that XML knows")
		}
		p.at += size
	}
}
