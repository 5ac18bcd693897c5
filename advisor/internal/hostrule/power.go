package hostrule

import (
	"fmt"
	"slices"

	"github.com/ssistune/ssistune/advisor/result"
)

// Windows names its schemes in the user's language. A GUID that is none of these is unknown, not slow.
const (
	balancedScheme   = "381b4222-f694-41f0-9685-ff5bb260df2e"
	powerSaverScheme = "a1841308-3541-4fab-bc81-f71556f20b4a"
)

// selfScalingDrivers call their normal mode, which speeds up under load, "powersave".
var selfScalingDrivers = []string{"intel_pstate", "amd-pstate-epp"}

var throttlingPlan = Rule{
	ID: "throttling-power-plan", Severity: result.SeverityWarning, Title: "The power plan holds the processors back",
	Why:    "Every transformation runs slower than the hardware allows.",
	Advice: "On Windows, choose High performance with a maximum processor state of 100%. On Linux, choose the performance governor and lift the limit. Both use more power.",
	Threshold: "The plan is Power saver, or a governor that stays at the lowest speed; or it caps the speed below 100% on Windows, where even 99% can turn boost off, " +
		"or below 90% on Linux, whose drivers differ on what the top is.",
	check: onPower(func(host *result.Host, p *result.Power) string {
		lowestFreeCap := 90
		if host.OS == "windows" {
			lowestFreeCap = 100
		}
		switch {
		case p.MaxPercent != nil && *p.MaxPercent < lowestFreeCap && p.OnBattery:
			return fmt.Sprintf("On battery, the power plan caps the processors at %d%% of their speed.", *p.MaxPercent)
		case p.MaxPercent != nil && *p.MaxPercent < lowestFreeCap:
			return fmt.Sprintf("The power plan caps the processors at %d%% of their speed.", *p.MaxPercent)
		case p.Scheme == powerSaverScheme && !staysAtFullSpeed(p):
			return "The power plan is Power saver, which holds the processors back."
		case host.OS == "linux" && p.Plan == "powersave" && p.Driver != "" && !slices.Contains(selfScalingDrivers, p.Driver) && !staysAtFullSpeed(p):
			return "The powersave governor keeps the processors at their lowest speed."
		default:
			return ""
		}
	}),
}

var balancedPlan = Rule{
	ID: "balanced-power-plan", Severity: result.SeverityNote, Title: "The power plan is Balanced",
	Why:       "A load that often waits for its database may never bring them up to full speed.",
	Advice:    "On a server, try High performance, which uses more power, and compare two profiles. In a virtual machine it is the host's plan that counts.",
	Threshold: "The Windows plan is Balanced, and lets the processors slow down. That is the default, and costs little on recent processors.",
	check: onPower(func(_ *result.Host, p *result.Power) string {
		if p.Scheme != balancedScheme || staysAtFullSpeed(p) {
			return ""
		}
		return "The power plan is Balanced, which slows the processors when they are idle."
	}),
}

var slowRamp = Rule{
	ID: "slow-ramp", Severity: result.SeverityNote, Title: "The processors are slow to reach full speed",
	Why:       "Short tasks, and data flows that often wait, run at that lower speed.",
	Advice:    "On a server, check the power plan, and the power settings of the firmware and of any hypervisor, which override it.",
	Threshold: "Work straight after a rest takes 1.3 times as long as under load, which is beyond chance. Not judged on a busy or noisy host.",
	check: onPower(func(host *result.Host, p *result.Power) string {
		if p.Ramp < 1.3 || isBusy(host.CPU) || isNoisy(host.CPU) {
			return ""
		}
		return fmt.Sprintf("Straight after a rest, work takes %.1f times as long as under load.", p.Ramp)
	}),
}

func onPower(fact func(*result.Host, *result.Power) string) func(*result.Host) []sighting {
	return onHost(func(host *result.Host) string {
		if host.Power == nil {
			return ""
		}
		return fact(host, host.Power)
	})
}

func staysAtFullSpeed(p *result.Power) bool { return p.MinPercent != nil && *p.MinPercent == 100 }
