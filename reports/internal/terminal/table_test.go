package terminal

import (
	"strings"
	"testing"

	"github.com/ssistune/ssistune/reports/internal/view"
)

func TestANarrowTableWrapsPhrasesBeforeItBreaksNames(t *testing.T) {
	s := &screen{width: 56}
	s.table(view.Table{
		Columns: []view.Column{{Name: "DefaultBufferMaxRows"}, {Name: "MaxInsertCommitSize"}, {Name: "Result"}},
		Rows:    [][]string{{"100", "1,000", "no gain above 46%"}},
	})
	if !strings.HasPrefix(s.lines[0], "DefaultBufferMaxRows  MaxInsertCommitSize") || len(s.lines[1]) > s.width {
		t.Error(strings.Join(s.lines, "\n"))
	}
}
