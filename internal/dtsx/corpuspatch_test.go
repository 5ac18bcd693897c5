package dtsx_test

import (
	"bytes"
	"os"
	"path/filepath"
	"reflect"
	"regexp"
	"slices"
	"testing"

	"github.com/ssistune/ssistune/internal/dtsx"
	"github.com/ssistune/ssistune/internal/model"
	"github.com/ssistune/ssistune/internal/sharedtest"
)

// tune changes many properties in the model, and returns the edits that should do the same to the file.
func tune(pkg *model.Package) (edits []dtsx.Edit) {
	pkg.MaxConcurrentExecutables = 7
	edits = append(edits, set(model.PackageRefID, model.MaxConcurrentExecutables, dtsx.Int(7)))
	for i := range pkg.Connections {
		if c := &pkg.Connections[i]; c.Kind == model.OLEDBConnection && !c.InProject && !c.Overridden(model.ConnectionString) {
			c.PacketSize, edits = 8192, append(edits, packetSize(c.RefID, 8192))
		}
	}
	for task := range pkg.DataFlows() {
		task.DataFlow.EngineThreads, task.DataFlow.RunInOptimizedMode = 4, false
		edits = append(edits, set(task.RefID, model.EngineThreads, dtsx.Int(4)), set(task.RefID, model.RunInOptimizedMode, dtsx.Bool(false)))
		for i := range task.DataFlow.Components {
			edits = append(edits, tuneComponent(&task.DataFlow.Components[i])...)
		}
	}
	for i := range edits {
		edits[i].Entry = pkg.Location.Entry
	}
	return edits
}

func tuneComponent(c *model.Component) (edits []dtsx.Edit) {
	switch spec := c.Spec.(type) {
	case model.DatabaseDestination:
		if spec.Adapter == model.OLEDB && spec.TableVariable == "" {
			spec.FastLoad, spec.MaxInsertCommitSize = true, 5000
			spec.Options = model.LoadOptions{FireTriggers: true, KeepIdentity: spec.Options.KeepIdentity, KeepNulls: spec.Options.KeepNulls}
			c.Spec, edits = spec, []dtsx.Edit{
				set(c.RefID, model.AccessMode, dtsx.Int(dtsx.FastLoadMode)), set(c.RefID, model.FastLoadMaxInsertCommitSize, dtsx.Int(5000)),
				set(c.RefID, model.FastLoadOptions, dtsx.Text("FIRE_TRIGGERS")),
			}
		}
	case model.Lookup:
		spec.Cache = model.NoCache
		c.Spec, edits = spec, []dtsx.Edit{set(c.RefID, model.CacheType, dtsx.Int(int(model.NoCache)))}
	case model.FlatFileSource:
		out := &c.Outputs[0]
		out.IsSorted, edits = true, []dtsx.Edit{set(out.RefID, model.IsSorted, dtsx.Bool(true))}
		for i := range out.Columns {
			if column := &out.Columns[i]; column.Type.Kind.AllowsFastParse() {
				column.FastParse, edits = true, append(edits, set(column.RefID, model.FastParse, dtsx.Bool(true)))
			}
		}
	}
	return edits
}

var packetKeyword = regexp.MustCompile(`;?Packet Size=\d+|;$`)

// forget clears the spelling of the edited properties, and leaves their typed fields to be compared.
func forget(v reflect.Value, edits []dtsx.Edit) {
	switch v.Kind() {
	case reflect.Pointer:
		forget(v.Elem(), edits)
	case reflect.Slice:
		for i := range v.Len() {
			forget(v.Index(i), edits)
		}
	case reflect.Struct:
		switch part := v.Addr().Interface().(type) {
		case *model.Connection:
			part.ConnectionString = packetKeyword.ReplaceAllString(part.ConnectionString, "")
		case *model.Saved:
			part.Properties = append([]model.Property{}, slices.DeleteFunc(slices.Clone(part.Properties), func(p model.Property) bool {
				return slices.ContainsFunc(edits, func(e dtsx.Edit) bool { return e.Property.Is(p.Name) })
			})...)
			return
		}
		for _, field := range v.Fields() {
			forget(field, edits)
		}
	}
}

func TestCorpusPatchesChangeOnlyWhatTheyName(t *testing.T) {
	done, dir := map[string]bool{}, t.TempDir()
	for _, found := range read(t, sharedtest.Corpus(t)).Packages {
		path := found.Location.Path
		if done[path] {
			continue
		}
		done[path] = true
		alone := func(data []byte) []*model.Package {
			copied := filepath.Join(dir, "copy"+filepath.Ext(path))
			must(0, os.WriteFile(copied, data, 0o666))
			defer os.Remove(copied)
			return read(t, copied).Packages
		}
		data := must(os.ReadFile(path))
		want := alone(data)
		var edits []dtsx.Edit
		for _, pkg := range want {
			edits = append(edits, tune(pkg)...)
		}
		untouched, _, _ := dtsx.Patch(path, data, nil)
		patched, _, err := dtsx.Patch(path, data, edits)
		if err != nil {
			t.Fatal(err)
		}
		again, changes, err := dtsx.Patch(path, patched, edits)
		if err != nil || changes != nil || !bytes.Equal(again, patched) || !bytes.Equal(untouched, data) {
			t.Errorf("%s: an empty or a repeated patch changes it: %v (%v)", path, changes, err)
		}
		got := alone(patched)
		forget(reflect.ValueOf(got), edits)
		forget(reflect.ValueOf(want), edits)
		if !reflect.DeepEqual(got, want) {
			t.Errorf("%s reads back with other changes", path)
			same(t, path, got, want)
		}
	}
}
