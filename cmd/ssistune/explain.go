package main

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/ssistune/ssistune/advisor"
	"github.com/ssistune/ssistune/advisor/result"
	"github.com/ssistune/ssistune/reports"
	"github.com/ssistune/ssistune/workloads"
)

func explainCommand() *cobra.Command {
	var (
		flags     jobFlags
		options   advisor.ExplainOptions
		host, out string
	)
	cmd := &cobra.Command{
		Use:   "explain TARGET",
		Short: "Show the execution trees, buffers and memory of each data flow",
		Long: "Show the execution trees, blocking components, row widths, buffers, threads and memory of each data flow,\n" +
			"and which tasks can run at once. All is computed: nothing runs, and no connection is opened.\n\n" +
			"TARGET is a .dtsx file, an .ispac or .dtproj file with --package, a delimited file, or a built-in workload:\n" +
			strings.Join(workloads.Names(), ", ") + ".",
		Example: "  ssistune explain LoadSales.dtsx --rows 50000000 --out explained\n" +
			"  ssistune explain Warehouse.ispac --package LoadSales --host production.json\n" +
			"  ssistune explain LoadSales.dtsx --set DefaultBufferSize=50MB",
		Args: cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			job, err := flags.resolve(cmd, args)
			if err != nil {
				return err
			}
			if options.Host, err = readHost(host); err != nil {
				return err
			}
			r, err := advisor.Explain(cmd.Context(), job, options)
			if r == nil {
				return err
			}
			return cmp.Or(err, folder(out).publish(cmd, r, func() error { return reports.Write(cmd.OutOrStdout(), r, flags.format.Format) }))
		},
	}
	set := cmd.Flags()
	set.SortFlags = false
	set.StringVar(&options.Package, "package", "", "explain the package `NAME` of an .ispac or .dtproj file")
	set.Int64Var(&flags.job.Workload.Rows, "rows", 0, "assume `N` rows from each source")
	set.Int64Var(&options.LookupRows, "lookup-rows", 0, "assume `N` reference rows for each Lookup")
	set.StringVar(&host, "host", "", "compare with the host in the saved result `FILE` (default: this host)")
	set.StringArrayVar(&flags.job.Settings, "set", nil, "change a knob first, as `[OBJECT:]Knob=value`")
	set.IntVar(&options.SSISVersion, "ssis-version", 0, "assume the release of `YEAR`, such as 2019 (default: from the project or the format)")
	set.StringVar(&out, "out", "", "also write "+resultName+" and "+reportName+" to `DIR`")
	flags.format.register(set)
	flags.registerFile(cmd)
	return cmd
}

// readHost returns nil if no file is named.
func readHost(path string) (*result.Host, error) {
	if path == "" {
		return nil, nil
	}
	saved, err := readResult(path)
	if err != nil {
		return nil, err
	}
	if saved.Host == nil {
		return nil, fmt.Errorf("%s describes no host; \"ssistune profile\" saves one", path)
	}
	saved.Host.Name = cmp.Or(saved.Host.Name, shortName(path))
	return saved.Host, nil
}
