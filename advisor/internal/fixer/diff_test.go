package fixer

import (
	"strings"
	"testing"

	"pgregory.net/rapid"
)

func TestDiffShowsNoSecret(t *testing.T) {
	const edited = `<property name="AccessMode">0</property>`
	for _, neighbour := range []string{
		`<c DTS:ConnectionString="Data Source=db;Password=hunter2;Packet Size=4096;"/>`,
		`<c DTS:ConnectionString="Password='x;Data Source=hunter2'"/>`,
		`<c DTS:ConnectionString="Data Source=ftp://me:hunter2@host"/>`,
		`<DTS:Property DTS:Name="ConnectionString">Server=db;Pwd=hunter2</DTS:Property>`,
		`<DTS:VariableValue DTS:DataType="8">hunter2</DTS:VariableValue>`,
		"<property name=\"SqlCommand\">SELECT 1\n-- hunter2</property>",
		`<component description='a > hunter2' name="AccessMode"/>hunter2`,
		`<property name="Key" description='name="AccessMode"'>hunter2</property>`,
		`<!-- <a name="hunter2"/> -->`,
		`<![CDATA[<a name="hunter2"/>]]>`,
	} {
		for _, between := range []string{"", "\n", "\n\n\n"} {
			before := neighbour + between + edited + "\n"
			diff, err := unified("P.dtsx", before, strings.Replace(before, ">0<", ">3<", 1))
			if err != nil || strings.Contains(diff, "hunter2") || !strings.Contains(diff, `"AccessMode">3<`) {
				t.Errorf("got %v and\n%s", err, diff)
			}
		}
	}
}

func TestDiffShowsThePacketSizeBesideAPassword(t *testing.T) {
	before := `<c DTS:ConnectionString="Password=hunter2;"/>` + "\r\n"
	diff, err := unified("P.dtsx", before, strings.Replace(before, `;"`, `;Packet Size=16383;"`, 1))
	want := "--- P.dtsx\n+++ P.dtsx\n@@ -1 +1 @@\n-<c DTS:ConnectionString=\"<withheld>\"/>\r\n+<c DTS:ConnectionString=\"<withheld>;Packet Size=16383\"/>\r\n"
	if err != nil || diff != want {
		t.Errorf("got %q and %v, want %q", diff, err, want)
	}
}

func TestScreenKeepsEveryLineInPlace(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		pieces := []string{"<a ", `x="`, `name='`, `"`, "'", ">", "/>", "\n", "\r\n", "<!--", "-->", "text ", `ConnectionString="`, ";Packet Size", "=1"}
		text := strings.Join(rapid.SliceOf(rapid.SampledFrom(pieces)).Draw(t, "pieces"), "")
		if got := screen(text); strings.Count(got, "\n") != strings.Count(text, "\n") {
			t.Errorf("%q became %q", text, got)
		}
	})
}
