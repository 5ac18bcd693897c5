package suppress

import (
	"fmt"
	"path"
	"path/filepath"
	"slices"
	"sync/atomic"

	"github.com/bmatcuk/doublestar/v4"
)

// Config turns rules off by path. The zero Config hides nothing. It is safe for concurrent use.
type Config struct {
	file string
	// folder is folded and absolute.
	folder  string
	entries []*entry
}

// entry covers all rules if it names none, and all paths likewise.
type entry struct {
	line     int
	rules    []string
	patterns []string
	used     atomic.Bool
}

// Hides reports whether a rule is turned off in a file.
func (c *Config) Hides(rule, file string) (hidden bool) {
	for _, e := range c.entries {
		if (e.rules == nil || slices.Contains(e.rules, rule)) && c.covers(e, file) {
			e.used.Store(true)
			hidden = true
		}
	}
	return hidden
}

// Excludes reports whether all rules are turned off in a file, so that it does not matter if it can be read.
func (c *Config) Excludes(file string) bool { return c.Hides("", file) }

// Idle returns a sentence for each entry that has hidden nothing so far.
func (c *Config) Idle() (notes []string) {
	for _, e := range c.entries {
		if !e.used.Load() {
			notes = append(notes, fmt.Sprintf("The entry at %s:%d matched nothing.", filepath.ToSlash(c.file), e.line))
		}
	}
	return notes
}

func (c *Config) covers(e *entry, file string) bool {
	if e.patterns == nil {
		return true
	}
	spellings := []string{foldAbsolute(file)}
	if relative, err := filepath.Rel(c.folder, spellings[0]); err == nil {
		spellings = append(spellings, filepath.ToSlash(relative))
	}
	for _, pattern := range e.patterns {
		name := spellings[len(spellings)-1]
		if path.IsAbs(pattern) || filepath.IsAbs(pattern) {
			name = spellings[0]
		}
		if matchesOrHolds(pattern, name) {
			return true
		}
	}
	return false
}

// matchesOrHolds reports whether a pattern names a file, or a folder above it.
func matchesOrHolds(pattern, name string) bool {
	for {
		// A name such as "Load [old].dtsx" stands for itself, since a backslash cannot be an escape here.
		if pattern == name || doublestar.MatchUnvalidated(pattern, name) {
			return true
		}
		parent := path.Dir(name)
		// "." is the config file's own folder, which "*" does not mean.
		if parent == name || parent == "." && (pattern != "." || name == "..") {
			return false
		}
		name = parent
	}
}
