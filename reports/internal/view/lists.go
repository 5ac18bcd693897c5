package view

import (
	"strconv"

	"github.com/ssistune/ssistune/internal/units"
)

func nonEmpty(texts []string) []string {
	return only(texts, func(text string) bool { return text != "" })
}

// some lists at most so many names, and counts the rest: "a, b and 7 more".
func some(names []string, most int) string {
	if names = nonEmpty(names); len(names) <= most+1 {
		return join(", ", names...)
	}
	return join(", ", names[:most]...) + " and " + count(len(names)-most) + " more"
}

func count(n int) string { return units.Count(int64(n)) }

func countOrUnknown(n int) string {
	if n <= 0 {
		return "unknown"
	}
	return count(n)
}

// ifAny is empty for none.
func ifAny(n int, noun string) string { return when(n > 0, plural(n, noun)) }

func lineNumber(line int) string { return when(line > 0, strconv.Itoa(line)) }

// at is a place as editors and terminals follow it: "file:line".
func at(file string, line int) string { return join(":", file, when(file != "", lineNumber(line))) }
