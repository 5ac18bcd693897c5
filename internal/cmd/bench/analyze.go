//go:build linux

package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/ssistune/ssistune/advisor"
	"github.com/ssistune/ssistune/internal/dtsx"
	"github.com/ssistune/ssistune/internal/units"
)

// The targets for analyze.
const (
	leastXMLPerSecond = 40 * units.MB
	corpusCopies      = 10
	// mostGrowth allows for a noisy machine, and is far below the hundredfold of a quadratic step.
	mostGrowth = 1.3 * corpusCopies
)

var corpus = flag.String("corpus", filepath.Join("..", "shared", "corpus"), "the folder of packages to analyze")

// timeAnalyze times the whole command on one copy of the corpus, and on ten.
func (b *bench) timeAnalyze(rounds int) error {
	all := b.dir.Path("corpus")
	first := filepath.Join(all, "0")
	packages, xmlBytes, err := copyCorpus(first)
	for i := 1; i < corpusCopies && err == nil; i++ {
		err = os.CopyFS(filepath.Join(all, fmt.Sprint(i)), os.DirFS(first))
	}
	if err != nil {
		return fmt.Errorf("copying the corpus (-corpus names its folder): %w", err)
	}
	runs := map[string][]cost{}
	for range rounds {
		for _, folder := range []string{first, all} {
			run, err := measure("", b.ssistune, "analyze", folder, "--format", "json")
			if err != nil {
				return err
			}
			runs[folder] = append(runs[folder], run)
		}
	}
	one, many := summarize(runs[first]), summarize(runs[all])
	show := func(copies int64, c cost) {
		fmt.Printf("analyze: %s, %s of XML: %s, %s/s, peak %s\n", units.Plural(copies*packages, "package"), units.Bytes(copies*xmlBytes),
			units.Seconds(c.seconds), units.Bytes(int64(float64(copies*xmlBytes)/c.seconds)), units.Bytes(c.peakBytes))
	}
	show(1, one)
	show(corpusCopies, many)
	fmt.Printf("analyze: %d times the files take %.1f times as long (medians of %d runs)\n\n", corpusCopies, many.seconds/one.seconds, rounds)
	b.require(float64(xmlBytes)/one.seconds >= leastXMLPerSecond, "analyze reads less than %s of XML a second", units.Bytes(leastXMLPerSecond))
	b.require(many.seconds/one.seconds <= mostGrowth, "analyze takes more than %v times as long for %d times the files", mostGrowth, corpusCopies)
	return os.RemoveAll(all)
}

// copyCorpus leaves out the files that would fail the command, such as an encrypted one, and measures the packages in the rest.
func copyCorpus(folder string) (packages, xmlBytes int64, err error) {
	ctx := context.Background()
	if err := os.CopyFS(folder, os.DirFS(*corpus)); err != nil {
		return 0, 0, err
	}
	r, err := advisor.Analyze(ctx, []string{folder}, advisor.AnalyzeOptions{})
	if r == nil || r.Analysis.Packages == 0 {
		return 0, 0, err
	}
	for _, e := range r.Errors {
		path, _, _ := strings.Cut(e.Path, "!")
		if err := os.Remove(path); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return 0, 0, err
		}
	}
	read, err := dtsx.Read(ctx, []string{folder}, dtsx.Options{})
	if err != nil {
		return 0, 0, err
	}
	for _, pkg := range read.Packages {
		data, err := os.ReadFile(pkg.Location.Path)
		if err != nil {
			return 0, 0, err
		}
		text, err := dtsx.Source(pkg.Location, data)
		if err != nil {
			return 0, 0, err
		}
		xmlBytes += int64(len(text))
	}
	return int64(len(read.Packages)), xmlBytes, nil
}
