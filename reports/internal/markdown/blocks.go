package markdown

import (
	"io"
	"regexp"
	"strings"

	"github.com/ssistune/ssistune/reports/internal/view"
)

// document is a list of blocks. A function that makes a block returns "" when it has nothing to say.
type document []string

func (d *document) add(blocks ...string) {
	for _, block := range blocks {
		if block != "" {
			*d = append(*d, block)
		}
	}
}

// section adds blocks under a heading, unless all are empty.
func (d *document) section(heading string, blocks ...string) {
	if strings.Join(blocks, "") != "" {
		d.add("## " + escape(heading))
		d.add(blocks...)
	}
}

func (d *document) flush(w io.Writer) error {
	_, err := io.WriteString(w, strings.Join(*d, "\n\n")+"\n")
	return err
}

var (
	// Entities stand for what could open HTML, since not every renderer honours a backslash there.
	inlineMarks = strings.NewReplacer(
		"&", "&amp;", "<", "&lt;", ">", "&gt;",
		`\`, `\\`, "`", "\\`", "*", `\*`, "_", `\_`, "[", `\[`, "]", `\]`, "|", `\|`, "~", `\~`, "#", `\#`, "$", `\$`,
		"://", `\://`, "www.", `www\.`,
	)
	// These start a list or a rule at the beginning of a block.
	leadingMark = regexp.MustCompile(`^(?:()([-+=].*)|(\d+)([.)](?: .*)?))$`)
)

func escape(text string) string {
	return leadingMark.ReplaceAllString(inlineMarks.Replace(strings.TrimSpace(text)), `$1$3\$2$4`)
}

func strong(text string) string {
	if text = escape(text); text == "" {
		return ""
	}
	return "**" + text + "**"
}

func paragraph(sentences ...string) string { return escape(strings.Join(sentences, " ")) }

func list(items []string) string {
	lines := make([]string, len(items))
	for i, item := range items {
		lines[i] = "- " + escape(item)
	}
	return strings.Join(lines, "\n")
}

func facts(all []view.Fact) string {
	lines := make([]string, len(all))
	for i, fact := range all {
		lines[i] = "- " + strong(fact.Label+":") + " " + escape(fact.Text)
	}
	return strings.Join(lines, "\n")
}

// code fences text with more backticks than it holds in a row.
func code(line string) string {
	if line == "" {
		return ""
	}
	fence := "```"
	for strings.Contains(line, fence) {
		fence += "`"
	}
	return fence + "\n" + line + "\n" + fence
}

func table(t view.Table) string {
	if len(t.Rows) == 0 {
		return ""
	}
	rule := "|"
	for _, column := range t.Columns {
		if column.Numeric {
			rule += " ---: |"
		} else {
			rule += " --- |"
		}
	}
	lines := []string{row(t.Headings()), rule}
	for _, cells := range t.Rows {
		lines = append(lines, row(cells))
	}
	return strings.Join(lines, "\n")
}

func row(cells []string) string {
	line := "|"
	for _, cell := range cells {
		line += " " + escape(cell) + " |"
	}
	return line
}
