package extract

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/ssistune/ssistune/internal/model"
)

// Command is what a user gives a source in the designer, to have the changes that it asks for.
type Command struct {
	// Queries has one for each stream, and none if the source may as well read its table.
	Queries []string
	// Lengths names each text column that was shortened, with its length.
	Lengths []string
}

// CommandOf returns the command of a source. It names the real table where a scratch one stands in.
func CommandOf(pkg *model.Package, source model.RefID) (c Command) {
	r, err := rewriterOfCopy(pkg, source)
	if err != nil {
		return c
	}
	r.table = cmp.Or(r.source.StandsFor, r.table)
	r.makeBefore(changes)
	c.Queries = r.queries()
	if slices.Equal(c.Queries, []string{"SELECT * FROM " + r.QuoteTable(r.table)}) {
		c.Queries = nil
	}
	for _, column := range r.output().Columns {
		if r.values[column.Lineage].shortened {
			c.Lengths = append(c.Lengths, fmt.Sprintf("%s %d", column.Name, column.Type.Length))
		}
	}
	return c
}

// Obstacle says why a source cannot have a change on top of those that it asks for, or returns "".
func Obstacle(pkg *model.Package, source model.RefID, change Change) string {
	return obstacle(pkg, source, change, change)
}

// ObstacleAlone is Obstacle for a source that asks for nothing else.
func ObstacleAlone(pkg *model.Package, source model.RefID, change Change) string {
	return obstacle(pkg, source, 0, change)
}

func obstacle(pkg *model.Package, source model.RefID, othersBefore, change Change) string {
	r, err := rewriterOfCopy(pkg, source)
	if err == nil {
		r.makeBefore(othersBefore)
		err = steps[change].make(r)
	}
	if err != nil {
		return err.Error()
	}
	return ""
}

func rewriterOfCopy(pkg *model.Package, source model.RefID) (*rewriter, error) {
	pkg = pkg.Clone()
	for task := range pkg.DataFlows() {
		if slices.ContainsFunc(task.DataFlow.Components, func(c model.Component) bool { return c.RefID == source }) {
			return newRewriter(pkg, task.DataFlow, source)
		}
	}
	return nil, fmt.Errorf("the package has no source %s", source)
}
