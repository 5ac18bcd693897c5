package analysis

import (
	"os"
	"path/filepath"
	"strings"

	"github.com/ssistune/ssistune/internal/dtsx"
	"github.com/ssistune/ssistune/internal/model"
)

// family is the archive or the folder that a package is in.
func family(pkg *model.Package) string {
	if pkg.Location.Entry != "" {
		return pkg.Location.Path
	}
	return filepath.Dir(pkg.Location.Path)
}

// unreadSiblings lists the packages that lie beside those that were asked for. Rules must see them, or a
// package would get other findings when it is named alone: another may empty the table that it loads.
func unreadSiblings(read *dtsx.Collection) (siblings []string) {
	seen := map[string]bool{}
	for _, pkg := range read.Packages {
		seen[pkg.Location.Path] = true
	}
	for _, e := range read.Errors {
		seen[e.Location.Path] = true
	}
	for _, pkg := range read.Packages {
		folder := family(pkg)
		if seen[folder] {
			continue
		}
		seen[folder] = true
		entries, _ := os.ReadDir(folder)
		for _, entry := range entries {
			path := filepath.Join(folder, entry.Name())
			if strings.EqualFold(filepath.Ext(path), ".dtsx") && !strings.HasPrefix(entry.Name(), ".") && !entry.IsDir() && !seen[path] {
				siblings = append(siblings, path)
			}
		}
	}
	return siblings
}
