package controlrule

import (
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/ssistune/ssistune/advisor/internal/rule"
	"github.com/ssistune/ssistune/internal/dtsx"
	"github.com/ssistune/ssistune/internal/model"
	"github.com/ssistune/ssistune/internal/sharedtest"
)

func readCorpus(t *testing.T) []*model.Package {
	t.Helper()
	collection, err := dtsx.Read(t.Context(), []string{sharedtest.Corpus(t)}, dtsx.Options{})
	if err != nil {
		t.Fatal(err)
	}
	return collection.Packages
}

func TestCorpus(t *testing.T) {
	var slow, selfReading, wideWorld int
	for _, pkg := range readCorpus(t) {
		findings, _ := rule.Check(Rules, pkg)
		for scope := range pkg.Walk() {
			if scope.Task.DataFlow == nil || scope.Disabled() {
				continue
			}
			rowByRow, staged := checkDestinations(t, scope, findings)
			slow, selfReading = slow+rowByRow, selfReading+staged
		}
		if strings.HasSuffix(pkg.Location.String(), "DailyETLMain.dtsx") {
			wideWorld++
			checkWideWorld(t, findings)
		}
	}
	if slow < 11 || selfReading < 24 || wideWorld == 0 {
		t.Errorf("the corpus has only %d row-by-row destinations, %d self-reading flows with staging advised, and %d of DailyETLMain", slow, selfReading, wideWorld)
	}
}

// checkDestinations counts those of a flow that insert row by row, and those for which staging is advised.
func checkDestinations(t *testing.T, scope *model.Scope, findings []rule.Finding) (slow, staged int) {
	t.Helper()
	for _, c := range scope.Task.DataFlow.Components {
		d, ok := c.Spec.(model.DatabaseDestination)
		own := slices.DeleteFunc(slices.Clone(findings), func(f rule.Finding) bool { return f.Object != c.RefID })
		if ok && !d.FastLoad {
			if slow++; !hasRule(own, rowByRowInsert) {
				t.Errorf("%s:%d: the row-by-row destination is not found", scope.Package.Location, c.Line)
			}
		}
		if ok && mentionsTable(scope.Task.DataFlow, d.Table.Name) {
			checkNoLockAdvice(t, own)
		}
		if advisesStaging(findings, c.RefID) {
			staged++
		}
	}
	return slow, staged
}

func advisesStaging(findings []rule.Finding, destination model.RefID) bool {
	return slices.ContainsFunc(findings, func(f rule.Finding) bool {
		return (f.Object == destination || slices.Contains(f.Covers, destination)) && strings.Contains(f.Advice, "a staging table")
	})
}

func hasRule(findings []rule.Finding, r *rule.Rule) bool {
	return slices.ContainsFunc(findings, func(f rule.Finding) bool { return f.Rule == r })
}

// mentionsTable searches the saved text, so as not to rest on the scanner that the rules use.
func mentionsTable(flow *model.DataFlow, table string) bool {
	bare := strings.ToLower(strings.Trim(table[strings.LastIndex(table, ".")+1:], `[]"`))
	word := regexp.MustCompile(`(?i)\b(from|join|update)\s+\S*\b` + regexp.QuoteMeta(bare) + `\b`)
	return bare != "" && slices.ContainsFunc(flow.Components, func(c model.Component) bool {
		sql, _ := c.Property(model.SQLCommand)
		return c.Stage() != model.Destination && word.MatchString(sql.Value)
	})
}

func checkNoLockAdvice(t *testing.T, findings []rule.Finding) {
	t.Helper()
	for _, f := range findings {
		locks := f.Fix != nil && slices.ContainsFunc(f.Fix.Edits, func(e rule.Edit) bool { return strings.Contains(e.Value.String(), "TABLOCK") })
		if locks || f.Rule == missingTableLock || f.Rule == smallCommitSize || f.Rule == commitSizeAboveBuffer {
			t.Errorf("%s:%d: %s on a table that its flow also uses", f.Location, f.Line, f.Rule.ID)
		}
	}
}

func checkWideWorld(t *testing.T, findings []rule.Finding) {
	t.Helper()
	if hasRule(findings, serialTasks) {
		t.Error("the tasks of DailyETLMain are called independent")
	}
	if !slices.ContainsFunc(findings, func(f rule.Finding) bool {
		return f.Rule == stagingNeverCleared && strings.Contains(f.Message, "Purchase_Staging")
	}) {
		t.Error("DailyETLMain never empties Purchase_Staging, and that is not found")
	}
}
