package main

import (
	"bytes"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/ssistune/ssistune/advisor"
	"github.com/ssistune/ssistune/advisor/result"
	"github.com/ssistune/ssistune/internal/dtsx"
	"github.com/ssistune/ssistune/internal/model"
	"github.com/ssistune/ssistune/internal/sharedtest"
	"github.com/ssistune/ssistune/reports"
)

const plantedPassword = "hunter2"

// corpusCopy gives each connection a password, and a packet size whose fix puts it on a changed line.
func corpusCopy(t *testing.T) string {
	t.Helper()
	folder := t.TempDir()
	if err := os.CopyFS(folder, os.DirFS(sharedtest.Corpus(t))); err != nil {
		t.Fatal(err)
	}
	err := filepath.WalkDir(folder, func(path string, _ fs.DirEntry, err error) error {
		if ext := filepath.Ext(path); err != nil || ext != ".dtsx" && ext != ".conmgr" {
			return err
		}
		data, err := os.ReadFile(path)
		if err != nil {
			return err
		}
		planted := "Password=" + plantedPassword + ";Packet Size=65536;Initial Catalog="
		return os.WriteFile(path, bytes.ReplaceAll(data, []byte("Initial Catalog="), []byte(planted)), 0o666)
	})
	if err != nil {
		t.Fatal(err)
	}
	return folder
}

func fixAll(t *testing.T, folder string, inPlace bool) *result.Result {
	t.Helper()
	fix := &advisor.FixOptions{InPlace: inPlace}
	for _, rule := range advisor.Rules() {
		for _, f := range rule.Fixes {
			fix.Accept = append(fix.Accept, f.Name)
		}
	}
	// The error is for the packages that are encrypted or broken.
	r, err := advisor.Analyze(t.Context(), []string{folder}, advisor.AnalyzeOptions{Fix: fix})
	if r == nil {
		t.Fatal(err)
	}
	for _, e := range r.Errors {
		if strings.HasPrefix(e.Message, "not fixed") {
			t.Errorf("%+v", e)
		}
	}
	return r
}

func propertyKey(file, object, name string) string {
	return strings.ToLower(fmt.Sprint(filepath.ToSlash(file), " | ", object, " | ", name))
}

// savedProperties reads every property of every object below a folder.
func savedProperties(t *testing.T, folder string) map[string]string {
	t.Helper()
	read, err := dtsx.Read(t.Context(), []string{folder}, dtsx.Options{})
	if err != nil {
		t.Fatal(err)
	}
	values := map[string]string{}
	add := func(file model.Location, object model.RefID, saved model.Saved) {
		for _, p := range saved.Properties {
			values[propertyKey(file.String(), string(object), string(p.Name))] = p.Value
		}
	}
	for _, pkg := range read.Packages {
		add(pkg.Location, model.PackageRefID, pkg.Saved)
		for _, c := range pkg.Connections {
			add(c.Location, c.RefID, c.Saved)
		}
		for scope := range pkg.Walk() {
			add(pkg.Location, scope.Task.RefID, scope.Task.Saved)
		}
		for task := range pkg.DataFlows() {
			for _, c := range task.DataFlow.Components {
				add(pkg.Location, c.RefID, c.Saved)
				for _, output := range c.Outputs {
					add(pkg.Location, output.RefID, output.Saved)
					for _, column := range output.Columns {
						add(pkg.Location, column.RefID, column.Saved)
					}
				}
			}
		}
	}
	return values
}

func TestFixesChangeOnlyWhatTheySayInTheCorpus(t *testing.T) {
	t.Parallel()
	folder := corpusCopy(t)
	want := savedProperties(t, folder)
	r := fixAll(t, folder, true)
	if len(r.Patches) < 20 {
		t.Fatalf("only %d files were patched", len(r.Patches))
	}
	for _, patch := range r.Patches {
		for _, e := range patch.Edits {
			if key := propertyKey(patch.Input, e.Object, string(model.ConnectionString)); e.Property == dtsx.PacketSize {
				want[key] = strings.Replace(want[key], "Size="+e.Old, "Size="+e.New, 1)
			} else {
				want[propertyKey(patch.Input, e.Object, e.Property)] = e.New
			}
		}
	}
	got := savedProperties(t, folder)
	for key := range want {
		if got[key] != want[key] {
			t.Errorf("%s is %q, want %q", key, got[key], want[key])
		}
	}
	if len(got) != len(want) {
		t.Errorf("there are %d properties, want %d", len(got), len(want))
	}
	if again := fixAll(t, folder, true); len(again.Patches) > 0 || len(again.LeftFixes) > 0 || !slices.Equal(again.Errors, r.Errors) {
		t.Errorf("fixing again gave %+v, left %+v, with the errors %+v", again.Patches, again.LeftFixes, again.Errors)
	}
}

func TestNoPasswordOfTheCorpusIsShown(t *testing.T) {
	t.Parallel()
	r := fixAll(t, corpusCopy(t), false)
	outputs := map[reports.Format]*bytes.Buffer{"diff": {}}
	if err := writeDiff(outputs["diff"], io.Discard, r); err != nil || !strings.Contains(outputs["diff"].String(), model.Withheld+";Packet Size=") {
		t.Errorf("no line with a password is in the diff (%v)", err)
	}
	for _, format := range []reports.Format{reports.Text, reports.JSON, reports.Markdown, reports.HTML, reports.CSV, reports.SARIF} {
		outputs[format] = &bytes.Buffer{}
		if err := reports.WriteInFull(outputs[format], r, format); err != nil {
			t.Fatal(err)
		}
	}
	for format, output := range outputs {
		if strings.Contains(output.String(), plantedPassword) {
			t.Errorf("the password is in the output as %s", format)
		}
	}
}
