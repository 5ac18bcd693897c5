package sqltext

import "strings"

// maxDepth bounds recursion. SQL Server itself nests subqueries 32 deep.
const maxDepth = 200

// level is the state of a statement, or of what one pair of parentheses holds.
type level struct {
	// awaits is a word that would start a new statement anywhere else: the SET of an UPDATE.
	awaits string
	nested bool
	// queries is set once FROM would list tables, which it does not in TRIM(x FROM y).
	queries, inFrom, merges bool
	openCases               int
	// aliases is kept only for an UPDATE or a DELETE. A subquery has the zero Name.
	aliases map[string]Name
}

// clauses reads to the end of a statement or to a closing parenthesis, and notes each table on the way.
func (s *scanner) clauses(l *level) {
	for !s.done() && !s.ends(l) {
		switch t := s.peek(0); {
		case t.key == "(":
			s.group(l)
		case s.keyword(l):
		case t.isName():
			if parts := s.parts(); len(parts) > 1 && s.is(0, "(") && !xmlMethods[strings.ToUpper(parts[len(parts)-1])] {
				s.unknown(callsFunction)
			}
		default:
			s.next++
		}
	}
}

func (s *scanner) ends(l *level) bool {
	switch key := s.peek(0).key; {
	case key == ")":
		return true
	case l.nested, l.openCases > 0 && (key == "ELSE" || key == "END"), l.merges && s.is(-1, "THEN"):
		return false
	case key != "" && key == l.awaits:
		l.awaits = ""
		return false
	default:
		return s.atStatement()
	}
}

// keyword deals with the next token if it leads to a table or changes the state.
func (s *scanner) keyword(l *level) bool {
	key := s.peek(0).key
	s.next++
	switch {
	case key == "SELECT":
		l.queries, l.inFrom = true, false
	case key == "CASE":
		l.openCases++
	case key == "END":
		l.openCases--
	case key == "VALUES":
		l.awaits = ""
	case key == "FROM" && l.queries && !s.is(-2, "DISTINCT", "SYSTEM_TIME"), key == "USING" && l.merges:
		l.inFrom = true
		s.source(l)
	case l.inFrom && (key == "JOIN" || key == "APPLY" || key == ","):
		s.source(l)
	case key == "INTO" && l.queries && l.aliases == nil:
		s.target(Create)
	case key == "INTO":
		s.target(Insert)
	case key == "REFERENCES":
		s.target(Read)
	case endsFrom[key], key == "FOR" && !s.is(0, "SYSTEM_TIME"), key == "THEN" && l.openCases == 0:
		l.inFrom = false
	case s.hidesTables(key, l):
		s.unknown(notUnderstood)
	default:
		s.next--
		return false
	}
	return true
}

// hidesTables reports whether the word just passed may reach tables in a way that is not followed here.
func (s *scanner) hidesTables(key string, l *level) bool {
	switch key {
	case "EXEC", "EXECUTE", "INSERT", "UPDATE", "DELETE", "MERGE", "WITH":
		return l.nested && s.is(-2, "(")
	case "TRIGGER":
		return true
	case "SWITCH":
		return s.is(0, "TO", "PARTITION")
	case "NEXT":
		return s.is(0, "VALUE")
	case "IDENT_CURRENT":
		return true
	default:
		return false
	}
}

// group reads from an opening parenthesis to past its match.
func (s *scanner) group(outer *level) {
	if s.is(1, "SELECT", "(") && outer.awaits == "SELECT" {
		outer.awaits = ""
	}
	s.enclosed(func() { s.clauses(&level{nested: true}) })
}

func (s *scanner) enclosed(read func()) {
	if s.depth == maxDepth {
		s.giveUp()
		s.skip()
		return
	}
	s.next++
	s.depth++
	read()
	s.depth--
	if !s.accept(")") {
		s.giveUp()
	}
}
