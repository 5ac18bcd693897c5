// Package xmltree parses XML into elements that know their line and their bytes.
//
// Edits need the offset of every attribute, which encoding/xml does not give, and reading needs more
// speed than it has. The parser is strict, and a fuzz test holds it to encoding/xml. It knows no DTD,
// and compares names without their prefixes. Its errors quote nothing, since a file may hold passwords.
package xmltree

import (
	"iter"
	"strings"
)

// Span is a range of bytes in the parsed text.
type Span struct{ Start, End int }

// Element is an XML element. The methods of a nil Element find nothing, so that lookups can be chained.
type Element struct {
	Prefix, Name string
	Attributes   []Attribute
	Line         int
	// AttributesEnd is the offset after the last attribute, or after the name.
	AttributesEnd int
	// Content lies between the tags. In an element written as <a/>, it covers the "/>".
	Content    Span
	SelfClosed bool

	content     string
	first, next *Element
}

// Attribute is an attribute of an element.
type Attribute struct {
	Prefix, Name string
	// Raw is the value as it is written, and Start its offset.
	Raw         string
	Start, Line int
}

// Value returns the attribute's value, in memory of its own.
func (a *Attribute) Value() string { return decode(a.Raw) }

// Attribute finds an attribute, or returns nil.
func (e *Element) Attribute(name string) *Attribute {
	if e != nil {
		for i := range e.Attributes {
			if a := &e.Attributes[i]; a.Name == name && a.Prefix != "xmlns" {
				return a
			}
		}
	}
	return nil
}

// Get returns the value of an attribute, or "".
func (e *Element) Get(name string) string {
	if a := e.Attribute(name); a != nil {
		return a.Value()
	}
	return ""
}

// Text returns the character data of an element that has no children, in memory of its own.
func (e *Element) Text() string {
	if e == nil || e.first != nil {
		return ""
	}
	return decode(e.content)
}

// First returns the first child, or nil.
func (e *Element) First() *Element {
	if e == nil {
		return nil
	}
	return e.first
}

// Children yields the child elements.
func (e *Element) Children() iter.Seq[*Element] {
	return func(yield func(*Element) bool) {
		for child := e.First(); child != nil && yield(child); {
			child = child.next
		}
	}
}

// Child returns the first child of a name, or nil.
func (e *Element) Child(name string) *Element {
	child := e.First()
	for child != nil && child.Name != name {
		child = child.next
	}
	return child
}

// All returns the children of a name, whether they sit in e itself or in a child that collects them.
func (e *Element) All(collection, name string) (found []*Element) {
	for child := range e.Children() {
		switch child.Name {
		case name:
			found = append(found, child)
		case collection:
			for item := range child.Children() {
				if item.Name == name {
					found = append(found, item)
				}
			}
		}
	}
	return found
}

// Descendants returns the elements of a name at any depth below e, but for those inside another.
func (e *Element) Descendants(name string) (found []*Element) {
	for child := range e.Children() {
		if child.Name == name {
			found = append(found, child)
		} else {
			found = append(found, child.Descendants(name)...)
		}
	}
	return found
}

// Qualified returns a name with the element's own prefix.
func (e *Element) Qualified(name string) string {
	return strings.TrimPrefix(e.Prefix+":"+name, ":")
}
