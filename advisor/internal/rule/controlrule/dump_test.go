package controlrule

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/ssistune/ssistune/advisor/internal/rule"
	"github.com/ssistune/ssistune/internal/dtsx"
	"github.com/ssistune/ssistune/internal/footprint"
	"github.com/ssistune/ssistune/internal/model"
	"github.com/ssistune/ssistune/internal/sharedtest"
)

func TestDump(t *testing.T) {
	c, _ := dtsx.Read(t.Context(), []string{sharedtest.Corpus(t)}, dtsx.Options{})
	for _, pkg := range c.Packages {
		var sib []*model.Package
		for _, p := range c.Packages {
			if filepath.Dir(p.Location.Path) == filepath.Dir(pkg.Location.Path) {
				sib = append(sib, p)
			}
		}
		_, short, _ := strings.Cut(pkg.Location.String(), "corpus/")
		fs, errs := rule.Check(Rules, pkg, sib...)
		for _, e := range errs {
			fmt.Println("ERR", e)
		}
		for _, f := range fs {
			fmt.Printf("F %s %s %s:%d %s fix=%v\n", f.Rule.ID, f.Severity, short, f.Line, f.Message, f.Fix != nil)
		}
		for s := range pkg.Walk() {
			if u := footprint.OfTask(s).Unknown; strings.Contains(u, "understood") || strings.Contains(u, "function") || strings.Contains(u, "no table") {
				fmt.Println("U", short, s.Task.Line, u)
			}
			if s.Task.DataFlow == nil {
				continue
			}
			for _, n := range s.Task.DataFlow.Components {
				if d, ok := n.Spec.(model.DatabaseDestination); ok && !d.FastLoad {
					fmt.Println("SLOW", short, n.Line, n.Name, d.Adapter, s.Disabled())
				}
			}
		}
		rule.Check([]*rule.Rule{{Check: func(p *rule.Pass) {
			for l := range loads(p) {
				tg, _ := l.target()
				for _, u := range l.flow.uses[tg.Table.Key()] {
					if u.node != l.node && tg.MayBe(u.Table) {
						k, _ := u.node.Spec.Class()
						fmt.Println("R", short, l.node.Line, l.flow.Task.Name, "|", tg.Table, k, u.Action, "is", tg.Is(u.Table), "ov", l.overlaps(u), "fast", l.FastLoad, l.hints())
					}
				}
			}
		}}}, pkg)
	}
}
