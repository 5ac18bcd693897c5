package main

import (
	"bytes"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestDocsHoldWhatTheCommandsList(t *testing.T) {
	for _, command := range []string{"knobs"} {
		var listed bytes.Buffer
		if status := execute(t.Context(), []string{command, "--format", "markdown"}, &listed, t.Output()); status != 0 {
			t.Fatalf("%s ended with status %d", command, status)
		}
		page, err := os.ReadFile(filepath.Join("..", "..", "docs", command+".md"))
		if err != nil {
			t.Fatal(err)
		}
		if !strings.Contains(strings.ReplaceAll(string(page), "\r\n", "\n"), listed.String()) {
			t.Errorf("docs/%s.md must hold:\n%s", command, &listed)
		}
	}
}
