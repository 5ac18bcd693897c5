package result_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/text/encoding/unicode"

	"github.com/ssistune/ssistune/advisor/result"
)

func tree(t *testing.T, document []byte) (decoded map[string]any) {
	t.Helper()
	if err := json.Unmarshal(document, &decoded); err != nil {
		t.Fatal(err)
	}
	return decoded
}

// The samples were written by releases, and never change: what users have stored must open whole for good.
func TestEveryReleasedVersionOpensWhole(t *testing.T) {
	for version := 1; version <= result.SchemaVersion; version++ {
		samples, _ := filepath.Glob(filepath.Join("testdata", fmt.Sprint("v", version), "*.json"))
		if len(samples) == 0 {
			t.Errorf("version %d has no sample", version)
		}
		for _, path := range samples {
			stored, err := os.ReadFile(path)
			if err != nil {
				t.Fatal(err)
			}
			r, err := result.Read(bytes.NewReader(stored))
			if err != nil {
				t.Fatalf("%s: %v", path, err)
			}
			again, err := json.Marshal(r)
			if err != nil {
				t.Fatal(err)
			}
			if diff := cmp.Diff(tree(t, stored), tree(t, again)); diff != "" {
				t.Errorf("%s (-stored +read):\n%s", path, diff)
			}
		}
	}
}

func TestReadTakesWhatShellsAndLaterReleasesWrite(t *testing.T) {
	const plain = `{"schema_version": 1, "target": "é", "added_later": [1]}`
	utf16, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(plain)
	for _, document := range []string{plain, "\uFEFF" + plain, utf16} {
		if r, err := result.Read(strings.NewReader(document)); err != nil || r.Target != "é" {
			t.Errorf("%q gave %+v, %v", document, r, err)
		}
	}
}

func TestReadSaysWhatIsWrong(t *testing.T) {
	for document, want := range map[string]string{
		"":                      "line 1: not valid JSON",
		`{"name": "x"}`:         "not a result of ssistune",
		`{"schema_version": 9}`: "needs a later release",
		"{\"schema_version\": 1,\n\"seconds\": \"ten\"}": `line 2: "seconds" cannot be a JSON string`,
		strings.Repeat("[", 100_000):                     "not valid JSON",
	} {
		if _, err := result.Read(strings.NewReader(document)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.40q gave %v, want %s", document, err, want)
		}
	}
}

func TestValuesKeepTheirJSONTypes(t *testing.T) {
	const document = `{"a":10,"b":true,"c":"10"}`
	want := result.Changes{"a": result.Number(10), "b": result.Bool(true), "c": result.Word("10")}
	var got result.Changes
	if err := json.Unmarshal([]byte(document), &got); err != nil || got["a"] != want["a"] || got["b"] != want["b"] || got["c"] != want["c"] {
		t.Errorf("read %#v, %v", got, err)
	}
	if written, err := json.Marshal(want); err != nil || string(written) != document {
		t.Errorf("wrote %s, %v", written, err)
	}
}
