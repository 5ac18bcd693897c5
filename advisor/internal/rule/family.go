package rule

import (
	"sync"

	"github.com/ssistune/ssistune/internal/model"
)

// Family is the packages of one project or folder. Its packages can be checked concurrently.
type Family struct {
	packages []*model.Package
	// surveys maps each Survey to the function that gives its result.
	surveys sync.Map
}

// NewFamily returns the family of some packages.
func NewFamily(packages ...*model.Package) *Family { return &Family{packages: packages} }

// Survey is groundwork on all the packages of a family, done once however many of them ask.
type Survey[T any] struct{ Take func([]*model.Package) T }

// Of returns the survey of the family of a pass's package.
func (s *Survey[T]) Of(pass *Pass) T {
	f := pass.family
	taken, _ := f.surveys.LoadOrStore(s, sync.OnceValue(func() T { return s.Take(f.packages) }))
	return taken.(func() T)()
}
