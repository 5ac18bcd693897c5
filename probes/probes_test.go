package probes

import (
	"context"
	"errors"
	"net"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/ssistune/ssistune/internal/scratch/scratchtest"
	"github.com/ssistune/ssistune/internal/usage"
)

const moment = 20 * time.Millisecond

var hurried = pace{
	watch: moment, oneCore: moment, allCores: moment, ramp: moment, memory: moment, peer: moment, disk: moment,
	finish: time.Minute, giveUp: 2 * time.Minute,
}

func isEmpty(t *testing.T, dir string) {
	t.Helper()
	if left, err := os.ReadDir(dir); err != nil || len(left) > 0 {
		t.Errorf("left behind: %v, %v", left, err)
	}
}

func TestWholeProfile(t *testing.T) {
	bound, served := make(chan net.Addr, 1), make(chan error, 1)
	go func() {
		_, err := Listen(t.Context(), "127.0.0.1:0", func(address net.Addr) { bound <- address })
		served <- err
	}()
	dir := scratchtest.Dir(t)
	var fractions []float64
	host, err := profile(t.Context(), Options{
		Paths: []string{dir, dir}, Peer: (<-bound).String(), Progress: func(_ string, fraction float64) { fractions = append(fractions, fraction) },
	}, hurried)
	if err != nil {
		t.Fatal(err)
	}
	if err := <-served; err != nil {
		t.Errorf("the listener ended with %v", err)
	}
	if len(host.Disks) != 1 || host.Disks[0].RandomWrite == nil || host.Network.Peer == nil || host.CPU.OneCore == 0 || host.CPU.AllCores == 0 {
		t.Errorf("readings are missing from %+v", host)
	}
	for reading, isAbsent := range map[string]bool{
		"cpu.model": host.CPU.Model == "", "cpu.virtual": host.CPU.Virtual == nil, "cpu.steal": host.CPU.Steal == nil,
		"cpu.other_cores": host.CPU.OtherCores == nil, "power.plan": host.Power.Plan == "", "power.ramp": host.Power.Ramp == 0,
		"memory.bandwidth": host.Memory.AllCores == 0,
	} {
		if reason := host.Unknown[reading]; isAbsent != (reason != "") {
			t.Errorf("%s: absent is %v, and the reason %q", reading, isAbsent, reason)
		}
	}
	if len(host.Ceilings) < 3 || len(fractions) != 7 || !slices.IsSorted(fractions) {
		t.Errorf("ceilings %+v after progress %v", host.Ceilings, fractions)
	}
	isEmpty(t, dir)
}

func TestANamedPathFailsAndTheRestGoesOn(t *testing.T) {
	good := scratchtest.Dir(t)
	missing := filepath.Join(good, "missing")
	host, err := profile(t.Context(), Options{Paths: []string{missing, good}, Quick: true}, pace{disk: moment, finish: time.Minute, giveUp: time.Minute})
	if err == nil || !strings.Contains(err.Error(), missing+": there is no such folder") || host.Unknown["disk "+missing] == "" {
		t.Errorf("got %v, with %q unknown", err, host.Unknown)
	}
	if len(host.Disks) != 1 || host.Disks[0].Flush == nil || host.Disks[0].RandomRead != nil {
		t.Errorf("a quick test of the good path gave %+v", host.Disks)
	}
}

func TestAnAbsentPeerFails(t *testing.T) {
	ctx, stop := context.WithCancel(t.Context())
	defer stop()
	var address string
	if _, err := Listen(ctx, "127.0.0.1:0", func(bound net.Addr) { address = bound.String(); stop() }); !errors.Is(err, context.Canceled) {
		t.Fatal(err)
	}
	host, err := profile(t.Context(), Options{Peer: address}, pace{peer: moment})
	if err == nil || !strings.Contains(err.Error(), "cannot reach the peer "+address) || host.Unknown["network.peer"] != err.Error() {
		t.Errorf("got %v, with %q unknown", err, host.Unknown)
	}
}

func TestAMissingTemporaryFolderIsOnlyUnknown(t *testing.T) {
	missing := filepath.Join(scratchtest.Dir(t), "missing")
	t.Setenv("TMPDIR", missing)
	t.Setenv("TMP", missing)
	host, err := profile(t.Context(), Options{}, pace{disk: moment, finish: time.Minute, giveUp: time.Minute})
	if err != nil || host.Unknown["disk "+missing] == "" {
		t.Errorf("got %v, with %q unknown", err, host.Unknown)
	}
}

func TestInterruptionKeepsWhatWasMeasured(t *testing.T) {
	ctx, stop := context.WithCancel(t.Context())
	defer stop()
	dir := scratchtest.Dir(t)
	host, err := profile(ctx, Options{Paths: []string{dir}, Progress: func(activity string, _ float64) {
		if strings.Contains(activity, dir) {
			time.AfterFunc(moment, stop)
		}
	}}, pace{oneCore: moment, disk: time.Hour, finish: time.Hour, giveUp: time.Hour})
	if !errors.Is(err, context.Canceled) || host.CPU.OneCore == 0 || host.Unknown["disk "+dir] != "the profile was interrupted" {
		t.Errorf("got %v, with %+v", err, host)
	}
	isEmpty(t, dir)
}

func TestWrongOptions(t *testing.T) {
	for _, o := range []Options{{Paths: []string{""}}, {Peer: "127.0.0.1"}, {Peer: "127.0.0.1:70000"}} {
		if host, err := Profile(t.Context(), o); host != nil || !usage.Is(err) {
			t.Errorf("%+v gave %v", o, err)
		}
	}
}
