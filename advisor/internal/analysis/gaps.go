package analysis

import (
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/ssistune/ssistune/internal/model"
	"github.com/ssistune/ssistune/internal/units"
)

var errNoPackages = errors.New("no SSIS packages (.dtsx or .ispac) were found; bin, obj and hidden folders are passed over")

// Gaps says what a user might take to have been checked, and was not. A path without packages is
// an error if no other has any, since a gate that looks in the wrong place must not pass.
func (o *Outcome) Gaps(paths Paths) (notes []string, errs []*model.FileError) {
	for _, path := range o.barren(paths) {
		if len(o.Packages) == 0 {
			errs = append(errs, &model.FileError{Location: model.Location{Path: path}, Err: errNoPackages})
		} else {
			notes = append(notes, fmt.Sprintf("No packages were found in %s.", filepath.ToSlash(path)))
		}
	}
	if note := o.missing(); note != "" {
		notes = append(notes, note)
	}
	if len(o.Excused) > 0 {
		notes = append(notes, fmt.Sprintf("The config file hides %s in reading.", units.Plural(int64(len(o.Excused)), "error")))
	}
	return notes, errs
}

// missing tells of the packages that projects list in vain.
func (o *Outcome) missing() string {
	var n int64
	example := ""
	for _, project := range o.Projects {
		if n += int64(len(project.Missing)); example == "" && n > 0 {
			example = project.Missing[0] + " in " + Spell(project.Location)
		}
	}
	switch n {
	case 0:
		return ""
	case 1:
		return fmt.Sprintf("A package is listed and is not there: %s.", example)
	default:
		return fmt.Sprintf("%s are listed and are not there, such as %s.", units.Plural(n, "package"), example)
	}
}

// barren lists the paths that led to neither a package nor an error.
func (o *Outcome) barren(paths Paths) (barren []string) {
	// Windows finds a file under any letter case.
	fruitful := map[string]bool{}
	mark := func(path string) {
		for path = strings.ToLower(path); !fruitful[path]; path = filepath.Dir(path) {
			fruitful[path] = true
		}
	}
	for _, pkg := range o.Packages {
		if mark(pkg.Location.Path); pkg.Project != nil {
			mark(pkg.Project.Location.Path)
		}
	}
	for _, e := range slices.Concat(o.Errors, o.Excused) {
		mark(e.Location.Path)
	}
	for _, path := range paths.List {
		if !fruitful[strings.ToLower(path)] {
			barren = append(barren, path)
		}
	}
	return barren
}
