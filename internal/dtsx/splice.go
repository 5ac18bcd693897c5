package dtsx

import (
	"errors"
	"fmt"
	"strings"

	"github.com/ssistune/ssistune/internal/dtsx/internal/secret"
	"github.com/ssistune/ssistune/internal/dtsx/internal/xmltree"
	"github.com/ssistune/ssistune/internal/model"
)

// slot is where a file has the value of a property: in an attribute of an element, or else in its content.
type slot struct {
	e         *element
	attribute *xmltree.Attribute
}

func (s slot) value() string {
	if s.attribute != nil {
		return s.attribute.Value()
	}
	return s.e.Text()
}

func (s slot) span() xmltree.Span {
	if a := s.attribute; a != nil {
		return xmltree.Span{Start: a.Start, End: a.Start + len(a.Raw)}
	}
	return s.e.Content
}

func (s slot) line() int {
	if s.attribute != nil {
		return s.attribute.Line
	}
	return valueLine(s.e)
}

// show spells a property for a preview, without the attributes that only describe it.
func (s slot) show(name model.PropertyName, value string) string {
	value = secret.Value(string(name), value)
	if a := s.attribute; a != nil {
		return fmt.Sprintf(`%s="%s"`, strings.TrimPrefix(a.Prefix+":"+a.Name, ":"), value)
	}
	tag := s.e.Qualified(s.e.Name)
	return fmt.Sprintf(`<%s %s="%s">%s</%s>`, tag, s.e.Qualified(spellFlag(s.e.Name == "Property", "Name", "name")), name, value, tag)
}

// findSlot looks for a property in every way that the formats spell one.
func findSlot(o *editable, property model.PropertyName) (slot, bool) {
	name := fileName(property)
	for _, e := range []*element{o.element, o.inner} {
		if e == nil {
			continue
		}
		for i, a := range e.Attributes {
			if name.Is(model.PropertyName(a.Name)) {
				return slot{e, &e.Attributes[i]}, true
			}
		}
		for _, p := range e.All("", "Property") {
			if name.Is(model.PropertyName(p.Get("Name"))) {
				return slot{e: p}, true
			}
		}
	}
	p := customProperty(o.element, name)
	return slot{e: p}, p != nil
}

// plan works out the splice for an edit. The change is nil if there is nothing to do, or the edit has failed.
func (r *reader) plan(edit Edit) (splice, *Change) {
	objects := r.editable[edit.Object]
	if len(objects) != 1 {
		r.failf(0, "%d objects have the refId %s", len(objects), edit.Object)
		return splice{}, nil
	}
	o := &objects[0]
	s, change, err := r.planFor(o, edit)
	if err != nil {
		r.failf(o.saved.LineOf(edit.Property), "%s: cannot set %s: %w", edit.Object, edit.Property, err)
		return splice{}, nil
	}
	if change != nil {
		change.Edit, change.Location = edit, r.location
	}
	return s, change
}

func (r *reader) planFor(o *editable, edit Edit) (splice, *Change, error) {
	known := settingOf(o, edit.Property)
	if err := r.checkEdit(o, known, edit); err != nil {
		return splice{}, nil, err
	}
	// Only what the model shows as a property is one: a name or a lineage id is not.
	saved, isSaved := o.saved.Property(edit.Property)
	at, found := findSlot(o, edit.Property)
	switch {
	case !found && known != nil:
		s, change := r.insert(o, known, edit.Value)
		return s, change, nil
	case !found || !isSaved:
		return splice{}, nil, errors.New("it has no such property")
	case saved.Value == model.Withheld:
		return splice{}, nil, errors.New("secrets are not edited")
	case edit.Keyword != "":
		return r.setKeyword(o, at, edit)
	case sameValue(at.value(), edit.Value):
		return splice{}, nil, nil
	}
	text := edit.Value.text
	if at.e.Name != "pipeline" && o.kind < componentObject {
		text = spellControlFlow(edit.Value, at.attribute == nil)
	}
	change := &Change{Line: at.line(), Old: at.show(saved.Name, at.value()), New: at.show(saved.Name, text), OldValue: saved.Value}
	span := at.span()
	if at.attribute == nil && at.e.SelfClosed {
		return insertChild(at.e, xmltree.Escape(text)), change, nil
	}
	return splice{span.Start, span.End, xmltree.Escape(text)}, change, nil
}
