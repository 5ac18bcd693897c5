package ruletest

import (
	"regexp"
	"slices"
	"strings"

	"github.com/ssistune/ssistune/advisor/internal/rule"
)

// want is a finding that a comment expects.
type want struct {
	rule rule.ID
	line int
	// texts must all be in the finding, but for those that start with "!", which must not.
	texts []string
}

var (
	wantComment = regexp.MustCompile(`<!-- want ([a-z0-9-]+)(.*?) -->`)
	quoted      = regexp.MustCompile("\"([^\"]*)\"|`([^`]*)`")
)

func wantsIn(fixture string) (wants []want) {
	for i, line := range strings.Split(fixture, "\n") {
		for _, comment := range wantComment.FindAllStringSubmatch(line, -1) {
			w := want{rule: rule.ID(comment[1]), line: i + 1}
			for _, text := range quoted.FindAllStringSubmatch(comment[2], -1) {
				w.texts = append(w.texts, text[1]+text[2])
			}
			wants = append(wants, w)
		}
	}
	return wants
}

func (w want) matches(found rule.Finding, text string) bool {
	text = strings.ReplaceAll(text, "\n", " ")
	return w.rule == found.Rule.ID && w.line == found.Line && !slices.ContainsFunc(w.texts, func(part string) bool {
		part, banned := strings.CutPrefix(part, "!")
		return strings.Contains(text, part) == banned
	})
}
