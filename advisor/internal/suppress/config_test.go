package suppress

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

func readConfigText(t *testing.T, text string) (*Config, error) {
	t.Helper()
	t.Chdir(t.TempDir())
	file := filepath.Join("etl", "ssistune.yaml")
	if err := os.Mkdir("etl", 0o777); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(file, []byte(text), 0o666); err != nil {
		t.Fatal(err)
	}
	return ReadConfig(file, []string{"blocking-sort", "unused-columns"})
}

func TestPatternsAreRelativeToTheFile(t *testing.T) {
	for _, c := range []struct {
		pattern, file string
		want          bool
	}{
		{`Old/*.dtsx`, "etl/Old/A.dtsx", true},
		{`Old/*.dtsx`, "Old/A.dtsx", false},
		{`Old/*.dtsx`, "etl/Old/Deep/A.dtsx", false},
		{`OLD\**\a.DTSX`, "etl/Old/Deep/A.dtsx", true},
		{`.\Old\`, "etl/Old/Deep/A.dtsx", true},
		{`Old`, "etl/Older/A.dtsx", false},
		{`**/A.dtsx`, "etl/A.dtsx", true},
		{`A.dtsx`, "etl/Old/A.dtsx", false},
		{`.`, "etl/Old/A.dtsx", true},
		{`.`, "other/A.dtsx", false},
		{`../other/*`, "other/A.dtsx", true},
		{`Load [old].dtsx`, "etl/Load [old].dtsx", true},
		{`{A,B}.dtsx`, "etl/B.dtsx", true},
		{`P.ispac`, "etl/P.ispac!A.dtsx", true},
		{`P.ispac!A.dtsx`, "etl/P.ispac!A.dtsx", true},
		{`**/A.dtsx`, "etl/P.ispac!A.dtsx", true},
		{`P.ispac/B.dtsx`, "etl/P.ispac!A.dtsx", false},
	} {
		config, err := readConfigText(t, "ignore:\n- paths: '"+c.pattern+"'\n")
		if err != nil {
			t.Fatal(err)
		}
		if got := config.Hides("blocking-sort", c.file); got != c.want {
			t.Errorf("%s hides %s: %v, want %v", c.pattern, c.file, got, c.want)
		}
	}
}

func TestEntriesCoverOnlyTheirRules(t *testing.T) {
	config, err := readConfigText(t, "\ufeffignore:\r\n- rules: Blocking-Sort\r\n  reason: small\r\n- rules: [unused-columns]\r\n  paths: [Gone]\r\n")
	if err != nil {
		t.Fatal(err)
	}
	if !config.Hides("blocking-sort", "A.dtsx") || config.Hides("unused-columns", "A.dtsx") || config.Excludes("A.dtsx") {
		t.Error("only blocking-sort should be hidden")
	}
	if got, want := config.Idle(), []string{"The entry at etl/ssistune.yaml:4 matched nothing."}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestAnEmptyConfigHidesNothing(t *testing.T) {
	for _, text := range []string{"", "# none yet\n", "ignore:\n", "---\n"} {
		if config, err := readConfigText(t, text); err != nil || config.Hides("blocking-sort", "A.dtsx") {
			t.Errorf("%q: hides a rule, or fails with %v", text, err)
		}
	}
}

func TestMistakesNameTheirLine(t *testing.T) {
	for text, want := range map[string]string{
		"ignores:\n":                                  `:1: unknown key "ignores"; did you mean ignore?`,
		"ignore:\n- rule: blocking-sort\n":            `:2: unknown key "rule"; did you mean rules?`,
		"ignore:\n- rules:\n  - bloking-sort\n":       `:3: unknown rule "bloking-sort"; did you mean blocking-sort?`,
		"ignore:\n- blocking-sort\n":                  ":2: expected a key and a colon here: rules or paths",
		"ignore:\n- reason: none\n":                   ":2: an entry needs rules, paths or both",
		"ignore:\n- paths: a\n  rules: []\n":          ":3: the list is empty",
		"ignore:\n- paths: a\n  paths: b\n":           `:3: "paths" is given twice`,
		"ignore:\n- paths: [[a]]\n":                   ":2: expected a name here",
		"ignore:\n- paths: 'a[b'\n":                   ":2: \"a[b\" has a bracket",
		"ignore:\n- paths: \"Staging\\new\"\n":        "holds an escape; put each path in single quotes",
		"ignore:\n- reason: x\n  paths: **/A.dtsx\n":  ":3: not valid YAML",
		"ignore:\n- paths: a\n---\nignore:\n- x: y\n": `:5: unknown key "x"`,
	} {
		if _, err := readConfigText(t, text); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %s", text, err, want)
		}
	}
}
