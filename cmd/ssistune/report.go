package main

import (
	"fmt"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/ssistune/ssistune/advisor/result"
	"github.com/ssistune/ssistune/reports"
)

func reportCommand() *cobra.Command {
	var format formatFlag
	cmd := &cobra.Command{
		Use:     "report RESULT.json",
		Short:   "Render a saved result again",
		Long:    "Render a saved result again. It looks the same on any machine. A folder stands for the " + resultName + " in it.",
		Example: "  ssistune report ssistune-results/2026-01-31-093000-tune/result.json --format markdown",
		Args:    cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			r, err := readResult(args[0])
			if err != nil {
				return err
			}
			return reports.Write(cmd.OutOrStdout(), r, format.Format)
		},
	}
	format.register(cmd.Flags())
	return cmd
}

func readResult(path string) (*result.Result, error) {
	if info, err := os.Stat(path); err == nil && info.IsDir() {
		path = filepath.Join(path, resultName)
	}
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	r, err := result.Read(file)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return r, nil
}
