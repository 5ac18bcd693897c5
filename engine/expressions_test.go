package engine_test

import (
	"testing"

	"github.com/ssistune/ssistune/internal/design"
	"github.com/ssistune/ssistune/internal/model"
)

func TestDerivedColumnsSeeOnlyTheirInput(t *testing.T) {
	r := newRig(t)
	r.pkg.Variables = []model.Variable{{Name: "User::Rate", Type: typeOf("numeric(3,2)"), Value: "1.25"}}
	swapped := r.read("a:i4 b:i4", "1,2", "3,").Derive("Swap",
		design.Derived{Name: "a", Expression: "b"},
		design.Derived{Name: "b", Expression: "a"},
		derived("price", "numeric(6,2)", "a * @[User::Rate]"))
	r.write(swapped.Derive("Label", derived("label", "wstr(9)", `ISNULL([Read].[a]) ? "none" : (DT_WSTR,4)[Swap].[price]`)), "out")
	r.run()
	r.wantFile("out", "2,1,1.25,1.25", ",3,3.75,none")
}

func TestTheFirstTrueConditionTakesARow(t *testing.T) {
	r := newRig(t)
	split := r.read("id:i4 n:i4", "1,9", "2,0", "3,3", "4,", "5,-1", "6,6").Split("Split",
		design.Case{Name: "Zero", Condition: "n == 0"},
		design.Case{Name: "Small", Condition: "n > 0 && 12 / n >= 2"},
		design.Case{Name: "Positive", Condition: "12 / n > 0"}) // never sees the zero
	for i, name := range []string{"zero", "small", "positive", "rest"} {
		r.write(split[i], name, "id")
	}
	r.fails(`Split: input row 4: the condition of "Zero": it is NULL, where true or false is needed`)

	for _, out := range split {
		dispose(out, model.IgnoreFailure, model.IgnoreFailure)
	}
	r.run()
	r.wantFile("zero", "2")
	r.wantFile("small", "3", "6")
	r.wantFile("positive", "1")
	r.wantFile("rest", "4", "5")
}

func TestDataConversion(t *testing.T) {
	r := newRig(t)
	converted := r.read("s:wstr(12) d:wstr(12) n:i8", `"1,234",2024-03-01,7`, ",,").Convert("Convert",
		design.Computed{Name: "number", Type: typeOf("i4"), From: "s"},
		design.Computed{Name: "moment", Type: typeOf("dbtimestamp"), From: "d"},
		design.Computed{Name: "exact", Type: typeOf("numeric(5,2)"), From: "n"})
	r.write(converted, "out", "number", "moment", "exact")
	r.run()
	r.wantFile("out", "1234,2024-03-01 00:00:00,7.00", ",,")

	converted.Output().Columns[0].FastParse = true
	r.fails(`Convert: input row 1: column "number": "1,234" is not a valid value (DT_I4)`)
}
