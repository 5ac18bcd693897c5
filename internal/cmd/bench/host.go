//go:build linux

package main

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"math"
	"os"
	"os/exec"
	"regexp"
	"slices"
	"syscall"
	"text/tabwriter"

	"github.com/ssistune/ssistune/advisor/result"
	"github.com/ssistune/ssistune/internal/units"
)

// hostTolerance is how far a probe may be from its reference, unless that one's own runs spread further.
const hostTolerance = 0.15

// reading is one figure of a profile, and the way to take the same with another tool.
type reading struct {
	name, unit string
	ours       func(*result.Host) float64
	theirs     func(b *bench, like *result.Host) (float64, error)
}

var readings = []reading{
	transfer("sequential write", "write", func(d result.Disk) *result.Transfer { return d.SequentialWrite }),
	{"median flush", "us", func(h *result.Host) float64 { return h.Disks[0].Flush.P50Seconds * 1e6 }, (*bench).fioFlush},
	transfer("sequential read", "read", func(d result.Disk) *result.Transfer { return d.SequentialRead }),
	transfer("random read", "randread", func(d result.Disk) *result.Transfer { return d.RandomRead }),
	transfer("random write", "randwrite", func(d result.Disk) *result.Transfer { return d.RandomWrite }),
	{"loopback send", "MB/s", func(h *result.Host) float64 { return float64(h.Network.Peer.SendBytesPerSecond) / units.MB }, iperf()},
	{"loopback receive", "MB/s", func(h *result.Host) float64 { return float64(h.Network.Peer.ReceiveBytesPerSecond) / units.MB }, iperf("--reverse")},
}

// compareHost alternates a whole profile with fio and iperf3.
func (b *bench) compareHost(rounds int) error {
	ours, theirs := make([][]float64, len(readings)), make([][]float64, len(readings))
	for range rounds {
		syscall.Sync()
		host, err := b.profile()
		if err != nil {
			return err
		}
		if err := b.fioFill(host); err != nil {
			return err
		}
		for i, r := range readings {
			reference, err := r.theirs(b, host)
			if err != nil {
				return fmt.Errorf("%s: %w", r.name, err)
			}
			ours[i], theirs[i] = append(ours[i], r.ours(host)), append(theirs[i], reference)
		}
		if err := os.Remove(b.dir.Path(fioFile)); err != nil {
			return err
		}
	}
	fmt.Printf("The host, medians of %d runs. The spread is the range of the reference's runs.\n\n", rounds)
	table := tabwriter.NewWriter(os.Stdout, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, "reading\tssistune\tfio or iperf3\tdifference\tspread")
	for i, r := range readings {
		our, their := median(ours[i]), median(theirs[i])
		difference, spread := our/their-1, (slices.Max(theirs[i])-slices.Min(theirs[i]))/their
		fmt.Fprintf(table, "%s\t%.0f %s\t%.0f %s\t%+.0f%%\t%.0f%%\n", r.name, our, r.unit, their, r.unit, 100*difference, 100*spread)
		b.require(math.Abs(difference) <= max(hostTolerance, spread), "%s is too far from its reference", r.name)
	}
	fmt.Fprintln(table)
	return table.Flush()
}

func (b *bench) profile() (*result.Host, error) {
	listener := exec.Command(b.ssistune, "profile", "--listen", "127.0.0.1:0")
	address, stop, err := startServer(listener, regexp.MustCompile(`--peer (\S+)`))
	if err != nil {
		return nil, err
	}
	defer stop()
	printed, err := output(b.ssistune, "profile", "--path", b.dir.Path(""), "--peer", address, "--out", b.dir.Path("profile"), "--format", "json")
	if err != nil {
		return nil, err
	}
	r, err := result.Read(bytes.NewReader(printed))
	if err != nil {
		return nil, err
	}
	return r.Host, nil
}

// startServer waits until a server prints a line that matches, and returns the pattern's group.
func startServer(server *exec.Cmd, ready *regexp.Regexp) (group string, stop func(), err error) {
	printed, err := server.StdoutPipe()
	if err != nil {
		return "", nil, err
	}
	server.Stderr = server.Stdout
	if err := server.Start(); err != nil {
		return "", nil, err
	}
	stop = func() { _, _ = server.Process.Kill(), server.Wait() }
	for lines := bufio.NewScanner(printed); lines.Scan(); {
		if match := ready.FindStringSubmatch(lines.Text()); match != nil {
			go func() { _, _ = io.Copy(io.Discard, printed) }()
			return match[1], stop, nil
		}
	}
	stop()
	return "", nil, fmt.Errorf("%s did not start to listen", server)
}

func output(program string, args ...string) ([]byte, error) {
	printed, err := exec.Command(program, args...).Output()
	if failure, ok := errors.AsType[*exec.ExitError](err); ok {
		err = fmt.Errorf("%s: %w\n%s%s", program, err, printed, failure.Stderr)
	}
	return printed, err
}
