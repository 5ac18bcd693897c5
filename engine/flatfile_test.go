package engine_test

import (
	"fmt"
	"os"
	"testing"

	"github.com/ssistune/ssistune/internal/design"
	"github.com/ssistune/ssistune/internal/model"
)

func TestAFileOfManyTypesIsCopiedExactly(t *testing.T) {
	rows := []string{
		`-7,18446744073709551615,-12345678901234567890.50,0.25,True,2024-02-29,2024-02-29 23:59:59,"Zoë, ""Z"""`,
		`,,,,,,,`,
		"0,0,1.00,-3,False,0001-01-01,9999-12-31 00:00:00,\"two\nlines\"",
	}
	r := newRig(t)
	r.write(r.read("i:i2 u:ui8 n:numeric(30,2) f:r8 b:bool d:dbdate ts:dbtimestamp s:wstr(20)", rows...), "out").Header = true
	r.run()
	same(t, "the copy", r.text("out"), r.text("in"))
}

func TestFastParseTakesOnlyPlainSpellings(t *testing.T) {
	for fast, want := range map[bool][]string{
		false: {"12,2024-03-01", "1234,2024-03-01", "5,2024-03-01"},
		true:  {"12,2024-03-01", ",2024-03-01", "5,"},
	} {
		r := newRig(t)
		rows := r.read("n:i4 d:dbdate", " +12 ,2024-03-01", `"1,234",2024-03-01`, "5,1 Mar 2024")
		for i := range rows.Output().Columns {
			rows.Output().Columns[i].FastParse, rows.Output().Columns[i].OnError = fast, model.IgnoreFailure
		}
		r.write(rows, "out")
		r.run()
		r.wantFile("out", want...)
	}
}

func TestRetainNulls(t *testing.T) {
	for retain, want := range map[bool]string{false: "False,False,0", true: "True,True,"} {
		r := newRig(t)
		rows := r.read("n:i4 s:wstr(5)", ",")
		r.component("Read").Spec = model.FlatFileSource{Connection: "in", RetainNulls: retain}
		r.write(rows.Derive("Test", derived("a", "bool", "ISNULL(n)"), derived("b", "bool", "ISNULL(s)")), "out", "a", "b", "n")
		r.run()
		r.wantFile("out", want)
	}
}

func TestMaxRowsDoesNotCountBlankLines(t *testing.T) {
	r := newRig(t)
	rows := r.read("n:i4", "1", "", "", "2", "3", "not a number")
	r.component("Read").Spec = model.FlatFileSource{Connection: "in", MaxRows: 3}
	r.write(rows, "out")
	r.run()
	r.wantFile("out", "1", "2", "3")
}

func TestTheFirstBadValueNamesItsPlace(t *testing.T) {
	rows := make([]string, 50_000)
	for i := range rows {
		rows[i] = "ok,1"
	}
	rows[0], rows[29_999], rows[30_000] = "\"two\nlines\",1", "ok,12x", "ok,later"
	r := newRig(t)
	r.write(r.read("s:wstr(10) n:i4", rows...), "out")
	r.fails(`Flow: Read: in, line 30002, column 2 (n): "12x" is not a valid value (DT_I4)`)
}

func TestASourceRedirectsBadRowsAsText(t *testing.T) {
	r := newRig(t)
	rows := r.read("n:i1 s:wstr(3)", "1,one", "x,too long", "3,three", "400,big", "5,\xff", "6,six")
	r.write(rows.Errors(), "rejects")
	r.write(rows, "out")
	r.run()
	r.wantFile("out", "1,one", "6,six")
	r.wantFile("rejects", `"x,too long",-1071607676,1`, `"3,three",-1071607675,2`, `"400,big",-1071607676,1`, "\"5,\uFFFD\",-1071607676,2")
}

func TestRowsRedirectedToNowhereAreLostWithAWarning(t *testing.T) {
	r := newRig(t)
	rows := r.read("n:i4", "1", "x", "0", "y")
	rows.Errors()
	divided := rows.Derive("Divide", derived("q", "i4", "6 / n"))
	divided.Errors()
	r.write(divided, "out")
	same(t, "warnings", r.run().Warnings, []string{
		"Read: its error output leads nowhere, which lost 2 rows.",
		"Divide: its error output leads nowhere, which lost 1 row.",
	})
	r.wantFile("out", "1,6")
}

func TestAFailedFlowLeavesItsFilesAsTheyWere(t *testing.T) {
	r := newRig(t)
	rows := r.read("n:i4", append(numbers(30_000), "x")...)
	r.write(rows, "out")
	if err := os.WriteFile(r.path("out"), []byte("old\n"), 0o666); err != nil {
		t.Fatal(err)
	}
	if e := r.fails("line 30002"); e.Counters.RowsWritten != 30_000 {
		t.Errorf("%d rows were written before the failure, want 30000", e.Counters.RowsWritten)
	}
	r.wantFile("out", "old")
	r.wantFolder("in", "out")
}

func TestADestinationWritesItsCodePage(t *testing.T) {
	for codePage, want := range map[int]string{1252: "\xe9\n\x80\n", 1200: "\xe9\x00\n\x00\xac\x20\n\x00"} {
		t.Run(fmt.Sprint(codePage), func(t *testing.T) {
			r := newRig(t)
			r.write(r.read("s:wstr(5)", "é", "€"), "out").CodePage = codePage
			r.run()
			same(t, "the file", r.text("out"), want)
		})
	}
}

func TestACharacterThatTheCodePageLacksNamesItsRow(t *testing.T) {
	r := newRig(t)
	r.write(r.read("n:i4 s:wstr(5)", "1,é", "2,", "3,Łódź"), "out").CodePage = 1252
	r.fails(`Write out: input row 3: column "s": "Łódź" has a character that code page 1252 of out lacks`)
	r.wantFolder("in")
}

func TestAFileHasOneWriterAtATime(t *testing.T) {
	r := newRig(t)
	rows := r.read("n:i4", "1")
	r.write(rows, "out")
	r.nextFlow("Again")
	again := r.flow.Source("Read", model.FlatFileSource{Connection: "out"}, columns("n:i4"))
	r.write(again.Derive("Double", design.Derived{Name: "n", Expression: "2 * n"}), "out")
	r.run()
	r.wantFile("out", "2")

	r.write(again.Errors(), "rejects").Path = r.path("out")
	r.fails("another destination is writing out")
}
