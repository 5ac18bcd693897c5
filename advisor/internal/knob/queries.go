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
	all := objects(extract.Rewrite(changed))
	var queries []string
	inStreams := false
	for _, o := range all {
		if source, ok := o.spec().(model.DatabaseSource); ok && source.Table != "" && source.SQL != "" {
			inStreams = inStreams || len(source.Parts) > 0
			queries = append(queries, fmt.Sprintf("The SQL of %q, with all these changes: %s", o.Component.Name, cmp.Or(strings.Join(source.Parts, "; "), source.SQL)))
		}
	}
	var last *result.Step
	for i, step := range r.Steps {
		key, err := parseKey(step.Setting[:strings.LastIndexByte(step.Setting, '=')])
		if err != nil {
			continue
		}
		if key.Knob == streams {
			if !slices.ContainsFunc(key.able(key.holders(objects(pkg))), func(o Object) bool { return !o.isSource() }) {
				r.Steps[i].Action, r.Steps[i].Price = "", ""
			}
			adviseReadStreams(&r.Steps[i], inStreams)
		}
		if _, rewritten := rewrites[key.Name]; rewritten && (key.Knob != streams || inStreams) {
			last = &r.Steps[i]
		}
	}
	if last != nil && len(queries) > 0 {
		last.Action += " " + strings.Join(queries, ". ")
	}
}

func adviseReadStreams(step *result.Step, inStreams bool) {
	if !inStreams {
		step.Action = cmp.Or(step.Action, "Read through one source.")
		return
	}
	step.Action = strings.TrimSpace(step.Action + " Give each range of the key a source of its own, and join them with a Union All.")
	step.Price = strings.TrimSpace(step.Price + " The ranges are read at different moments, so they are no snapshot of a table that is changing, " +
		"and their rows mingle. Their borders suit today's keys. Without an index on the key, each source scans the whole table.")
}
