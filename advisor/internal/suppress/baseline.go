package suppress

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"os"
	"path"
	"slices"
	"strings"

	"github.com/ssistune/ssistune/advisor/result"
)

// Baseline holds the findings of an earlier analysis.
//
// A finding is known by its rule, its object, and its file's place below the folder that was analyzed.
// Lines, messages and the place of that folder are free to change.
type Baseline struct {
	file  string
	saved *result.Result
}

// ReadBaseline reads a saved result of analyze.
func ReadBaseline(file string) (*Baseline, error) {
	input, err := os.Open(file)
	if err != nil {
		return nil, err
	}
	defer input.Close()
	saved, err := result.Read(input)
	switch {
	case err != nil:
	case saved.Analysis == nil:
		err = errors.New("it is not a result of analyze")
	case saved.Status == result.Interrupted:
		err = errors.New("the analysis that wrote it was interrupted")
	default:
		return &Baseline{file, saved}, nil
	}
	return nil, fmt.Errorf("%s is no baseline: %w; save one with \"ssistune analyze PATH --format json\"", file, err)
}

type identity struct{ rule, file, object string }

// Sift returns the findings that the baseline lacks, and caveats about the comparison. Files holds all
// that were checked, with findings or without.
func (b *Baseline) Sift(findings []result.Finding, files []string) (fresh []result.Finding, notes []string) {
	folder, found := b.locate(files)
	if !found && len(b.saved.Findings) > 0 {
		notes = append(notes, fmt.Sprintf("The baseline %s has no findings for any of these files.", b.file))
	}
	if b.saved.Analysis.HiddenByBaseline > 0 {
		notes = append(notes, fmt.Sprintf("The baseline %s was itself saved with --baseline, so it lacks older findings.", b.file))
	}
	messages := map[identity][]string{}
	for _, f := range b.saved.Findings {
		id := identity{f.Rule, path.Join(folder, b.belowRoot(f.Package)), f.Object}
		messages[id] = append(messages[id], f.Message)
	}
	// Each old finding hides one new one. Where an object has several, those that read the same pair off first.
	fresh = slices.Clone(findings)
	for _, exactly := range []bool{true, false} {
		fresh = slices.DeleteFunc(fresh, func(f result.Finding) bool {
			id := identity{f.Rule, foldAbsolute(f.Package), f.Object}
			i := slices.IndexFunc(messages[id], func(old string) bool { return !exactly || old == f.Message })
			if i >= 0 {
				messages[id] = slices.Delete(messages[id], i, i+1)
			}
			return i >= 0
		})
	}
	return fresh, notes
}

func (b *Baseline) belowRoot(file string) string {
	root := strings.TrimSuffix(fold(b.saved.Analysis.Root), "/")
	return strings.TrimPrefix(fold(file), root+"/")
}

// locate finds where the baseline's root is now: the folder below which most of its files are.
func (b *Baseline) locate(files []string) (folder string, found bool) {
	known := map[string]bool{}
	for _, f := range b.saved.Findings {
		known[b.belowRoot(f.Package)] = true
	}
	votes := map[string]int{}
	for _, file := range files {
		file = foldAbsolute(file)
		for i, c := range file {
			if c == '/' && known[file[i+1:]] {
				votes[file[:i+1]]++
			}
		}
		// A baseline of several drives has no root.
		if known[file] {
			votes[""]++
		}
	}
	if len(votes) == 0 {
		return "", false
	}
	// If the root is where it was, a folder of copies beside or below it must not outvote it.
	root := foldAbsolute(b.saved.Analysis.Root)
	if votes[root+"/"] > 0 {
		return root, true
	}
	return slices.MinFunc(slices.Collect(maps.Keys(votes)), func(x, y string) int {
		namesake := func(folder string) int {
			if path.Base(folder) == path.Base(root) {
				return 0
			}
			return 1
		}
		return cmp.Or(votes[y]-votes[x], namesake(x)-namesake(y), len(x)-len(y), cmp.Compare(x, y))
	}), true
}
