package terminal

import (
	"errors"
	"slices"
	"strings"

	"github.com/olekukonko/tablewriter"
	"github.com/olekukonko/tablewriter/tw"

	"github.com/ssistune/ssistune/reports/internal/view"
)

const gutter = "  "

// table writes t under its headings, and nothing if it has no rows.
func (s *screen) table(t view.Table) {
	if len(t.Rows) == 0 {
		return
	}
	var rules []string
	headings := t.Headings()
	widths := s.fit(t.Columns, append([][]string{headings}, t.Rows...), make([]int, len(t.Columns)))
	for _, width := range widths {
		rules = append(rules, strings.Repeat("-", width))
	}
	s.gap()
	s.grid(t.Columns, widths, append([][]string{headings, rules}, t.Rows...))
}

// indented writes t without a rule, and to the right of the margin if the screen has room for that.
func (s *screen) indented(t view.Table) {
	const roomy = 90
	if len(t.Rows) == 0 {
		return
	}
	columns, rows := slices.Concat([]view.Column{{}}, t.Columns), [][]string{}
	for _, row := range slices.Concat([][]string{t.Headings()}, t.Rows) {
		rows = append(rows, slices.Concat([]string{""}, row))
	}
	least := make([]int, len(columns))
	if least[0] = 1; s.width >= roomy {
		least[0] = marginWidth - len(gutter)
	}
	s.grid(columns, s.fit(columns, rows, least), rows)
}

// labelled writes rows whose first cell is a label for the margin.
func (s *screen) labelled(columns []view.Column, rows [][]string) {
	if len(rows) == 0 {
		return
	}
	least := make([]int, len(columns))
	least[0] = marginWidth - len(gutter)
	s.grid(columns, s.fit(columns, rows, least), rows)
}

// fit returns the width of each column, from least up, narrowing the widest until all fit the screen.
// Figures are never narrowed: one broken over two lines would be misread.
func (s *screen) fit(columns []view.Column, rows [][]string, least []int) []int {
	// A longer word, such as a path, may be broken rather than squeeze all the other columns.
	const leastWidth, longestName = 4, 22
	widths, words := slices.Clone(least), make([]int, len(least))
	for _, row := range rows {
		for i, cell := range row {
			widths[i] = min(max(widths[i], int(cells.Width(cell))), s.width)
			for word := range strings.FieldsSeq(cell) {
				words[i] = min(max(words[i], int(cells.Width(word))), longestName)
			}
		}
	}
	s.narrow(widths, func(i int) bool { return !columns[i].Numeric && widths[i] > max(least[i], leastWidth, words[i]) })
	s.narrow(widths, func(i int) bool { return !columns[i].Numeric && widths[i] > max(least[i], leastWidth) })
	return widths
}

// narrow takes from the widest column that can spare it, until all fit or none can.
func (s *screen) narrow(widths []int, canSpare func(column int) bool) {
	excess := len(gutter)*(len(widths)-1) - s.width
	for _, width := range widths {
		excess += width
	}
	for ; excess > 0; excess-- {
		longest := -1
		for i, width := range widths {
			if canSpare(i) && (longest < 0 || width > widths[longest]) {
				longest = i
			}
		}
		if longest < 0 {
			return
		}
		widths[longest]--
	}
}

func (s *screen) grid(columns []view.Column, widths []int, rows [][]string) {
	alignment := make(tw.Alignment, len(columns))
	padded := tw.NewMapper[int, int]()
	for i, column := range columns {
		alignment[i] = tw.AlignLeft
		if column.Numeric {
			alignment[i] = tw.AlignRight
		}
		padded.Set(i, widths[i]+len(gutter))
	}
	var out strings.Builder
	table := tablewriter.NewTable(&out,
		tablewriter.WithRendition(tw.Rendition{
			Borders:  tw.BorderNone,
			Settings: tw.Settings{Separators: tw.SeparatorsNone, Lines: tw.LinesNone},
		}),
		tablewriter.WithPadding(tw.Padding{Right: gutter, Overwrite: true}),
		tablewriter.WithAlignment(alignment),
		tablewriter.WithColumnWidths(padded),
		tablewriter.WithRowAutoWrap(tw.WrapNone),
		// Left alone, tablewriter measures text by the locale.
		tablewriter.WithEastAsian(tw.Off),
	)
	for _, row := range rows {
		wrapped := make([]string, len(row))
		for i, cell := range row {
			wrapped[i] = strings.Join(cells.Wrap(cell, float64(widths[i])), "\n")
		}
		s.err = errors.Join(s.err, table.Append(wrapped))
	}
	s.err = errors.Join(s.err, table.Render())
	for line := range strings.Lines(out.String()) {
		s.lines = append(s.lines, strings.TrimRight(line, " \n"))
	}
}
