package suggest

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func suggestFor(t *testing.T, text string, given Given) (Suggestion, error) {
	t.Helper()
	path := filepath.Join(t.TempDir(), "in.csv")
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	return File(t.Context(), path, given)
}

func mustSuggest(t *testing.T, text string, given Given) Suggestion {
	t.Helper()
	s, err := suggestFor(t, text, given)
	if err != nil {
		t.Fatal(err)
	}
	return s
}

// typesOf lists the suggested types without their prefix.
func typesOf(s Suggestion) string {
	var types []string
	for _, column := range s.Columns {
		types = append(types, strings.TrimPrefix(column.Type.String(), "DT_"))
	}
	return strings.Join(types, " ")
}
