package analysis

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestPathsShareARoot(t *testing.T) {
	top := t.TempDir()
	for _, file := range []string{"work/a/P [1].dtsx", "work/a/Q.dtsx", "work/b/P.dtsx", "other/P.dtsx"} {
		path := filepath.Join(top, file)
		if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(path, nil, 0o666); err != nil {
			t.Fatal(err)
		}
	}
	t.Chdir(filepath.Join(top, "work"))
	for args, want := range map[string]string{
		".":                           ". = .",
		"a/":                          "a = a",
		"a/Q.dtsx":                    "a = a/Q.dtsx",
		"a/Q.dtsx,b":                  ". = a/Q.dtsx,b",
		"a,../other":                  ".. = ../work/a,../other",
		"*/P [1]*":                    "a = a/P [1].dtsx",
		"a/*.dtsx":                    "a = a/P [1].dtsx,a/Q.dtsx",
		"a/*.ispac":                   "a = a/*.ispac",
		"a," + top + "/work/b/P.dtsx": "TOP/work = TOP/work/a,TOP/work/b/P.dtsx",
	} {
		p, err := NewPaths(strings.Split(args, ","))
		if got := filepath.ToSlash(strings.ReplaceAll(p.Root+" = "+strings.Join(p.List, ","), top, "TOP")); err != nil || got != want {
			t.Errorf("%s: got %s and %v, want %s", args, got, err, want)
		}
	}
}
