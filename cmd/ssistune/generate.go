package main

import (
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/ssistune/ssistune/workloads"
)

func generateCommand() *cobra.Command {
	var scale float64
	var out string
	var tables []string
	cmd := &cobra.Command{
		Use:     "generate",
		Short:   "Write TPC-H data",
		Long:    "Write the TPC-H tables as <table>.tbl, and list the files. Scale factor 1 takes about 1.1 GB.",
		Example: "  ssistune generate --scale 0.1 --out data\n  ssistune generate --scale 1 --out data --tables lineitem,orders",
		Args:    cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			paths, err := workloads.Generate(cmd.Context(), out, scale, tables...)
			if err == nil {
				_, err = fmt.Fprintln(cmd.OutOrStdout(), strings.Join(paths, "\n"))
			}
			return err
		},
	}
	cmd.Flags().Float64Var(&scale, "scale", 1, "the scale factor `SF`")
	cmd.Flags().StringVar(&out, "out", resultsFolder, "write the files to `DIR`")
	cmd.Flags().StringSliceVar(&tables, "tables", nil, "write only the tables in `LIST`, separated by commas")
	return cmd
}
