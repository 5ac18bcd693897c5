package watch

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/ssistune/ssistune/advisor/result"
	"github.com/ssistune/ssistune/internal/database/inspect"
)

func TestLimit(t *testing.T) {
	for name, c := range map[string]struct {
		ownCores, sourceBusy, destinationBusy float64
		want                                  result.Side
		saturation                            string
	}{
		"waiting for the server": {0.3, 1, 9.8, result.ServerSide, "The load waits for the server or the network"},
		"four streams, waiting":  {1.5, 6, 39, result.ServerSide, "The load waits for"},
		"all cores busy":         {3.8, 28, 10, result.ClientSide, "The CPU is saturated"},
		"a slow source":          {0.2, 9, 2, result.ClientSide, "the design is serial"},
		"converting rows":        {1.2, 2, 9.8, result.ClientSide, "the design is serial"},
		"taking turns":           {0.8, 2, 9.8, "", "the load and the server take turns"},
	} {
		host, usage := hostWith(result.CPU{LogicalCores: 4}), result.Usage{OwnCores: &c.ownCores}
		side, summary := Limit(host, result.Run{Seconds: 10, Components: []result.ComponentRun{
			{Component: result.Component{RefID: "file"}, BusySeconds: c.sourceBusy}, {Component: result.Component{RefID: "table"}, BusySeconds: c.destinationBusy},
		}}, usage, []string{"table"})
		if side != c.want {
			t.Errorf("%s: got %q: %s", name, side, summary)
		}
		if got := Saturation(host, usage, &result.ServerRun{Limit: side}); !strings.Contains(got.Summary, c.saturation) {
			t.Errorf("%s: got %+v, which should say %q", name, got, c.saturation)
		}
	}
}

func TestLocalServerIsNoDisturbance(t *testing.T) {
	host, usage := hostWith(result.CPU{LogicalCores: 2}), result.Usage{OwnCores: new(0.7), OtherCores: new(1.2)}
	if host.Server = (&result.Server{}); !Disturbed(host, usage) {
		t.Error("beside a remote server, other programs do disturb")
	}
	if host.Server.Local = true; Disturbed(host, usage) {
		t.Error("the server's own work counts as a disturbance")
	}
	if got := Saturation(host, usage, &result.ServerRun{}); got.Resource != result.CPUResource || !strings.Contains(got.Summary, "the database server and other programs 1.2") {
		t.Errorf("got %+v", got)
	}
	if usage.StolenCores = new(0.5); !Disturbed(host, usage) {
		t.Error("stolen time must still count")
	}
}

func TestGrownWaits(t *testing.T) {
	type totals = map[string]inspect.Waited
	waited := func(count, milliseconds int64) inspect.Waited {
		return inspect.Waited{Count: count, Milliseconds: milliseconds}
	}
	before := totals{"WRITELOG": waited(10, 1000), "LAZYWRITER_SLEEP": waited(1, 1000), "PAGELATCH_EX": waited(900, 90_000)}
	after := totals{
		"WRITELOG": waited(110, 3000), "LAZYWRITER_SLEEP": waited(11, 11_000), "LCK_M_BU": waited(2, 4000),
		// The one is too short to matter, and the other has been reset.
		"SOS_SCHEDULER_YIELD": waited(500, 20), "PAGELATCH_EX": waited(5, 500),
	}
	want := []result.Wait{{Type: "LCK_M_BU", Meaning: "locks", Seconds: 4, Count: 2}, {Type: "WRITELOG", Meaning: "log flushes", Seconds: 2, Count: 100}}
	if diff := cmp.Diff(want, GrownWaits(before, after, 10)); diff != "" {
		t.Error(diff)
	}
	if GrownWaits(nil, after, 10) != nil || GrownWaits(after, after, 10) == nil {
		t.Error("unknown waits must be told from none")
	}
}
