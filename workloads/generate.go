package workloads

import (
	"context"
	"slices"
	"strings"

	"github.com/ssistune/ssistune/internal/usage"
	"github.com/ssistune/ssistune/workloads/internal/tpch"
)

// Generate writes TPC-H tables into a folder as <table>.tbl, and returns their paths. With no tables
// named, it writes all eight.
func Generate(ctx context.Context, dir string, scale float64, tables ...string) (paths []string, err error) {
	if err := tpch.CheckScale(scale); err != nil {
		return nil, usage.Mark(err)
	}
	var known []string
	for _, table := range tpch.Tables {
		known = append(known, table.Name)
	}
	if len(tables) == 0 {
		tables = known
	}
	var chosen []*tpch.Table
	for _, name := range tables {
		i := slices.Index(known, strings.ToLower(strings.TrimSpace(name)))
		if i < 0 {
			return nil, usage.Unknown("table", name, known)
		}
		if table := tpch.Tables[i]; !slices.Contains(chosen, table) {
			chosen, paths = append(chosen, table), append(paths, table.File(dir).Path)
		}
	}
	if err := generate(ctx, dir, scale, chosen); err != nil {
		return nil, err
	}
	return paths, nil
}

// generate takes one table at a time, since each uses every core.
func generate(ctx context.Context, dir string, scale float64, tables []*tpch.Table) error {
	for _, table := range tables {
		if err := table.Generate(ctx, dir, scale); err != nil {
			return err
		}
	}
	return nil
}
