package main

import (
	"encoding/json"
	"fmt"
	"io"
	"strings"
	"text/tabwriter"

	"github.com/olekukonko/tablewriter/pkg/twwarp"

	"github.com/ssistune/ssistune/advisor/result"
	"github.com/ssistune/ssistune/internal/usage"
	"github.com/ssistune/ssistune/reports"
)

// writeRules gives a list an index. As text, only a lone rule is told in full.
func writeRules(w io.Writer, rules []result.Rule, format reports.Format) error {
	var page strings.Builder
	switch {
	case format == reports.JSON:
		encoder := json.NewEncoder(w)
		encoder.SetIndent("", "  ")
		return encoder.Encode(rules)
	case format == reports.Markdown:
		rulesAsMarkdown(&page, rules)
	case format != reports.Text:
		return usage.Mark(fmt.Errorf("rules are listed as text, json or markdown, not as %s", format))
	case len(rules) == 1:
		ruleAsText(&page, rules[0])
	default:
		table := tabwriter.NewWriter(&page, 0, 0, 2, ' ', 0)
		for i, r := range rules {
			if i == 0 || subject(r) != subject(rules[i-1]) {
				fmt.Fprintf(table, "%s\n", subject(r))
			}
			fmt.Fprintf(table, "  %s\t%s\t%s\n", r.ID, r.Severity, r.Title)
		}
		_ = table.Flush()
		page.WriteString("\n'ssistune rules ID' explains one.\n")
	}
	_, err := io.WriteString(w, page.String())
	return err
}

func subject(r result.Rule) string {
	switch r.Evidence {
	case result.HostEvidence:
		return "On a host (profile)"
	case result.DatabaseEvidence:
		return "On a database server (profile --server)"
	default:
		return "In packages (analyze)"
	}
}

func ruleAsText(page *strings.Builder, r result.Rule) {
	const width = 96
	fmt.Fprintf(page, "%s: %s\nSeverity: up to %s. Evidence: %s.\n", r.ID, r.Title, r.Severity, r.Evidence)
	section := func(heading, text string) {
		lines, _ := twwarp.WrapString(text, width)
		fmt.Fprintf(page, "\n%s\n  %s\n", heading, strings.Join(lines, "\n  "))
	}
	section("Why it hurts", r.Why)
	section("What to do", r.Cure)
	for _, fix := range r.Fixes {
		section("The price of --fix --accept "+fix.Name, fix.Price)
	}
}

var escapeMarkdown = strings.NewReplacer(`\`, `\\`, "*", `\*`, "<", `\<`, "[", `\[`, "|", `\|`, "`", "\\`", "$", `\$`).Replace

func rulesAsMarkdown(page *strings.Builder, rules []result.Rule) {
	if len(rules) > 1 {
		page.WriteString("| Rule | Severity, up to | Finds | `--accept` |\n| --- | --- | --- | --- |\n")
		for _, r := range rules {
			var names []string
			for _, fix := range r.Fixes {
				names = append(names, "`"+fix.Name+"`")
			}
			fmt.Fprintf(page, "| [%s](#%[1]s) | %s | %s | %s |\n", r.ID, r.Severity, escapeMarkdown(r.Title), strings.Join(names, ", "))
		}
	}
	for i, r := range rules {
		if len(rules) > 1 && (i == 0 || subject(r) != subject(rules[i-1])) {
			fmt.Fprintf(page, "\n## %s\n", subject(r))
		}
		fmt.Fprintf(page, "\n### %s\n\n%s. Severity: up to %s. Evidence: %s.\n\n%s\n\n**What to do:** %s\n",
			r.ID, escapeMarkdown(r.Title), r.Severity, r.Evidence, escapeMarkdown(r.Why), escapeMarkdown(r.Cure))
		for _, fix := range r.Fixes {
			fmt.Fprintf(page, "\n**The price of `--accept %s`:** %s\n", fix.Name, escapeMarkdown(fix.Price))
		}
	}
}
