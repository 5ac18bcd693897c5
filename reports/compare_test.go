package reports_test

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/ssistune/ssistune/advisor/result"
	"github.com/ssistune/ssistune/reports"
)

func compare(t *testing.T, a, b *result.Result, f reports.Format) string {
	t.Helper()
	return compareAs(t, a, b, [2]string{"a.json", "b.json"}, f)
}

func compareAs(t *testing.T, a, b *result.Result, labels [2]string, f reports.Format) string {
	t.Helper()
	var out strings.Builder
	if err := reports.Compare(&out, a, b, labels, f); err != nil {
		t.Fatalf("%s: %v", f, err)
	}
	return out.String()
}

// twoTunes is one load on two hosts. The laptop takes longer, over six times the rows.
func twoTunes(t *testing.T) (laptop, production *result.Result) {
	laptop, production = load(t, "tune"), load(t, "tune")
	laptop.Host, production.Host = load(t, "laptop").Host, load(t, "profile").Host
	laptop.Data, laptop.Run.RowsRead, laptop.Baseline.Seconds = "scale factor 0.12", 6*laptop.Run.RowsRead, 2*laptop.Baseline.Seconds
	laptop.Findings, laptop.Log, laptop.Bottlenecks = nil, nil, laptop.Bottlenecks[1:]
	without(laptop, isConfirm)
	return laptop, production
}

func TestComparisonOfLoads(t *testing.T) {
	const slower = "The load takes 3x as long for each row on ETL-PROD-02"
	for name, test := range map[string]struct {
		edit        func(laptop, production *result.Result)
		says, never []string
	}{
		"rows a second, and not seconds": {
			func(_, _ *result.Result) {},
			[]string{slower, "The data differ", "Flushes take 14x as long", "Saturated resource", "may not carry over"}, []string{"4.62 s"},
		},
		"different targets": {
			func(l, _ *result.Result) { l.Target = "tpch:q1" },
			[]string{"The targets differ (tpch:q1 and tpch:warehouse)"}, []string{"The load takes"},
		},
		"one file in two folders": {
			func(l, p *result.Result) { l.Target, p.Target = "data/sales.csv", `D:\Sales.csv` },
			[]string{slower, "The targets differ in their paths"}, nil,
		},
		"different destinations": {
			func(l, _ *result.Result) { l.Reproduce = append(l.Reproduce, "--to", "discard") },
			[]string{"--to discard on DEV-LAPTOP, none on ETL-PROD-02"}, nil,
		},
		"a small difference": {
			func(l, _ *result.Result) { l.Baseline.Seconds *= 2.2 },
			[]string{"No clear difference in the speed of the load"}, []string{"The load takes"},
		},
		"a noisy baseline": {func(l, _ *result.Result) { l.Baseline.Noise = 0.9 }, nil, []string{"The load takes"}},
		"a disturbed baseline": {
			func(l, p *result.Result) {
				l.Baseline.Seconds, p.Baseline.Samples[0].Disturbed = 1.7*l.Baseline.Seconds, true
			},
			[]string{"disturbed the baseline on ETL-PROD-02"}, []string{"The load takes"},
		},
		"slower on the better machine": {
			func(l, _ *result.Result) { l.Baseline.Seconds *= 12 },
			[]string{"4x as long for each row on DEV-LAPTOP", "Nothing that both measured of the hosts explains it"}, []string{"could explain"},
		},
		"a tune beside a profile": {
			func(l, _ *result.Result) { *l = *load(t, "laptop") },
			[]string{"Flushes take 14x as long on ETL-PROD-02", "do not check all the same things", "only briefly", "busy on ETL-PROD-02"}, []string{"rows/s", "Each setting", "busy on DEV-LAPTOP"},
		},
		"an error is the reason": {
			func(_, p *result.Result) {
				p.Status, p.Errors = result.Failed, []result.Error{{Message: "the disk is full"}}
			},
			[]string{"is incomplete: the disk is full."}, nil,
		},
		"a failed run has no rate": {
			func(_, p *result.Result) { p.Command, p.Status, p.Run.Status = "run", result.Failed, result.Failed },
			[]string{"The run on ETL-PROD-02 is incomplete: it failed", "comparison is partial"}, []string{"The load takes"},
		},
	} {
		laptop, production := twoTunes(t)
		test.edit(laptop, production)
		checkWording(t, name, test.says, test.never, func(f reports.Format) string { return compare(t, laptop, production, f) })
	}
}

func TestComparisonOfHosts(t *testing.T) {
	const alike, flushes = "No clear difference in what both measured", "Flushes take"
	for name, test := range map[string]struct {
		edit        func(*result.Host)
		says, never []string
	}{
		"noise": {
			func(h *result.Host) {
				h.Disks[0].Flush.P50Seconds, h.CPU.OneCore, h.CPU.Steal = 0.02, h.CPU.OneCore*3/4, new(0.04)
			},
			[]string{alike}, []string{"as long", "Worse on"},
		},
		"equal names": {func(h *result.Host) { h.Disks[0].Flush.P50Seconds *= 3 }, []string{"Flushes take 3x as long on b.json", "If they are one machine"}, nil},
		"a cached disk": {
			func(h *result.Host) { h.Disks[0].Flush.P50Seconds, h.Disks[0].Cached = 1e-5, "a RAM disk" }, nil, []string{flushes},
		},
		"another queue depth": {
			func(h *result.Host) {
				*h.Disks[0].RandomRead = result.Transfer{BlockBytes: 8192, QueueDepth: 64, BytesPerSecond: 1 << 30}
			},
			nil, []string{"Random reads take"},
		},
		"disks are paired by folder": {
			func(h *result.Host) {
				h.Disks = append([]result.Disk{{Path: "L:", Flush: &result.Latency{P50Seconds: 1}}}, h.Disks...)
			},
			nil, []string{flushes},
		},
		"an absent reading is not zero": {func(h *result.Host) { h.CPU.OneCore, h.Memory = 0, nil }, []string{alike}, nil},
		"a translated power plan":       {func(h *result.Host) { h.Power.Plan = "Ausbalanciert" }, []string{alike}, nil},
		"another power plan": {
			func(h *result.Host) { h.Power = &result.Power{Plan: "Power saver"} },
			[]string{"Power plan: Balanced on a.json, Power saver on b.json"}, []string{alike},
		},
		"nothing in common": {func(h *result.Host) { *h = result.Host{} }, []string{"no speeds in common"}, []string{alike}},
	} {
		a, b := load(t, "profile"), load(t, "profile")
		test.edit(b.Host)
		checkWording(t, name, test.says, test.never, func(f reports.Format) string { return compare(t, a, b, f) })
	}
}

func TestComparisonAsJSON(t *testing.T) {
	document := compareAs(t, load(t, "profile"), load(t, "profile"), [2]string{}, reports.JSON)
	var got struct {
		A, B     string
		Readings []struct{ A struct{ Value float64 } }
	}
	if err := json.Unmarshal([]byte(document), &got); err != nil {
		t.Fatal(err)
	}
	if got.A != "A" || got.B != "B" || got.Readings[0].A.Value != 96<<20 {
		t.Errorf("got %+v", got)
	}
	if _, err := result.Read(strings.NewReader(document)); err == nil {
		t.Error("a comparison passes for a result")
	}
}
