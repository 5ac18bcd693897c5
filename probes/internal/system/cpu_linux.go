package system

import (
	"errors"
	"math"
	"slices"
	"strings"

	"github.com/ssistune/ssistune/advisor/result"
)

func (k kernel) describeCPU(cpu *result.CPU) {
	for line := range strings.Lines(k.text("proc/cpuinfo")) {
		switch label, value, _ := strings.Cut(line, ":"); strings.TrimSpace(label) {
		case "model name":
			cpu.Model = strings.TrimSpace(value)
		case "flags":
			cpu.Virtual = new(slices.Contains(strings.Fields(value), "hypervisor"))
		}
	}
	sockets, cores := map[string]bool{}, map[string]bool{}
	for _, dir := range k.matches("sys/devices/system/cpu/cpu[0-9]*/topology") {
		sockets[k.text(dir+"/physical_package_id")], cores[k.text(dir+"/thread_siblings_list")] = true, true
	}
	cpu.Sockets, cpu.PhysicalCores, cpu.NUMANodes = len(sockets), len(cores), len(k.matches("sys/devices/system/node/node[0-9]*"))
}

// describePower takes the first processor for all.
func (k kernel) describePower(power *result.Power) error {
	const dir = "sys/devices/system/cpu/cpu0/cpufreq/"
	if power.Plan, power.Driver = k.text(dir+"scaling_governor"), k.text(dir+"scaling_driver"); power.Plan == "" {
		return errors.New("the system has no governor: the firmware or a hypervisor sets the processors' speed")
	}
	// Where a driver lists its steps, no limit can be set above the highest, though boost goes beyond it.
	var top int64
	for step := range strings.FieldsSeq(k.text(dir + "scaling_available_frequencies")) {
		top = max(top, parseNumber(step))
	}
	if top == 0 {
		top = k.number(dir + "cpuinfo_max_freq")
	}
	percent := func(file string) *int {
		if limit := k.number(dir + file); limit > 0 && top > 0 {
			return new(min(int(math.Round(100*float64(limit)/float64(top))), 100))
		}
		return nil
	}
	power.MinPercent, power.MaxPercent = percent("scaling_min_freq"), percent("scaling_max_freq")
	return nil
}
