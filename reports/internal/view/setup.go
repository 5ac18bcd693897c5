package view

import (
	"fmt"
	"maps"
	"slices"

	"github.com/ssistune/ssistune/advisor/result"
	"github.com/ssistune/ssistune/internal/units"
)

func (j job) about() string {
	if j.isRun() {
		return j.Data
	}
	return join(", ", j.Data, phrase("measured in %s", seconds(j.Seconds)))
}

// setup lists what someone needs to know to repeat the measurements.
func (j job) setup() []Fact {
	facts := []Fact{{"Data", j.Data}}
	if b := j.Baseline; b != nil {
		var noise string
		if b.Noise > 0 {
			noise = fmt.Sprintf("neighbouring runs differ by about %.1f%%", 100*b.Noise)
		}
		facts = append(facts,
			Fact{"Baseline", join("; ", phrase("%s (median)", seconds(b.Seconds)), noise)},
			Fact{"Not compared", phrase("%s (different in two baseline runs)", join(", ", b.VolatileColumns...))},
		)
	}
	if j.Host != nil {
		facts = append(facts, host(j.Host)...)
	}
	if !j.Started.IsZero() {
		facts = append(facts, Fact{"Started", j.Started.UTC().Format("2 January 2006, 15:04 UTC")})
	}
	facts = append(facts, Fact{"ssistune version", j.Version})
	return only(facts, func(f Fact) bool { return f.Text != "" })
}

func host(h *result.Host) []Fact {
	var cores, memory string
	if h.CPU.LogicalCores > 0 {
		cores = plural(h.CPU.LogicalCores, "logical core")
	}
	if h.Memory != nil {
		memory = units.Bytes(h.Memory.TotalBytes)
	}
	facts := []Fact{{"Processor", join(", ", h.CPU.Model, cores)}, {"Memory", memory}, {"System", join(", ", h.OS, h.Arch)}}
	for _, reading := range slices.Sorted(maps.Keys(h.Unknown)) {
		facts = append(facts, Fact{"Unknown", join(": ", reading, h.Unknown[reading])})
	}
	return facts
}
