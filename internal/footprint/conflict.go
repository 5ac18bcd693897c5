package footprint

import (
	"cmp"
	"fmt"
	"slices"
)

// Independent reports whether two tasks could run in either order, or at once: both are known, and
// neither writes what the other touches. See Caveat.
func Independent(a, b Footprint) bool { return Dependency(a, b) == "" }

// Dependency says why two tasks are not independent. It is empty if they are.
func Dependency(a, b Footprint) string {
	var ledger Ledger
	ledger.Add(a)
	return ledger.Dependency(b)
}

// Reads reports whether the footprint reads a variable that the other writes.
func (f Footprint) Reads(other Footprint) bool {
	return slices.ContainsFunc(f.Variables, func(v Variable) bool {
		return !v.Writes && slices.Contains(other.Variables, Variable{v.Name, v.Declared, true})
	})
}

// Ledger holds the footprints of many tasks, so that one more is checked against all of them at once.
type Ledger struct {
	tables    map[string][]Table
	variables map[Variable]bool
	// others has the files, the sessions and the first unknown.
	others Footprint
	files  map[File]bool
}

// Add enters a footprint.
func (l *Ledger) Add(f Footprint) {
	if l.tables == nil {
		l.tables, l.variables, l.files = map[string][]Table{}, map[Variable]bool{}, map[File]bool{}
	}
	for _, t := range f.Tables {
		known := l.tables[t.Table.Key()]
		if !slices.ContainsFunc(known, func(k Table) bool { return k.Table == t.Table && k.Action == t.Action && k.Connection == t.Connection }) {
			l.tables[t.Table.Key()] = append(known, t)
		}
	}
	for _, v := range f.Variables {
		l.variables[v] = true
	}
	for _, file := range f.Files {
		if !l.files[file] {
			l.files[file] = true
			l.others.Files = append(l.others.Files, file)
		}
	}
	for _, session := range f.Sessions {
		if !slices.Contains(l.others.Sessions, session) {
			l.others.Sessions = append(l.others.Sessions, session)
		}
	}
	l.others.Unknown = cmp.Or(l.others.Unknown, f.Unknown)
}

// Dependency says why a task is not independent of all that are entered. It is empty if it is.
func (l *Ledger) Dependency(f Footprint) string {
	for _, t := range f.Tables {
		for _, known := range l.tables[t.Table.Key()] {
			if (t.Action.Writes() || known.Action.Writes()) && t.MayBe(known) {
				return fmt.Sprintf("one %s %s and the other %s it", known.Action, known.Table, t.Action)
			}
		}
	}
	for _, v := range f.Variables {
		if l.variables[Variable{v.Name, v.Declared, true}] || v.Writes && l.variables[Variable{v.Name, v.Declared, false}] {
			return "they share the variable " + v.Name
		}
	}
	for _, file := range f.Files {
		if slices.ContainsFunc(l.others.Files, func(known File) bool { return (file.Writes || known.Writes) && file.MayBe(known) }) {
			return "one may write a file or a cache that the other uses"
		}
	}
	for _, session := range f.Sessions {
		if slices.Contains(l.others.Sessions, session) {
			return fmt.Sprintf("they share the one session of %q", session.Name)
		}
	}
	return cmp.Or(l.others.Unknown, f.Unknown)
}
