package tdstest

import (
	"encoding/binary"
	"fmt"
	"regexp"
	"slices"
)

// Reply is an answer to a request.
type Reply struct {
	// Columns, if set, lists those of a result as CREATE TABLE would: "name nvarchar(128), size bigint".
	Columns string
	// Rows hold nil, a string for text, an int or an int64 for an integer or a bit, or the Value of any type.
	Rows [][]any
	// Error, if set, follows any rows, with Number.
	Error  string
	Number int
	// Count is that of the rows changed.
	Count int
	// Hang answers nothing but a cancellation, and Deaf not even that. Drop ends the connection.
	Hang, Deaf, Drop bool
}

type answer struct {
	pattern *regexp.Regexp
	reply   func(Request) Reply
}

// Answer gives a reply to every request whose SQL matches a regular expression. The latest answer wins.
// Under SET FMTONLY ON, which is how a cursor is prepared, a reply with columns gives nothing but those.
func (s *Server) Answer(pattern string, reply Reply) {
	s.AnswerWith(pattern, func(Request) Reply { return reply })
}

// AnswerWith is Answer with a reply that can vary. Sessions may call the function at the same time.
func (s *Server) AnswerWith(pattern string, reply func(Request) Reply) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.answers = append(s.answers, answer{regexp.MustCompile(pattern), reply})
}

// record notes a request, and finds any answer that the test gave for it.
func (s *Server) record(request Request) (reply Reply, found bool) {
	s.mu.Lock()
	s.requests = append(s.requests, request)
	answers := s.answers
	s.mu.Unlock()
	for _, a := range slices.Backward(answers) {
		if a.pattern.MatchString(request.SQL) {
			return a.reply(request), true
		}
	}
	return reply, false
}

func (c *session) reply(r Reply) {
	if r.Columns != "" {
		columns := parseColumns(r.Columns)
		rows := make([][]Value, len(r.Rows))
		for i, row := range r.Rows {
			for j, value := range row {
				rows[i] = append(rows[i], columns[j].valueOf(value))
			}
		}
		if c.result(columns, rows); c.formatOnly {
			r = Reply{}
		}
	}
	switch {
	case r.Drop:
		panic(errGone)
	case r.Hang, r.Deaf:
		c.out, c.deaf = nil, r.Deaf
	case r.Error != "":
		c.fail(r.Number, r.Error)
	default:
		c.done(doneCount, r.Count)
	}
}

func (c *column) valueOf(value any) Value {
	switch value := value.(type) {
	case nil:
		return nil
	case Value:
		return value
	case int:
		return c.valueOf(int64(value))
	case int64:
		return binary.LittleEndian.AppendUint64(nil, uint64(value))[:c.size]
	case string:
		if c.isWide() {
			return appendWide(Value{}, value)
		}
		return append(Value{}, value...)
	default:
		panic(fmt.Errorf("a reply cannot hold a %T", value))
	}
}
