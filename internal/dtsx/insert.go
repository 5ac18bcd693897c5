package dtsx

import (
	"errors"
	"fmt"
	"strconv"
	"strings"

	"github.com/ssistune/ssistune/internal/dtsx/internal/secret"
	"github.com/ssistune/ssistune/internal/dtsx/internal/xmltree"
	"github.com/ssistune/ssistune/internal/keywords"
	"github.com/ssistune/ssistune/internal/model"
)

// insert adds a property that a file leaves out. It adds no line, so findings keep their line numbers.
func (r *reader) insert(o *editable, s *setting, v Value) (splice, *Change) {
	e := o.element
	if s.place == innerControlFlow || s.place == pipelineAttribute {
		e = o.inner
	}
	var made splice
	switch isControlFlow := s.place == controlFlow || s.place == innerControlFlow; {
	case s.place == custom:
		made = r.insertCustom(e, s, v)
	case isControlFlow && r.format <= lastElementFormat:
		tag := e.Qualified("Property")
		made = r.insertProperty(e, fmt.Sprintf(`<%s %s="%s">%s</%s>`, tag, e.Qualified("Name"), s.name, xmltree.Escape(spellControlFlow(v, true)), tag))
	case isControlFlow:
		made = insertAttribute(e, e.Qualified(s.name), spellControlFlow(v, false))
	default:
		made = insertAttribute(e, s.name, v.text)
	}
	shown := v.text
	if v.kind == textValue {
		shown = secret.Value(s.name, v.text)
	}
	inserted := strings.Replace(strings.TrimLeft(made.text, " >"), xmltree.Escape(v.text), shown, 1)
	return made, &Change{Line: 1 + strings.Count(r.text[:made.start], "\n"), New: inserted}
}

func insertAttribute(e *element, name, value string) splice {
	return splice{e.AttributesEnd, e.AttributesEnd, fmt.Sprintf(` %s="%s"`, name, xmltree.Escape(value))}
}

// insertChild puts XML at the start of an element's content.
func insertChild(e *element, xml string) splice {
	if e.SelfClosed {
		return splice{e.Content.Start, e.Content.End, ">" + xml + "</" + e.Qualified(e.Name) + ">"}
	}
	return splice{e.Content.Start, e.Content.Start, xml}
}

// insertProperty leaves the first property first, since in a package that is the format's version.
func (r *reader) insertProperty(e *element, xml string) splice {
	first := e.Child("Property")
	if first == nil {
		return insertChild(e, xml)
	}
	end := first.Content.End
	if !first.SelfClosed {
		end += strings.IndexByte(r.text[end:], '>') + 1
	}
	return splice{end, end, xml}
}

func (r *reader) insertCustom(e *element, s *setting, v Value) splice {
	id := ""
	if e.Attribute("id") != nil {
		if r.lastID == 0 {
			r.lastID = largestID(r.root)
		}
		r.lastID++
		id = fmt.Sprintf(` id="%d"`, r.lastID)
	}
	dataType := [...]string{textValue: "String", numberValue: "Int32", flagValue: "Boolean"}[s.kind]
	xml := fmt.Sprintf(`<property%s dataType="System.%s" name="%s">%s</property>`, id, dataType, s.name, xmltree.Escape(v.text))
	if properties := e.Child("properties"); properties != nil {
		return insertChild(properties, xml)
	}
	return insertChild(e, "<properties>"+xml+"</properties>")
}

// largestID is for formats 2 and 3, in which even a property has a number that is unique in its data flow.
func largestID(e *element) int {
	largest, _ := strconv.Atoi(e.Get("id"))
	for child := range e.Children() {
		largest = max(largest, largestID(child))
	}
	return largest
}

// setKeyword edits one part of a connection string.
func (r *reader) setKeyword(o *editable, at slot, edit Edit) (splice, *Change, error) {
	span, text, value := at.span(), at.value(), edit.Value.text
	raw := r.text[span.Start:span.End]
	list, complete := keywords.Parse(text)
	switch {
	case o.connection != model.OLEDBConnection && o.connection != model.ADONETConnection:
		return splice{}, nil, errors.New("only those of OLE DB and ADO.NET connection managers are edited")
	case !complete || list == nil || strings.Contains(raw, "<"):
		return splice{}, nil, errors.New("it is not a plain list of keywords and values")
	case strings.ContainsAny(edit.Keyword+value, `;="'{}`):
		return splice{}, nil, errors.New("the keyword or its value would need quotes")
	}
	offset := func(i int) int { return span.Start + xmltree.RawOffset(raw, i) }
	change := &Change{Line: at.line(), New: edit.Keyword + "=" + value}
	if pair, found := list.Find(edit.Keyword); found {
		if pair.Value == value {
			return splice{}, nil, nil
		}
		change.Old, change.New = secret.Value("", pair.Keyword+"="+pair.Value), pair.Keyword+"="+value
		change.OldValue = secret.Value(pair.Keyword, pair.Value)
		return splice{offset(pair.Start), offset(pair.End), xmltree.Escape(value)}, change, nil
	}
	kept, added := strings.TrimRight(text, " \t\n"), change.New+";"
	if !strings.HasSuffix(kept, ";") {
		added = ";" + change.New
	}
	return splice{offset(len(kept)), offset(len(kept)), xmltree.Escape(added)}, change, nil
}
