package flowrule

import (
	"fmt"
	"os"
	"testing"

	"github.com/ssistune/ssistune/advisor/internal/rule"
	"github.com/ssistune/ssistune/internal/dtsx"
	"github.com/ssistune/ssistune/internal/sharedtest"
)

func TestDump(t *testing.T) {
	c, _ := dtsx.Read(t.Context(), []string{sharedtest.Corpus(t)}, dtsx.Options{})
	w, _ := os.Create("/tmp/flow_dump.txt")
	for _, p := range c.Packages {
		fs, errs := rule.Check(Rules, p)
		for _, f := range fs {
			fmt.Fprintf(w, "%s\t%s\t%s:%d\t%s\t%q\t%v\t%s\n", f.Rule.ID, f.Severity, f.Location, f.Line, f.Message, f.SQL, f.Fix != nil, f.Advice)
		}
		for _, e := range errs {
			fmt.Fprintln(w, "ERR\t", e)
		}
	}
}
