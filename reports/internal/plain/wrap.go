package plain

import "strings"

// Ruler gives the width of a character, in terminal columns or in pixels.
type Ruler func(rune) float64

// Width measures text.
func (measure Ruler) Width(text string) float64 {
	var width float64
	for _, r := range text {
		width += measure(r)
	}
	return width
}

// Wrap breaks text into lines no wider than limit: between words, and inside a word only when it
// is wider than a whole line, and then if it can where the parts of a name or a path meet.
func (measure Ruler) Wrap(text string, limit float64) []string {
	var lines []string
	for word := range strings.FieldsSeq(text) {
		if last := len(lines) - 1; last >= 0 && measure.Width(lines[last]+" "+word) <= limit {
			lines[last] += " " + word
			continue
		}
		for word != "" {
			var head string
			head, word = measure.cut(word, limit)
			if joint := strings.LastIndexAny(head, `_/\.`); word != "" && joint >= len(head)/3 {
				head, word = head[:joint+1], head[joint+1:]+word
			}
			lines = append(lines, head)
		}
	}
	return lines
}

// Fit wraps text into at most maxLines, and ends the last with an ellipsis if some was left out.
func (measure Ruler) Fit(text string, limit float64, maxLines int) []string {
	const ellipsis = "..."
	lines := measure.Wrap(text, limit)
	if len(lines) <= maxLines {
		return lines
	}
	last, _ := measure.cut(lines[maxLines-1], limit-measure.Width(ellipsis))
	return append(lines[:maxLines-1], last+ellipsis)
}

// cut splits text where it outgrows limit. The head has at least one character, so that wrapping ends.
func (measure Ruler) cut(text string, limit float64) (head, tail string) {
	for i, r := range text {
		if limit -= measure(r); limit < 0 && i > 0 {
			return text[:i], text[i:]
		}
	}
	return text, ""
}
