package reports_test

import (
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/ssistune/ssistune/advisor/result"
	"github.com/ssistune/ssistune/reports"
)

const (
	allIsWell = "No fault was found in this machine"
	noFault   = "No fault was found"
)

var hostWordings = []wording{
	{
		name: "a sound machine clears only itself", fixture: "laptop", edit: func(*result.Result) {},
		says: []string{allIsWell, "lowest ceiling is 640 MB/s, or 5,330,000 LINEITEM rows/s", "database server and the way to it may still be"},
	},
	{
		name: "the lowest ceiling is found wherever it stands", fixture: "profile",
		edit: func(r *result.Result) { slices.Reverse(r.Host.Ceilings) },
		says: []string{"2 findings to act on", "lowest ceiling is 96 MB/s", "Choose High performance", "Windows does not report it"}, never: []string{noFault},
	},
	{
		name: "the verdict names the troubles in words", fixture: "profile",
		edit: func(r *result.Result) {
			r.Rules = []result.Rule{{ID: "slow-flush", Title: "A disk is slow to flush", Why: "Commits wait.", Evidence: result.HostEvidence}}
		},
		says: []string{"A disk is slow to flush (C:", "Temp). The lowest ceiling"}, never: []string{"Commits wait."},
	},
	{
		name: "notes are no faults, and unknown readings no clearance", fixture: "profile",
		edit: func(r *result.Result) { r.Findings = r.Findings[2:] },
		says: []string{"No fault was found in what could be measured", "SSIS spools to the system drive"}, never: []string{allIsWell},
	},
	{
		name: "an interrupted profile", fixture: "laptop", edit: func(r *result.Result) { r.Status = result.Interrupted },
		says: []string{"The profile did not finish: it was interrupted", "may hide a fault"}, never: []string{noFault},
	},
	{
		name: "a profile with a failed part", fixture: "laptop",
		edit: func(r *result.Result) {
			r.Host.Disks = append(r.Host.Disks, result.Disk{Path: "/data"})
			r.Errors = []result.Error{{Path: "/data", Message: "permission denied"}}
		},
		says: []string{"The profile is incomplete", "/data: permission denied", "Its speed was not measured"}, never: []string{noFault},
	},
	{
		name: "a profile without readings", fixture: "laptop", edit: func(r *result.Result) { r.Host = nil },
		says: []string{"Too little was measured"}, never: []string{noFault, "0 MB/s"},
	},
	{
		name: "a cached disk", fixture: "laptop",
		edit: func(r *result.Result) {
			r.Host.Disks[0].Cached, r.Host.Ceilings = "it is a RAM disk", r.Host.Ceilings[1:]
		},
		says: []string{"flatters these figures: it is a RAM disk.", "Temp is not known."}, never: []string{allIsWell},
	},
	{
		name: "a fast disk's latency is not zero", fixture: "laptop", edit: func(r *result.Result) { r.Host.Disks[0].Flush.P50Seconds = 0.000017 },
		says: []string{"0.017 ms"}, never: []string{" 0.0 ms"},
	},
	{
		name: "a tune tells of its host", fixture: "tune", edit: func(*result.Result) {},
		says: []string{"The disk was busy for 96% of the run.", "No resource was saturated.", "The Balanced power plan", "during 2 of 10 runs"},
	},
	{
		name: "a disturbed cell is marked", fixture: "sweep", edit: func(r *result.Result) { r.Experiments[1].Samples[0].Disturbed = true },
		says: []string{"(1 disturbed)"},
	},
}

func TestTuneGivesEachWarningOneWholeSentence(t *testing.T) {
	r := load(t, "tune")
	r.Findings[0].Object = "/St. Gallen"
	first := "A flush in /St. Gallen is " + strings.Repeat("very ", 30) + "slow."
	r.Findings[0].Message = first + " Commits wait."
	report := spaces.ReplaceAllString(render(t, r, reports.Text), " ")
	if !strings.Contains(report, first) || strings.Contains(report, "Commits wait") || strings.Contains(report, "SSIS spools") {
		t.Error(report)
	}
}

func TestTuneDoesNotRepeatItsSaturation(t *testing.T) {
	r := load(t, "tune")
	r.Bottlenecks[1].Saturation = r.Bottlenecks[0].Saturation
	if got := render(t, r, reports.Text); !strings.Contains(got, "(Read LINEITEM). Disk is still saturated.") {
		t.Errorf("got:\n%s", got)
	}
}

func TestAbsentReadingsAreGaps(t *testing.T) {
	r := &result.Result{Command: "tune", Timeline: []result.Moment{
		{Seconds: 1, Usage: result.Usage{DiskBusy: new(0.5)}}, {Seconds: 2}, {Seconds: 3, Usage: result.Usage{DiskBusy: new(0.0)}},
		{Seconds: 5, Usage: result.Usage{DiskBusy: new(1.0)}},
	}}
	page := render(t, r, reports.HTML)
	edges := regexp.MustCompile(`class="edge" d="[^"]*"`).FindAllString(page, -1)
	if want := []string{`class="edge" d="M0.0 50.0H200.0M400.0 100.0H600.0V0.0H1000.0"`}; !slices.Equal(edges, want) {
		t.Errorf("got %q, want %q", edges, want)
	}
	if got := strings.Count(page, "Not measured."); got != 5 {
		t.Errorf("%d lanes say that they were not measured, want 5", got)
	}
	if got, want := render(t, r, reports.Markdown), "| Disk busy | 63% | 0% | 100% |"; !strings.Contains(got, want) {
		t.Errorf("no %q in:\n%s", want, got)
	}
}

func TestTimelineMarksEachDisturbedRun(t *testing.T) {
	page := render(t, load(t, "tune"), reports.HTML)
	for _, want := range []string{"Run 3, baseline (2.37 s, disturbed)", "Run 8, confirming, pair 1 of 8 (2.30 s, disturbed)", "Run 2, baseline (2.31 s)"} {
		if !strings.Contains(page, want) {
			t.Errorf("the page lacks %q", want)
		}
	}
}
