// Package suppress hides the findings that a team has chosen to live with: by rule and path in a config
// file, or one by one in a baseline.
//
// A repository moves between Windows and Linux, so paths match with either slash and in any letter case.
package suppress

import (
	"path"
	"path/filepath"
	"strings"
)

// fold spells a path in the one way that is compared. A member of an archive lies in it as in a folder.
func fold(name string) string {
	return path.Clean(strings.NewReplacer(`\`, "/", ".ispac!", ".ispac/").Replace(strings.ToLower(name)))
}

// foldAbsolute folds a path of this machine, from its root.
func foldAbsolute(name string) string {
	if absolute, err := filepath.Abs(name); err == nil {
		name = absolute
	}
	return fold(name)
}
