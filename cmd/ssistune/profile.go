package main

import (
	"errors"
	"fmt"
	"net"

	"github.com/spf13/cobra"

	"github.com/ssistune/ssistune/advisor"
	"github.com/ssistune/ssistune/advisor/result"
	"github.com/ssistune/ssistune/internal/usage"
	"github.com/ssistune/ssistune/probes"
)

// quickProfile spares a test of the command the full length of the probes.
var quickProfile bool

func profileCommand() *cobra.Command {
	options := probes.Options{Quick: quickProfile}
	var address, out string
	var format formatFlag
	cmd := &cobra.Command{
		Use:   "profile",
		Short: "Measure this machine, and say whether it holds a load back",
		Long: "Measure this machine's processors, memory, disks, network and power plan, and say what they mean for a load.\n" +
			"It takes under 30 seconds and no administrator rights, and loads the processors and each disk fully for a few of them.\n" +
			"In each folder it writes one scratch file of up to 1 GB, and removes it. Without --peer or --server, nothing is sent.\n" +
			"With --server it also reads the settings, files and latency of a database server, and changes nothing there.",
		Example: "  ssistune profile\n  ssistune profile --path D:\\Staging --path L:\\Logs\n" +
			"  ssistune profile --server \"sqlserver://dw01?database=Staging\"\n" +
			"  ssistune profile --listen 192.0.2.10:5299    (on the database server)\n  ssistune profile --peer 192.0.2.10:5299      (on the SSIS server)",
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, args []string) error {
			switch flags := cmd.Flags(); {
			case flags.Changed("listen") && flags.NFlag() > 1:
				return usage.Mark(errors.New("--listen only serves the test of another machine, and takes no other flag"))
			case flags.Changed("listen"):
				return listen(cmd, address)
			case flags.Changed("peer") && options.Peer == "":
				return usage.Mark(errors.New("--peer cannot be empty"))
			case flags.Changed("server") && options.Server == "":
				return usage.Mark(errors.New("--server cannot be empty"))
			}
			return record(cmd, out, format.Format, func(console *console, _ folder) (*result.Result, error) {
				options.Progress = func(activity string, fraction float64) {
					console.showProgress(advisor.Progress{Activity: activity, Fraction: fraction})
				}
				return advisor.Profile(cmd.Context(), options, commandLine(cmd, args))
			})
		},
	}
	flags := cmd.Flags()
	flags.SortFlags = false
	flags.StringArrayVar(&options.Paths, "path", nil, "test the storage of `DIR`; may be repeated (default: the temporary folder, where SSIS spools)")
	flags.StringVar(&options.Server, "server", "", "read the database server at `DSN`: sqlserver:// or postgres://; the password may be in SSISTUNE_PASSWORD")
	flags.StringVar(&options.Peer, "peer", "", "test the network to the machine that listens on `HOST:PORT`")
	flags.StringVar(&address, "listen", "", "serve one network test on `HOST:PORT`, and wait ten minutes for it at most")
	flags.StringVar(&out, "out", "", reportFolderHelp)
	format.register(flags)
	return cmd
}

func listen(cmd *cobra.Command, address string) error {
	client, err := probes.Listen(cmd.Context(), address, func(bound net.Addr) {
		peer := bound.String()
		if tcp, ok := bound.(*net.TCPAddr); ok && tcp.IP.IsUnspecified() {
			peer = fmt.Sprint("THIS-HOST:", tcp.Port)
		}
		fmt.Fprintf(cmd.ErrOrStderr(), "Listening on %s. On the other machine, run:\n  ssistune profile --peer %s\n", bound, peer)
	})
	if err == nil {
		fmt.Fprintf(cmd.ErrOrStderr(), "Served %s, which has the results.\n", client)
	}
	return err
}
