package main

import (
	"cmp"

	"github.com/spf13/cobra"

	"github.com/ssistune/ssistune/advisor"
	"github.com/ssistune/ssistune/reports"
)

func runCommand() *cobra.Command {
	var flags jobFlags
	cmd := &cobra.Command{
		Use:   "run TARGET",
		Short: "Execute a target once on the built-in engine",
		Long: "Execute a target once on the built-in engine, and show the rows and time of each component.\n" +
			"A file is replaced. A table is created if it is missing, and appended to." + targetHelp,
		Example: "  ssistune run tpch:q1 --scale 1\n  ssistune run sales.csv --to sqlite:sales.db",
		Args:    cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			job, err := flags.resolve(cmd, args)
			if err != nil {
				return err
			}
			job.Workload.Out = cmp.Or(job.Workload.Out, resultsFolder)
			console := newConsole(cmd.ErrOrStderr())
			job.Observer = advisor.Observer{Layout: console.showLayout, Consent: flags.consent(cmd, console)}
			r, err := advisor.Run(cmd.Context(), job)
			if r == nil {
				return err
			}
			return cmp.Or(err, reports.Write(cmd.OutOrStdout(), r, flags.format.Format))
		},
	}
	flags.register(cmd, "change a knob, as `[OBJECT:]Knob=value`", "write output files and the embedded database to `DIR` (default ./"+resultsFolder+")")
	flags.registerYes(cmd)
	return cmd
}
