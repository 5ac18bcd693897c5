package main

import (
	"bytes"
	"flag"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

var update = flag.Bool("update", false, "rewrite the list in docs/rules.md")

func TestDocsHoldTheRules(t *testing.T) {
	const marker = "<!-- The rest is written by: go test ./cmd/ssistune -run TestDocsHoldTheRules -update -->\n\n"
	var listed bytes.Buffer
	if status := execute(t.Context(), []string{"rules", "--format", "markdown"}, &listed, t.Output()); status != 0 {
		t.Fatalf("rules ended with status %d", status)
	}
	path := filepath.Join("..", "..", "docs", "rules.md")
	page, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	introduction, list, _ := strings.Cut(strings.ReplaceAll(string(page), "\r\n", "\n"), marker)
	if *update {
		if err := os.WriteFile(path, []byte(introduction+marker+listed.String()), 0o666); err != nil {
			t.Fatal(err)
		}
	} else if list != listed.String() {
		t.Error("docs/rules.md is out of date: run this test with -update")
	}
}
