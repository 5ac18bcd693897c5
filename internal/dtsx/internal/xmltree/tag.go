package xmltree

import (
	"strings"
	"unicode/utf8"
)

var inName = func() (table [256]bool) {
	for c := range table {
		table[c] = c >= utf8.RuneSelf || 'a' <= c|0x20 && c|0x20 <= 'z' || strings.IndexByte("0123456789_:.-", byte(c)) >= 0
	}
	return table
}()

// name reads a name. It is "" if none comes next.
func (p *parser) name() (whole, prefix, local string) {
	text, end, colon := p.text, p.at, -1
	for ; end < len(text) && inName[text[end]]; end++ {
		if text[end] == ':' {
			colon = end - p.at
		}
	}
	whole = text[p.at:end]
	if whole == "" || whole[0] < 'A' || colon == len(whole)-1 {
		return "", "", ""
	}
	p.at = end
	return whole, whole[:max(colon, 0)], whole[colon+1:]
}

// slabSize is in proportion to the text that is left, so that a small document takes little memory.
func (p *parser) slabSize() int { return min(1024, 4+(len(p.text)-p.at)/128) }

func (p *parser) startTag() (e *Element, tag string, err *Error) {
	if len(p.elements) == 0 {
		p.elements = make([]Element, p.slabSize())
	}
	e, p.elements = &p.elements[0], p.elements[1:]
	e.Line = p.currentLine()
	if tag, e.Prefix, e.Name = p.name(); tag == "" {
		if p.take("!DOCTYPE") {
			return nil, "", p.fail("it has a DOCTYPE, which no SSIS file has")
		}
		return nil, "", p.malformed("a tag has no name")
	}
	for {
		e.AttributesEnd = p.at
		spaced := p.skipSpace()
		if e.SelfClosed = p.take("/>"); e.SelfClosed || p.take(">") {
			break
		}
		if !spaced {
			return nil, "", p.malformed("a tag is not closed")
		}
		if err := p.attribute(); err != nil {
			return nil, "", err
		}
	}
	count := len(p.attributes)
	e.Attributes, p.attributes = p.attributes[:count:count], p.attributes[count:]
	if e.Content = (Span{p.at, p.at}); e.SelfClosed {
		e.Content.Start -= len("/>")
	}
	if p.nodes += 1 + count; p.nodes > MaxNodes {
		return nil, "", p.fail("it has more than %d elements and attributes", MaxNodes)
	}
	return e, tag, nil
}

// attribute adds one to p.attributes, which holds those of the current tag.
func (p *parser) attribute() *Error {
	a := Attribute{Line: p.currentLine()}
	_, a.Prefix, a.Name = p.name()
	p.skipSpace()
	assigned := p.take("=")
	p.skipSpace()
	if a.Name == "" || !assigned || !p.take(`"`) && !p.take("'") {
		return p.malformed(`an attribute is not written as name="value"`)
	}
	a.Start = p.at
	if err := p.skipUntil(p.text[p.at-1]); err != nil {
		return err
	}
	a.Raw = p.text[a.Start:p.at]
	if strings.IndexByte(a.Raw, '<') >= 0 {
		return &Error{a.Line, "the XML is malformed: an attribute holds a <, or lacks its closing quote"}
	}
	p.at++
	for i := range p.attributes {
		if earlier := &p.attributes[i]; earlier.Name == a.Name && earlier.Prefix == a.Prefix {
			return p.malformed("an attribute is given twice")
		}
	}
	if len(p.attributes) == MaxAttributes {
		return p.fail("an element has more than %d attributes", MaxAttributes)
	}
	if len(p.attributes) == cap(p.attributes) {
		p.attributes = append(make([]Attribute, 0, 2*len(p.attributes)+p.slabSize()), p.attributes...)
	}
	p.attributes = append(p.attributes, a)
	return nil
}

func (p *parser) endTag(tag string, openedOn int) *Error {
	p.at += len("</")
	matches := p.take(tag)
	switch p.skipSpace(); {
	case matches && p.take(">"):
		return nil
	case strings.IndexByte(p.text[p.at:], '>') < 0:
		return p.truncated()
	default:
		return p.fail("the XML is malformed: this end tag does not match the element that starts on line %d", openedOn)
	}
}
