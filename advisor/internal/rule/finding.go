package rule

import (
	"cmp"
	"slices"

	"github.com/ssistune/ssistune/advisor/result"
	"github.com/ssistune/ssistune/internal/model"
)

// Finding is one case of a rule. A check must set Object, Line and Message; Report fills in the rest.
type Finding struct {
	Rule    *Rule
	Package *model.Package
	// Location is the file that Line is in: the package's, unless the object is a project's connection.
	Location model.Location
	Object   model.RefID
	Line     int
	// Severity can be lower than the rule's, never higher.
	Severity result.Severity
	// Message says what is so in this case. Advice says what to do here, and defaults to the rule's Cure.
	Message, Advice string
	// SQL is a statement to paste, which Advice introduces.
	SQL string
	// Test defaults to the rule's. Its keys name knobs only: the object is Object.
	Test result.Changes
	Fix  *Fix
	// Covers lists further objects that have the same cause. The rule supersedes others on them too.
	Covers []model.RefID
}

// Rank sorts findings, of one package or of many, so that the one with most at stake comes first.
func Rank(findings []Finding) {
	slices.SortStableFunc(findings, func(a, b Finding) int {
		return cmp.Or(
			b.Severity.Compare(a.Severity),
			cmp.Compare(b.Rule.Stake, a.Rule.Stake),
			cmp.Compare(a.Location.Path, b.Location.Path),
			cmp.Compare(a.Location.Entry, b.Location.Entry),
			cmp.Compare(a.Line, b.Line),
			cmp.Compare(a.Rule.ID, b.Rule.ID),
		)
	})
}

// dropSuperseded leaves one finding for each cause. A superseded finding still supersedes others.
func dropSuperseded(findings []Finding) []Finding {
	type place struct {
		rule   ID
		object model.RefID
	}
	silenced := map[place]bool{}
	for _, f := range findings {
		for _, id := range f.Rule.Supersedes {
			silenced[place{id, f.Object}] = true
			for _, object := range f.Covers {
				silenced[place{id, object}] = true
			}
		}
	}
	return slices.DeleteFunc(findings, func(f Finding) bool { return silenced[place{f.Rule.ID, f.Object}] })
}
