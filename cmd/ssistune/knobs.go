package main

import (
	"encoding/json"
	"fmt"
	"io"

	"github.com/olekukonko/tablewriter"
	"github.com/olekukonko/tablewriter/renderer"
	"github.com/olekukonko/tablewriter/tw"
	"github.com/spf13/cobra"

	"github.com/ssistune/ssistune/advisor"
	"github.com/ssistune/ssistune/internal/usage"
	"github.com/ssistune/ssistune/reports"
)

func knobsCommand() *cobra.Command {
	var format formatFlag
	cmd := &cobra.Command{
		Use:     "knobs",
		Short:   "List what can be tuned",
		Example: "  ssistune knobs",
		Args:    cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			return writeKnobs(cmd.OutOrStdout(), advisor.Knobs(), format.Format)
		},
	}
	format.register(cmd.Flags())
	cmd.Flag("format").Usage = "print `FORMAT`: text, json or markdown"
	return cmd
}

func writeKnobs(w io.Writer, knobs []advisor.Knob, format reports.Format) error {
	switch format {
	case reports.Text:
		for _, k := range knobs {
			if _, err := fmt.Fprintf(w, "%-22s%s.\n%22s%s; default %s\n", k.Name, k.Summary, "", k.Values, k.Default); err != nil {
				return err
			}
		}
		return nil
	case reports.JSON:
		encoder := json.NewEncoder(w)
		encoder.SetIndent("", "  ")
		return encoder.Encode(knobs)
	case reports.Markdown:
		table := tablewriter.NewTable(w, tablewriter.WithRenderer(renderer.NewMarkdown()),
			tablewriter.WithHeaderAutoFormat(tw.Off), tablewriter.WithAlignment(tw.MakeAlign(4, tw.AlignLeft)))
		table.Header("Knob", "Meaning", "Values", "Default")
		for _, k := range knobs {
			if err := table.Append(k.Name, k.Summary, k.Values, k.Default.String()); err != nil {
				return err
			}
		}
		return table.Render()
	default:
		return usage.Mark(fmt.Errorf("knobs are listed as text, json or markdown, not as %s", format))
	}
}
