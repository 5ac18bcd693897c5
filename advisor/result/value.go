package result

import (
	"encoding/json"
	"maps"
	"slices"
	"strconv"
	"strings"
)

// Value is the value of a knob: a number, a boolean or a lower-case word. Values compare with ==.
type Value struct {
	text   string
	isWord bool
}

// Number returns the value n. Sizes are numbers of bytes.
func Number(n int64) Value { return Value{text: strconv.FormatInt(n, 10)} }

// Bool returns the value b.
func Bool(b bool) Value { return Value{text: strconv.FormatBool(b)} }

// Word returns the value w.
func Word(w string) Value { return Value{text: w, isWord: true} }

// String spells v as --set accepts it.
func (v Value) String() string { return v.text }

// Number returns the whole number that v holds, if it holds one.
func (v Value) Number() (int64, bool) {
	n, err := strconv.ParseInt(v.text, 10, 64)
	return n, err == nil && !v.isWord
}

// MarshalJSON writes v as a JSON number, boolean or string.
func (v Value) MarshalJSON() ([]byte, error) {
	if v.isWord || v.text == "" {
		return json.Marshal(v.text)
	}
	return []byte(v.text), nil
}

// UnmarshalJSON reads a JSON number, boolean or string.
func (v *Value) UnmarshalJSON(data []byte) error {
	*v = Value{text: string(data)}
	switch {
	case v.text == "true", v.text == "false":
		return nil
	case strings.HasPrefix(v.text, `"`):
		v.isWord = true
		return json.Unmarshal(data, &v.text)
	default:
		return json.Unmarshal(data, new(float64))
	}
}

// Changes maps knobs to their new values. A key is spelled as for --set: "Knob" or "OBJECT:Knob".
type Changes map[string]Value

// String lists the changes as "Knob=value", sorted and separated by commas.
func (c Changes) String() string {
	settings := slices.Sorted(maps.Keys(c))
	for i, key := range settings {
		settings[i] = key + "=" + c[key].String()
	}
	return strings.Join(settings, ", ")
}
