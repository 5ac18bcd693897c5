package tdstest

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
)

type table struct {
	columns []column
	rows    [][]Value
	count   int
}

// batch is the rows of one bulk statement.
type batch struct {
	into  *table
	rows  [][]Value
	count int
}

var lastPart = regexp.MustCompile(`(?:` + namePattern + `)$`)

// tableKey leaves out any schema.
func tableKey(name string) string { return strings.ToLower(unquote(lastPart.FindString(name))) }

// Create adds a table, with columns as in CREATE TABLE.
func (s *Server) Create(name, columns string) {
	created := &table{columns: parseColumns(columns)}
	s.mu.Lock()
	defer s.mu.Unlock()
	s.tables[tableKey(name)] = created
}

// Tables returns the names of those that exist, sorted, in lower case and without schemas.
func (s *Server) Tables() (names []string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for name := range s.tables {
		names = append(names, name)
	}
	slices.Sort(names)
	return names
}

// Rows returns the rows that bulk loads have committed to a table, and their number.
func (s *Server) Rows(name string) (rows [][]Value, count int) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if t := s.tables[tableKey(name)]; t != nil {
		return slices.Clone(t.rows), t.count
	}
	return nil, 0
}

func (s *Server) table(name string) *table {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.tables[tableKey(name)]
}

func (t *table) place(name string) int {
	return slices.IndexFunc(t.columns, func(c column) bool { return c.name == name })
}

func (c *session) readBulk(m *message) batch {
	b := batch{into: c.loading}
	if c.loading = nil; b.into == nil || m.number(1) != tokenColumns {
		panic(errors.New("rows came without INSERT BULK, or without their columns"))
	}
	sent := make([]wireType, m.number(2))
	places := make([]int, len(sent))
	for i := range sent {
		m.take(6) // A user type and flags.
		if sent[i] = readType(m); sent[i].isLarge() {
			m.take(2 * m.number(2))
		}
		places[i] = b.into.place(Value(m.take(2 * m.number(1))).Wide())
	}
	keep, row := !c.server.config.CountOnly, make([]Value, len(b.into.columns))
	token := m.number(1)
	for ; token == tokenRow; token = m.number(1) {
		for i := range sent {
			row[places[i]] = sent[i].read(m, keep)
		}
		if b.count++; keep {
			b.rows = append(b.rows, slices.Clone(row))
		}
	}
	if token != tokenDone || len(m.rest()) != 12 {
		panic(fmt.Errorf("the bulk stream is out of step after %d rows", b.count))
	}
	return b
}

func (c *session) store(b batch) {
	if c.pending = append(c.pending, b); !c.inTransaction {
		c.commit()
	}
	c.done(doneCount, b.count)
}

func (c *session) commit() {
	c.server.mu.Lock()
	defer c.server.mu.Unlock()
	for _, b := range c.pending {
		b.into.rows, b.into.count = append(b.into.rows, b.rows...), b.into.count+b.count
	}
	c.pending = nil
}
