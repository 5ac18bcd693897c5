package probes

import (
	"context"
	"os"
	"slices"
	"time"

	"github.com/ssistune/ssistune/advisor/result"
	"github.com/ssistune/ssistune/probes/internal/disk"
	"github.com/ssistune/ssistune/probes/internal/peer"
	"github.com/ssistune/ssistune/probes/internal/speed"
	"github.com/ssistune/ssistune/probes/internal/system"
)

// survey is one profile in progress.
type survey struct {
	Options
	pace    pace
	started time.Time
	host    *result.Host
	// failures concern the paths, the peer and the server that were asked for by name.
	failures []error
}

// step is one test. If it fails, reading names what is unknown.
type step struct {
	activity, reading string
	length            time.Duration
	take              func(context.Context, *result.Host, time.Duration) error
	// named says that the user asked for this one, so that its failure is the job's.
	named bool
}

// steps watches the host first, before the tests have stirred it up. Disks share what time is left.
func (s *survey) steps() []step {
	steps := []step{
		{activity: "watching other programs", reading: "cpu.neighbours", length: s.pace.watch, take: system.Watch},
		{activity: "parsing on one core", reading: "cpu.one_core", length: s.pace.oneCore, take: speed.OneCore},
		{activity: "parsing on all cores", reading: "cpu.all_cores", length: s.pace.allCores, take: speed.AllCores},
		{activity: "waking from idle", reading: "power.ramp", length: s.pace.ramp, take: speed.Ramp},
		{activity: "copying memory", reading: "memory.bandwidth", length: s.pace.memory, take: speed.Memory},
	}
	if s.Peer != "" {
		steps = append(steps, step{"testing the link to " + s.Peer, "network.peer", s.pace.peer, s.testPeer, true})
	}
	var paths []string
	for _, path := range s.Paths {
		if !slices.Contains(paths, path) {
			paths = append(paths, path)
		}
	}
	if len(paths) == 0 {
		paths = []string{os.TempDir()}
	}
	for i, path := range paths {
		steps = append(steps, step{"testing " + path, "disk " + path, s.pace.disk, s.diskTest(path, len(paths)-i), len(s.Paths) > 0})
	}
	if s.Server != "" {
		// It comes after the disks, so that a server that does not answer takes none of their time.
		steps = append(steps, step{"reading the database server", "server", s.pace.watch, s.readServer, true})
	}
	return slices.DeleteFunc(steps, func(s step) bool { return s.length == 0 })
}

func (s *survey) run(ctx context.Context) {
	steps := s.steps()
	var done, all time.Duration
	for _, step := range steps {
		all += step.length
	}
	for _, step := range steps {
		err := ctx.Err()
		if err == nil {
			if s.Progress != nil {
				s.Progress(step.activity, float64(done)/float64(all))
			}
			err = step.take(ctx, s.host, step.length)
		}
		switch done += step.length; {
		case err == nil:
		case ctx.Err() != nil:
			s.host.Unknown[step.reading] = "the profile was interrupted"
		default:
			if s.host.Unknown[step.reading] = err.Error(); step.named {
				s.failures = append(s.failures, err)
			}
		}
	}
}

func (s *survey) testPeer(ctx context.Context, host *result.Host, length time.Duration) (err error) {
	host.Network.Peer, err = peer.Measure(ctx, s.Peer, length)
	return err
}

// diskTest gives a path its share of the time that is left for it and the paths after it.
func (s *survey) diskTest(path string, pathsLeft int) func(context.Context, *result.Host, time.Duration) error {
	return func(ctx context.Context, host *result.Host, length time.Duration) error {
		spent, parts := time.Since(s.started), time.Duration(pathsLeft)
		patience := (s.pace.giveUp - spent) / parts
		length = min(length, max((s.pace.finish-spent)/parts, patience/2))
		measured, err := disk.Measure(ctx, path, disk.Plan{Length: length, Patience: patience, WritesOnly: s.Quick})
		if measured != nil {
			host.Disks = append(host.Disks, *measured)
		}
		return err
	}
}
