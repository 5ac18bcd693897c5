package knob

import (
	"fmt"
	"slices"

	"github.com/ssistune/ssistune/internal/model"
)

// Unoverride makes settings count in a package that would set the same properties at run time, and
// returns a note for each such case. It changes pkg, which must be a copy that Apply returned.
func Unoverride(pkg *model.Package, settings []Setting) (notes []string) {
	all := objects(pkg)
	for _, s := range settings {
		// Apply has refused a setting whose object is not there.
		scope, _ := s.scope(all)
		for _, o := range s.holders(scope) {
			name, saved, property := o.Task.Name, &o.Task.Saved, model.PropertyName(s.Name)
			if s.Knob == lookupCache {
				name, saved, property = o.Component.Name, &o.Component.Saved, model.CacheType
			}
			if i := slices.IndexFunc(saved.Overrides, func(o model.Override) bool { return o.Property.Is(property) }); i >= 0 {
				notes = append(notes, fmt.Sprintf("%s: %s sets %s at run time. The figures hold only if it gives %s.", name, saved.Overrides[i].By, property, s.Choices[0]))
				saved.Overrides = slices.Delete(slices.Clone(saved.Overrides), i, i+1)
			}
		}
	}
	return notes
}
