package dtsx

import (
	"strconv"
	"strings"

	"github.com/ssistune/ssistune/internal/model"
)

func (o *object) text(name model.PropertyName) string {
	p, _ := o.Property(name)
	return p.Value
}

// token returns a value that is a number or a word, or "" if there is none.
func (o *object) token(name model.PropertyName) string {
	if text := strings.TrimSpace(o.text(name)); text != model.Withheld {
		return text
	}
	return ""
}

func (o *object) number(name model.PropertyName, absent int) int {
	text := o.token(name)
	if text == "" {
		return absent
	}
	n, err := strconv.Atoi(text)
	if err != nil {
		o.failf(o.LineOf(name), "%s is not a whole number", name)
	}
	return n
}

// choice reads a property that numbers one of some choices, from 0.
func choice[T any](o *object, name model.PropertyName, absent int, choices ...T) T {
	n := o.number(name, absent)
	if n < 0 || n >= len(choices) {
		o.failf(o.LineOf(name), "%s is not from 0 to %d", name, len(choices)-1)
		n = 0
	}
	return choices[n]
}

// numbered reads a property that the model numbers as files do, from 0 to last.
func numbered[T ~uint8](o *object, name model.PropertyName, last T) T {
	choices := make([]T, last+1)
	for i := range choices {
		choices[i] = T(i)
	}
	return choice(o, name, 0, choices...)
}

func (o *object) flag(name model.PropertyName) bool { return o.flagOr(name, false) }

func (o *object) flagOr(name model.PropertyName, absent bool) bool {
	text := o.token(name)
	if text == "" {
		return absent
	}
	value, ok := parseFlag(text)
	if !ok {
		o.failf(o.LineOf(name), "%s is neither true nor false", name)
	}
	return value
}

func parseFlag(text string) (value, ok bool) {
	value = text == "1" || text == "-1" || strings.EqualFold(text, "true")
	return value, value || text == "0" || strings.EqualFold(text, "false")
}

// heldBy records that a variable gives a property its value, and returns the variable's name.
func (o *object) heldBy(property, variableProperty model.PropertyName) string {
	variable := o.text(variableProperty)
	o.Overrides = append(o.Overrides, model.Override{Property: property, By: model.ByVariable, Source: variable, Line: o.LineOf(variableProperty)})
	return variable
}
