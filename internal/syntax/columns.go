package syntax

import "strings"

// ColumnRef names a column, either by Lineage or by Name with an optional Component.
type ColumnRef struct {
	Component, Name string
	// Lineage is "17" for #17, and "path" for #{path}.
	Lineage string
}

// String spells r as an expression would.
func (r ColumnRef) String() string {
	switch {
	case strings.TrimFunc(r.Lineage, isDigit) != "":
		return "#{" + r.Lineage + "}"
	case r.Lineage != "":
		return "#" + r.Lineage
	case r.Component != "":
		return "[" + r.Component + "].[" + r.Name + "]"
	default:
		return "[" + r.Name + "]"
	}
}

// Columns lists the column references in n, each once, in the order in which they are written.
func Columns(n Node) []ColumnRef {
	var refs []ColumnRef
	seen := map[ColumnRef]bool{}
	var visit func(Node)
	visit = func(n Node) {
		if column, ok := n.(*Column); ok && !seen[column.Ref] {
			seen[column.Ref] = true
			refs = append(refs, column.Ref)
		}
		for _, child := range n.children() {
			visit(child)
		}
	}
	visit(n)
	return refs
}
