package dtsx_test

import (
	"archive/zip"
	"bytes"
	"encoding/json"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/ssistune/ssistune/internal/dtsx"
	"github.com/ssistune/ssistune/internal/model"
)

// password is the one that every fixture uses.
const password = "hunter2"

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func read(t testing.TB, paths ...string) *dtsx.Collection {
	return must(dtsx.Read(t.Context(), paths, dtsx.Options{}))
}

func fixture(name string) string { return string(must(os.ReadFile(filepath.Join("testdata", name)))) }

func parse(t *testing.T, text string) *model.Package {
	t.Helper()
	pkg, err := dtsx.Parse("test.dtsx", []byte(text))
	if err != nil {
		t.Fatal(err)
	}
	return pkg
}

// same leaves aside how the file spells things.
func same[T any](t *testing.T, what string, got, want T) {
	t.Helper()
	if diff := cmp.Diff(want, got, cmpopts.IgnoreTypes(model.Saved{}), cmpopts.EquateEmpty()); diff != "" {
		t.Errorf("%s (-want +got):\n%s", what, diff)
	}
}

func wantError(t *testing.T, err error, want string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), password) {
		t.Errorf("the error is %v, want one with %q and no password", err, want)
	}
}

// dump spells all that a value holds.
func dump[T any](value T) string { return string(must(json.Marshal(value))) }

type files map[string]string

func (all files) write(t *testing.T) (dir string) {
	dir = t.TempDir()
	for name, text := range all {
		path := filepath.Join(dir, name)
		if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(path, []byte(text), 0o666); err != nil {
			t.Fatal(err)
		}
	}
	return dir
}

func (all files) zipped() string {
	var out bytes.Buffer
	w := zip.NewWriter(&out)
	for _, name := range slices.Sorted(maps.Keys(all)) {
		must(must(w.Create(name)).Write([]byte(all[name])))
	}
	must(0, w.Close())
	return out.String()
}

const tillConnection = `<DTS:ConnectionManager xmlns:DTS="www.microsoft.com/SqlServer/Dts" DTS:ObjectName="Till" DTS:DTSID="{B1}" DTS:CreationName="OLEDB">
<DTS:PropertyExpression DTS:Name="Password">@[$Project::Word]</DTS:PropertyExpression>
<DTS:ObjectData><DTS:ConnectionManager DTS:ConnectionString="Data Source=till.invalid;"/></DTS:ObjectData></DTS:ConnectionManager>`

func projectParameter(name, sensitive, value string) string {
	return `<Parameter Name="` + name + `"><Properties><Property Name="Sensitive">` + sensitive + `</Property><Property Name="Value">` + value +
		`</Property><Property Name="DataType">18</Property></Properties></Parameter>`
}
