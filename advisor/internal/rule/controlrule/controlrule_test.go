package controlrule

import (
	"fmt"
	"strings"
	"testing"

	"github.com/ssistune/ssistune/advisor/internal/rule"
	"github.com/ssistune/ssistune/advisor/internal/rule/ruletest"
	"github.com/ssistune/ssistune/internal/dtsx"
	"github.com/ssistune/ssistune/internal/model"
)

func TestRulesAreWellFormed(t *testing.T) {
	if err := rule.Validate(Rules); err != nil {
		t.Error(err)
	}
}

func TestRulesFireOnlyWhereFixturesSay(t *testing.T) { ruletest.Run(t, Rules...) }

// parse reads a package in the shorthand of fixtures.
func parse(t *testing.T, body string) *model.Package {
	t.Helper()
	data, err := ruletest.Expand([]byte("<Package>" + body + "</Package>"))
	if err != nil {
		t.Fatal(err)
	}
	pkg, err := dtsx.Parse("test.dtsx", data)
	if err != nil {
		t.Fatal(err)
	}
	return pkg
}

func executeSQL(name, sql string) string {
	return fmt.Sprintf(`<DTS:Executable DTS:ObjectName=%q><DTS:ObjectData><SqlTaskData Connection="{Db}" SqlStatementSource=%q/></DTS:ObjectData></DTS:Executable>`, name, sql)
}

const source = `<OLEDBSource connection="Other" OpenRowset="Source" columns="id i4"/>`

func TestFastLoadFixTakesNoTableLock(t *testing.T) {
	const keeps = "AccessMode=3 FastLoadOptions=CHECK_CONSTRAINTS,FIRE_TRIGGERS FastLoadKeepNulls=true"
	for between, want := range map[string]string{
		"": keeps,
		`<Lookup SqlCommand="SELECT id FROM T" keys="id"/>`:   keeps + " FastLoadMaxInsertCommitSize=10000",
		`<OLEDBCommand SqlCommand="EXEC Touch ?" uses="id"/>`: keeps + " FastLoadMaxInsertCommitSize=10000",
	} {
		pkg := parse(t, `<Flow name="Load">`+source+between+`<OLEDBDestination OpenRowset="T" AccessMode="0" FastLoadOptions="TABLOCK"/></Flow>`)
		findings, _ := rule.Check([]*rule.Rule{rowByRowInsert}, pkg)
		if len(findings) != 1 || findings[0].Fix == nil {
			t.Fatalf("with %q: got %v", between, findings)
		}
		var edits []string
		for _, e := range findings[0].Fix.Edits {
			edits = append(edits, fmt.Sprintf("%s=%s", e.Property, e.Value))
		}
		if got := strings.Join(edits, " "); got != want {
			t.Errorf("with %q:\n got %s\nwant %s", between, got, want)
		}
	}
}

func TestSiblingsCanClearAStagingTable(t *testing.T) {
	pkg := parse(t, `<Flow name="Load">`+source+`<OLEDBDestination OpenRowset="stg.Orders"/></Flow>`)
	for sql, want := range map[string]int{"TRUNCATE TABLE stg.Orders": 0, "EXEC Prepare": 0, "TRUNCATE TABLE dbo.Orders": 1} {
		sibling := parse(t, "<DTS:Executables>"+executeSQL("Prepare", sql)+"</DTS:Executables>")
		if findings, _ := rule.NewFamily(pkg, sibling).Check([]*rule.Rule{stagingNeverCleared}, pkg); len(findings) != want {
			t.Errorf("beside %q: got %d findings, want %d", sql, len(findings), want)
		}
	}
}

func TestAThousandTasksAreChecked(t *testing.T) {
	const tasks = 1000
	for name, table := range map[string]func(int) int{"one table": func(int) int { return 0 }, "a table each": func(i int) int { return i }} {
		var flows, constraints strings.Builder
		for i := range tasks {
			fmt.Fprintf(&flows, `<Flow name="%d">%s<OLEDBDestination OpenRowset="stg.T%d"/></Flow>`, i, source, table(i))
			if i > 0 {
				fmt.Fprintf(&constraints, `<DTS:PrecedenceConstraint DTS:From="Package\%d" DTS:To="Package\%d"/>`, i-1, i)
			}
		}
		pkg := parse(t, flows.String()+"<DTS:PrecedenceConstraints>"+constraints.String()+"</DTS:PrecedenceConstraints>")
		findings, _ := rule.Check(Rules, pkg)
		if got, want := hasRule(findings, serialTasks), table(1) == 1; got != want {
			t.Errorf("%s: serial-tasks fires: %v", name, got)
		}
	}
}
