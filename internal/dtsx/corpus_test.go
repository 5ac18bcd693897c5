package dtsx_test

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/ssistune/ssistune/internal/dtsx"
	"github.com/ssistune/ssistune/internal/model"
	"github.com/ssistune/ssistune/internal/plan"
	"github.com/ssistune/ssistune/internal/sharedtest"
)

func TestCorpusHasItsKnownCounts(t *testing.T) {
	corpus := sharedtest.Corpus(t)
	c := read(t, corpus)
	got := map[string]string{}
	for _, err := range c.Errors {
		if got[err.Location.String()] = "encrypted"; !errors.Is(err, dtsx.ErrEncrypted) {
			t.Error(err)
		}
	}
	for _, pkg := range c.Packages {
		flows, components := 0, 0
		for task := range pkg.DataFlows() {
			flows, components = flows+1, components+len(task.DataFlow.Components)
		}
		got[pkg.Location.String()] = fmt.Sprintf("%d\t%d\t%d", pkg.FormatVersion, flows, components)
	}
	facts := strings.Split(strings.TrimSpace(string(must(os.ReadFile(filepath.Join(corpus, "FACTS.tsv"))))), "\n")[1:]
	if len(facts) < 100 {
		t.Fatalf("FACTS.tsv lists %d packages", len(facts))
	}
	for _, line := range facts {
		path, want, _ := strings.Cut(strings.TrimSuffix(line, "\r"), "\t")
		if strings.HasPrefix(want, "encrypted") {
			want = "encrypted"
		}
		if got := got[filepath.Join(corpus, path)]; got != want {
			t.Errorf("%s: format, flows and components are %q, want %q", path, got, want)
		}
	}
}

// The designer marks a reference that it has lost as ":invalid", and SSIS refuses such a flow too.
func TestCorpusFlowsArePlanned(t *testing.T) {
	planned := 0
	for _, pkg := range read(t, sharedtest.Corpus(t)).Packages {
		for task := range pkg.DataFlows() {
			_, err := plan.OfTask(pkg, task)
			located, _ := errors.AsType[*model.FileError](err)
			switch {
			case err == nil:
				planned++
			case located.Line > task.Line && (strings.Contains(err.Error(), ":invalid") || errors.Is(err, plan.ErrUnattached)):
				t.Log(err)
			default:
				t.Error(err)
			}
		}
	}
	if planned < 190 {
		t.Errorf("only %d flows were planned", planned)
	}
}

// sensitive finds what files mark as a secret, encrypted or not, and passwords in connection strings.
var sensitive = regexp.MustCompile(`Sensitive="1"[^<>]*>([^<\s]{6,})<|(?i:password|pwd)=([^;"&<\s]{4,})`)

func TestCorpusSecretsAreNotInTheModel(t *testing.T) {
	found := 0
	for _, pkg := range read(t, sharedtest.Corpus(t)).Packages {
		data := must(os.ReadFile(pkg.Location.Path))
		if !bytes.Contains(data, []byte("assword")) {
			continue
		}
		kept := dump(pkg)
		for _, match := range sensitive.FindAllStringSubmatch(string(data), -1) {
			if found++; strings.Contains(kept, match[1]+match[2]) {
				t.Errorf("%s: a secret is in the model", pkg.Location)
			}
		}
	}
	if found == 0 {
		t.Error("the corpus has no secret to look for")
	}
}

func BenchmarkReadCorpus(b *testing.B) {
	var paths []string
	var size int64
	err := filepath.WalkDir(sharedtest.Corpus(b), func(path string, _ fs.DirEntry, err error) error {
		if filepath.Ext(path) == ".dtsx" {
			paths, size = append(paths, path), size+int64(len(must(os.ReadFile(path))))
		}
		return err
	})
	if err != nil {
		b.Fatal(err)
	}
	b.SetBytes(size)
	b.ReportAllocs()
	for b.Loop() {
		read(b, paths...)
	}
}
