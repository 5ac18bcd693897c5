package engine_test

import (
	"testing"

	"github.com/ssistune/ssistune/internal/design"
	"github.com/ssistune/ssistune/internal/model"
)

// dispose gives every failure on a stream's output one disposition.
func dispose(s design.Stream, onError, onTruncation model.Disposition) {
	out := s.Output()
	out.Dispositions = model.Dispositions{OnError: onError, OnTruncation: onTruncation}
	for i := range out.Columns {
		out.Columns[i].Dispositions = out.Dispositions
	}
}

func TestEachComponentFailsIgnoresOrRedirects(t *testing.T) {
	const list = "n:i4 s:wstr(9)"
	rows := []string{"1,7", "0,x", "2,300", ",8"}
	for name, c := range map[string]struct {
		draw                        func(*rig, design.Stream) design.Stream
		failure                     string
		ignored, passed, redirected []string
	}{
		"Derived Column": {
			draw: func(_ *rig, s design.Stream) design.Stream {
				return s.Derive("It", derived("q", "i4", "6 / n"), derived("short", "wstr(2)", "s"))
			},
			failure:    `It: input row 2: column "q": 6 / 0 divides by zero`,
			ignored:    []string{"1,7,6,7", "0,x,,x", "2,300,3,30", ",8,,8"},
			passed:     []string{"1,7,6,7", ",8,,8"},
			redirected: []string{"0,x,-1073442713,3", "2,300,-1071607766,4"},
		},
		"Derived Column that replaces": {
			draw: func(_ *rig, s design.Stream) design.Stream {
				return s.Derive("It", design.Derived{Name: "s", Expression: `s + "!"`}, design.Derived{Name: "n", Expression: "6 / n"})
			},
			failure:    `It: input row 2: column "n": 6 / 0 divides by zero`,
			ignored:    []string{"6,7!", ",x!", "3,300!", ",8!"},
			passed:     []string{"6,7!", "3,300!", ",8!"},
			redirected: []string{"0,x,-1073442713,4"}, // as it came in
		},
		"Data Conversion": {
			draw: func(_ *rig, s design.Stream) design.Stream {
				return s.Convert("It", design.Computed{Name: "byte", Type: typeOf("ui1"), From: "s"})
			},
			failure:    `It: input row 2: column "byte": "x" is not a valid value (DT_UI1)`,
			ignored:    []string{"1,7,7", "0,x,", "2,300,", ",8,8"},
			passed:     []string{"1,7,7", ",8,8"},
			redirected: []string{"0,x,-1071607681,3", "2,300,-1071607678,3"},
		},
		"Data Conversion that truncates": {
			draw: func(_ *rig, s design.Stream) design.Stream {
				return s.Convert("It", design.Computed{Name: "short", Type: typeOf("str(1,1252)"), From: "s"})
			},
			failure:    `It: input row 3: column "short": "300" would be truncated (DT_STR(1,1252))`,
			ignored:    []string{"1,7,7", "0,x,x", "2,300,3", ",8,8"},
			passed:     []string{"1,7,7", "0,x,x", ",8,8"},
			redirected: []string{"2,300,-1071607680,3"},
		},
		"Conditional Split": {
			draw: func(_ *rig, s design.Stream) design.Stream {
				return s.Split("It", design.Case{Name: "Large", Condition: "6 / n > 3"})[0]
			},
			failure:    `It: input row 2: the condition of "Large": 6 / 0 divides by zero`,
			ignored:    []string{"1,7"},
			passed:     []string{"1,7"},
			redirected: []string{"0,x,-1071607765,0", ",8,-1071607765,0"},
		},
		"Lookup": {
			draw: func(r *rig, s design.Stream) design.Stream {
				r.file("names", "id:i4 name:wstr(5)", "1,one", "2,two")
				spec := model.Lookup{Query: model.Query{Connection: "names"}, Reference: columns("id:i4 name:wstr(5)")}
				return s.Lookup("It", spec, []design.Join{{Input: "n", Reference: "id"}}, "name")
			},
			failure:    `It: input row 2: key id: no reference row matches "0"`,
			ignored:    []string{"1,7,one", "0,x,", "2,300,two", ",8,"},
			passed:     []string{"1,7,one", "2,300,two"},
			redirected: []string{"0,x,-1071607778,0", ",8,-1071607778,0"},
		},
	} {
		t.Run(name, func(t *testing.T) {
			r := newRig(t)
			out := c.draw(r, r.read(list, rows...))
			r.write(out, "out")
			r.fails(c.failure)

			dispose(out, model.RedirectRow, model.RedirectRow)
			r.fails(c.failure) // there is no error output yet

			dispose(out, model.IgnoreFailure, model.IgnoreFailure)
			r.run()
			r.wantFile("out", c.ignored...)

			r.write(out.Errors(), "rejects")
			r.run()
			r.wantFile("out", c.passed...)
			r.wantFile("rejects", c.redirected...)
		})
	}
}

func TestErrorsAndTruncationsHaveADispositionEach(t *testing.T) {
	r := newRig(t)
	rows := r.read("n:i4 s:wstr(3)", "1,three", "x,two")
	r.write(rows.Errors(), "rejects", model.ErrorRowColumn)
	r.write(rows, "out")

	dispose(rows, model.RedirectRow, model.IgnoreFailure)
	r.run()
	r.wantFile("out", "1,thr")
	r.wantFile("rejects", `"x,two"`)

	dispose(rows, model.IgnoreFailure, model.RedirectRow)
	r.run()
	r.wantFile("out", ",two")
	r.wantFile("rejects", `"1,three"`)

	dispose(rows, model.RedirectRow, model.FailComponent)
	r.fails(`in, line 2, column 2 (s): "three" would be truncated (DT_WSTR(3))`)
}

func TestAFailedRowIsNumberedAmongThoseOfItsInput(t *testing.T) {
	r := newRig(t)
	evens := r.read("n:i4", numbers(30_000)...).Split("Split", design.Case{Name: "Even", Condition: "n % 2 == 0"})[0]
	r.write(evens.Derive("Divide", derived("q", "i4", "1 / (n - 24000)")), "out")
	r.fails("Divide: input row 12000: ")
}
