package advisor

import (
	"context"
	"os"

	"github.com/ssistune/ssistune/advisor/internal/hostrule"
	"github.com/ssistune/ssistune/advisor/internal/runner"
	"github.com/ssistune/ssistune/probes"
)

// profileHost takes a quick profile, with the disk that the runs will write to.
func (w *work) profileHost(ctx context.Context) error {
	options := probes.Options{Quick: true}
	if folder := runner.DestinationFolder(w.pkg); folder != "" {
		if err := os.MkdirAll(folder, 0o777); err != nil {
			return err
		}
		options.Paths = []string{folder}
	}
	w.announce(Progress{Activity: "profiling the host"})
	// A disk that cannot be tested is among the host's unknowns, and the runs may still succeed on it.
	host, _ := probes.Profile(ctx, options)
	host.Server = w.result.Host.Server
	w.result.Host, w.result.Findings = host, hostrule.Check(host)
	return ctx.Err()
}
