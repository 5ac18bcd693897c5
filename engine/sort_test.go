package engine_test

import (
	"strings"
	"testing"

	"github.com/ssistune/ssistune/internal/design"
	"github.com/ssistune/ssistune/internal/model"
)

func TestSort(t *testing.T) {
	rows := []string{"1,2,b", "2,,Z", "3,-10,é", "4,2,a", "5,,", "6,2,b"}
	for _, c := range []struct {
		name, keys string
		distinct   bool
		ids        string
	}{
		{name: "NULL comes first, and equal keys keep their order", keys: "n", ids: "2 5 3 1 4 6"},
		{name: "descending reverses the keys but not the ties", keys: "-n", ids: "1 4 6 3 2 5"},
		{name: "text sorts as in a dictionary", keys: "s", ids: "5 4 1 6 3 2"},
		{name: "a second key settles ties", keys: "n -s", ids: "2 5 3 1 6 4"},
		{name: "the first of each key stays", keys: "n", distinct: true, ids: "2 3 1"},
		{name: "a duplicate is equal in all keys", keys: "-s n", distinct: true, ids: "2 3 1 4 5"},
	} {
		t.Run(c.name, func(t *testing.T) {
			r := newRig(t)
			r.write(r.read("id:i4 n:i4 s:wstr(3)", rows...).Sort("Sort", model.Sort{EliminateDuplicates: c.distinct}, strings.Fields(c.keys)...), "out", "id")
			r.run()
			r.wantFile("out", strings.Fields(c.ids)...)
		})
	}
}

func TestSortingNothingGivesNothing(t *testing.T) {
	r := newRig(t)
	r.write(r.read("n:i4").Sort("Sort", model.Sort{}, "n"), "out")
	r.run()
	r.wantFile("out")
}

func TestOfTwoColumnsWithOneNameASortCarriesTheLater(t *testing.T) {
	r := newRig(t)
	shadowed := r.read("n:i4", "1", "2").Derive("Negate", design.Derived{Name: "n", Type: typeOf("i8"), Expression: "-n"})
	r.write(shadowed.Sort("Sort", model.Sort{}, "n"), "out")
	r.run()
	r.wantFile("out", "-2", "-1")
}
