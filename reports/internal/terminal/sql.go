package terminal

import (
	"regexp"
	"strings"
)

// sqlWord is a stretch of a statement that no line may end within: its strings, quoted names and comments
// are whole. One that is never closed runs to the end.
var sqlWord = regexp.MustCompile(`(?s)(?:--[^\n]*|/\*.*?\*/|'[^']*'?|"[^"]*"?|\[(?:[^\]]|\]\])*\]?|[^ \n])+|\n`)

// sql writes a statement so that it means the same when it is copied from the screen.
func (s *screen) sql(lead, statement string) {
	line := ""
	for _, word := range sqlWord.FindAllString(statement+"\n", -1) {
		if line != "" && (word == "\n" || cells.Width(lead+line+" "+word) > float64(s.width)) {
			s.unbroken(lead, line)
			line = ""
		}
		if word != "\n" {
			line = strings.TrimPrefix(line+" "+word, " ")
		}
	}
	s.unbroken(lead, strings.TrimSuffix(line, "\n"))
}
