package main

import (
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/ssistune/ssistune/advisor"
	"github.com/ssistune/ssistune/advisor/result"
	"github.com/ssistune/ssistune/internal/usage"
)

func rulesCommand() *cobra.Command {
	var format formatFlag
	rules := advisor.Rules()
	ids := make([]string, len(rules))
	for i, r := range rules {
		ids[i] = r.ID
	}
	cmd := &cobra.Command{
		Use:               "rules [ID]",
		Short:             "List what is checked, or explain one rule",
		Example:           "  ssistune rules\n  ssistune rules row-by-row-insert",
		Args:              cobra.MaximumNArgs(1),
		ValidArgsFunction: cobra.FixedCompletions(ids, cobra.ShellCompDirectiveNoFileComp),
		RunE: func(cmd *cobra.Command, args []string) error {
			if len(args) > 0 {
				i := slices.Index(ids, strings.ToLower(args[0]))
				if i < 0 {
					return usage.Unknown("rule", args[0], ids)
				}
				rules = []result.Rule{rules[i]}
			}
			return writeRules(cmd.OutOrStdout(), rules, format.Format)
		},
	}
	format.register(cmd.Flags())
	cmd.Flag("format").Usage = "print `FORMAT`: text, json or markdown"
	return cmd
}
