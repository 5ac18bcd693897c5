package sqltext

import (
	"cmp"
	"strings"
)

// Name is a table's name, without quotes. The parts that a text leaves out are empty.
type Name struct{ Server, Database, Schema, Object string }

// ParseName reads a name such as [dbo].[Order Lines].
func ParseName(text string) (Name, bool) {
	tokens, closed := tokenize(text)
	c := cursor{tokens: tokens}
	name, ok := nameOf(c.parts())
	return name, ok && closed && c.done()
}

func nameOf(parts []string) (Name, bool) {
	var all [4]string
	if len(parts) == 0 || len(parts) > len(all) || parts[len(parts)-1] == "" {
		return Name{}, false
	}
	copy(all[len(all)-len(parts):], parts)
	return Name{all[0], all[1], all[2], all[3]}, true
}

// Key is equal for any two names that may be one table.
func (n Name) Key() string { return strings.ToUpper(n.Object) }

// MayBe reports whether the names agree in each part that both state. Servers are not compared,
// since one server can have many names.
func (n Name) MayBe(other Name) bool {
	agree := func(a, b string) bool { return a == "" || b == "" || strings.EqualFold(a, b) }
	return n.Key() == other.Key() && agree(n.Schema, other.Schema) && agree(n.Database, other.Database)
}

// Is reports whether the names agree in every part, taking dbo for a schema that is left out.
func (n Name) Is(other Name) bool {
	return n.Key() == other.Key() && strings.EqualFold(cmp.Or(n.Schema, "dbo"), cmp.Or(other.Schema, "dbo")) &&
		strings.EqualFold(n.Database, other.Database) && strings.EqualFold(n.Server, other.Server)
}

// IsTemporary reports whether the table lasts only as long as a connection.
func (n Name) IsTemporary() bool { return strings.HasPrefix(n.Object, "#") }

// String spells the name for T-SQL, with brackets only where they are needed.
func (n Name) String() string {
	var parts []string
	for _, part := range []string{n.Server, n.Database, n.Schema, n.Object} {
		if part != "" && !isPlain(part) {
			part = Quote(part)
		}
		if part != "" || parts != nil {
			parts = append(parts, part)
		}
	}
	return strings.Join(parts, ".")
}

func isPlain(part string) bool {
	tokens, _ := tokenize(part)
	return len(tokens) == 1 && tokens[0].kind == word && tokens[0].isName() && tokens[0].text == part
}

// Quote puts one part of a name in brackets.
func Quote(identifier string) string { return "[" + strings.ReplaceAll(identifier, "]", "]]") + "]" }
