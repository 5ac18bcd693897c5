package reports_test

import (
	"errors"
	"io/fs"
	"path/filepath"
	"strings"
	"testing"

	"github.com/ssistune/ssistune/advisor"
	"github.com/ssistune/ssistune/internal/dtsx"
	"github.com/ssistune/ssistune/internal/sharedtest"
	"github.com/ssistune/ssistune/reports"
)

func TestEveryRealPackageIsExplained(t *testing.T) {
	t.Parallel()
	explained := 0
	err := filepath.WalkDir(sharedtest.Corpus(t), func(path string, _ fs.DirEntry, err error) error {
		if err != nil || filepath.Ext(path) != ".dtsx" {
			return err
		}
		job := advisor.Job{Target: path}
		job.Workload.Rows = 1_000_000
		r, err := advisor.Explain(t.Context(), job, advisor.ExplainOptions{})
		if errors.Is(err, dtsx.ErrEncrypted) {
			return nil
		}
		if r == nil {
			return err
		}
		explained++
		for _, format := range formats {
			report := render(t, r, format)
			if format == reports.HTML && (strings.Contains(strings.ToLower(report), "not drawn") || strings.Contains(report, " to draw")) {
				t.Errorf("a part of %s is not drawn", path)
			}
			if strings.Contains(report, "%!") || strings.Contains(report, "ZgotmplZ") {
				t.Errorf("%s is garbled as %s", path, format)
			}
		}
		return nil
	})
	if err != nil || explained < 135 {
		t.Errorf("%d packages were explained (%v)", explained, err)
	}
}

func TestARealRepositoryIsSummedUp(t *testing.T) {
	t.Parallel()
	// The error is for the packages that are encrypted or broken.
	r, err := advisor.Analyze(t.Context(), []string{sharedtest.Corpus(t)}, advisor.AnalyzeOptions{})
	if r == nil {
		t.Fatal(err)
	}
	const threeScreens, longestComment = 120, 65_536
	if lines := strings.Count(render(t, r, reports.Text), "\n"); lines > threeScreens {
		t.Errorf("the text has %d lines", lines)
	}
	if length := len(render(t, r, reports.Markdown)); length > longestComment/2 {
		t.Errorf("the Markdown has %d bytes", length)
	}
}
