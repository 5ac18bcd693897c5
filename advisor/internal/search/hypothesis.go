package search

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/ssistune/ssistune/advisor/result"
)

// limitShare is the least share credited to the stage that is the limit, whose time overlap may hide.
const limitShare = 0.5

// promise ranks an option by the share of the time that it would save if it worked. The diagnosis may be nil.
func promise(o *option, d *diagnosis) float64 {
	share := 1.0
	if d != nil {
		share = max(d.share(o.factor.Stages), realShare)
		if slices.Contains(o.factor.Stages, d.Stage) {
			share = max(share, limitShare)
		}
	}
	return share * (1 - 1/cmp.Or(o.Stake, 1))
}

// claim is the option's own reason, as a sentence.
func (o *option) claim() string {
	return cmp.Or(o.Claim, o.Changes.String()+" may be faster") + "."
}

// hypothesis says why an option is worth trying on top of base: what was measured, then its claim.
func hypothesis(o *option, base setting, d *diagnosis) string {
	var evidence []string
	if len(base) > 0 {
		evidence = append(evidence, "with "+base.String()+" in force")
	}
	if d != nil {
		evidence = append(evidence, d.evidenceFor(o.factor.Stages))
	}
	if len(evidence) == 0 {
		return o.claim()
	}
	sentence := strings.Join(evidence, ", ")
	return strings.ToUpper(sentence[:1]) + sentence[1:] + ". " + o.claim()
}

// evidenceFor says how much of the time lies in a factor's stages.
func (d *diagnosis) evidenceFor(of []result.Stage) string {
	verb := "accounts"
	switch len(of) {
	case 1:
	case 2:
		verb = "account"
	default:
		of = []result.Stage{d.Stage}
	}
	names := make([]string, len(of))
	for i, stage := range of {
		names[i] = stageNames[stage]
	}
	return fmt.Sprintf("%s %s for %.0f%% of the time", strings.Join(names, " and "), verb, math.Round(100*d.share(of)))
}
