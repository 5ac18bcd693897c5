package knob

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/ssistune/ssistune/advisor/result"
	"github.com/ssistune/ssistune/internal/extract"
	"github.com/ssistune/ssistune/internal/model"
)

// adviseSources adds to a recommendation's steps what depends on all its changes together: whether the
// sources read in streams, and after the last step that needs it, the SQL that was measured.
func adviseSources(r *result.Recommendation, pkg *model.Package) {
	changed, err := Apply(pkg, r.Changes)
	if err != nil {
		return
	}
	var sentences []string
	inStreams := false
	for _, o := range objects(changed) {
		if !o.isSource() {
			continue
		}
		command := extract.CommandOf(changed, o.Component.RefID)
		if inStreams = inStreams || len(command.Queries) > 1; len(command.Lengths) > 0 {
			sentences = append(sentences, "The lengths of text: "+strings.Join(command.Lengths, ", ")+".")
		}
		if len(command.Queries) > 0 {
			sentences = append(sentences, fmt.Sprintf("The SQL of %q, with all these changes: %s;", o.Component.Name, strings.Join(command.Queries, "; ")))
		}
	}
	var last *result.Step
	for i, step := range r.Steps {
		key, err := parseKey(step.Setting[:strings.LastIndexByte(step.Setting, '=')])
		if err != nil {
			continue
		}
		if key.Knob == streams {
			adviseReadStreams(&r.Steps[i], inStreams, slices.ContainsFunc(key.able(key.holders(objects(pkg))), func(o Object) bool { return !o.isSource() }))
		}
		if _, rewritten := rewrites[key.Name]; key.Knob == selectColumns || rewritten && (key.Knob != streams || inStreams) {
			last = &r.Steps[i]
		}
	}
	if last != nil {
		last.Action = strings.Join(append([]string{last.Action}, sentences...), " ")
	}
}

// adviseReadStreams takes a step that speaks of loading.
func adviseReadStreams(step *result.Step, reads, loads bool) {
	if !loads {
		step.Action, step.Price = "", ""
	}
	if !reads {
		step.Action = cmp.Or(step.Action, "Read through one source.")
		return
	}
	step.Action = strings.TrimSpace(step.Action + " Give each range of the key a source of its own, and join them with a Union All.")
	step.Price = strings.TrimSpace(step.Price + " The ranges are read at different moments, so they are no snapshot of a table that is changing, " +
		"and their rows mingle. Their borders suit today's keys. Without an index on the key, each source scans the whole table.")
}
