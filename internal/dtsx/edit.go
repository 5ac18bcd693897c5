package dtsx

import (
	"strconv"

	"github.com/ssistune/ssistune/internal/model"
)

// Edit gives one property a new value.
type Edit struct {
	// Entry names the file inside an .ispac file, as a model.Location does.
	Entry string
	// Object is the refId of a package, task, connection, component, output or output column.
	Object   model.RefID
	Property model.PropertyName
	// Keyword, with the property ConnectionString, picks the one part of it to set, such as PacketSize.
	Keyword string
	Value   Value
}

// Value is the new value of a property. Each format spells it in its own way.
type Value struct {
	text string
	kind valueKind
}

type valueKind uint8

const (
	textValue valueKind = iota
	numberValue
	flagValue
)

func (k valueKind) String() string {
	return [...]string{"a text", "a whole number", "true or false"}[k]
}

// Text returns a Value.
func Text(text string) Value { return Value{text, textValue} }

// Int returns a Value.
func Int(n int) Value { return Value{strconv.Itoa(n), numberValue} }

// Bool returns a Value.
func Bool(b bool) Value { return Value{strconv.FormatBool(b), flagValue} }

func (v Value) String() string { return v.text }

// Change is what an edit did to a file, for a preview. An edit that found its value in place makes none.
type Change struct {
	Edit
	Location model.Location
	// Line is in the file as it was.
	Line int
	// Old and New are the attribute, element or keyword alone, since the rest of a line may hold a
	// password. Old is empty for one that was inserted.
	Old, New string
	// OldValue is the value in Old.
	OldValue string
}

type objectKind uint8

const (
	packageObject objectKind = iota
	taskObject
	connectionObject
	componentObject
	outputObject
	columnObject
)

// editable is an object of a document, with what is needed to judge an edit of it.
type editable struct {
	kind objectKind
	// inner holds the settings of a task or a connection.
	element, inner *element
	saved          model.Saved
	class          class
	// output is the output itself, or that of a column.
	output     *model.Output
	columnKind model.Kind
	connection model.ConnectionKind
}

func (r *reader) allowEdits(id model.RefID, e editable) {
	if r.editable != nil {
		r.editable[id] = append(r.editable[id], e)
	}
}
