package hostrule

import (
	"encoding/json"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/ssistune/ssistune/advisor/result"
)

// load reads a host: busy_vm is a recording, and the other two are made up to be typical.
func load(t *testing.T, name string) *result.Host {
	t.Helper()
	text, err := os.ReadFile(filepath.Join("testdata", name+".json"))
	if err != nil {
		t.Fatal(err)
	}
	var host result.Host
	if err := json.Unmarshal(text, &host); err != nil {
		t.Fatal(err)
	}
	return &host
}

func ids(findings []result.Finding) (ids []string) {
	for _, finding := range findings {
		ids = append(ids, finding.Rule)
	}
	return ids
}

func TestOrdinaryHosts(t *testing.T) {
	for name, want := range map[string][]string{
		"server":  nil,
		"laptop":  {"balanced-power-plan", "slow-ramp", "spool-on-system-drive"},
		"busy_vm": {"busy-host", "spool-on-system-drive"},
	} {
		if got := ids(Check(load(t, name))); !slices.Equal(got, want) {
			t.Errorf("%s has %q, not %q", name, got, want)
		}
	}
}

func TestWhatIsUnknownIsNotJudged(t *testing.T) {
	for _, host := range []result.Host{{}, {
		Memory: &result.Memory{}, Power: &result.Power{}, Disks: []result.Disk{{Temp: true}},
		Network: &result.Network{Adapters: []result.Adapter{{Wired: true}}, Peer: &result.Peer{}},
		Server:  &result.Server{Product: result.SQLServer, Local: true, Files: []result.DatabaseFile{{}, {Log: true}}},
	}} {
		if findings := Check(&host); findings == nil || len(findings) > 0 {
			t.Errorf("found %#v", findings)
		}
	}
}

func TestEachRuleFiresAndStaysSilent(t *testing.T) {
	for _, rule := range slices.Concat(All, OnServer) {
		fired, silent := false, false
		for name, c := range cases[rule.ID] {
			host := load(t, "server")
			host.Server = healthyServer()
			c.change(host)
			switch findings := Check(host); {
			case c.says == "":
				if silent = true; slices.Contains(ids(findings), rule.ID) {
					t.Errorf("%s, %s: found %+v", rule.ID, name, findings)
				}
			case !slices.Equal(ids(findings), []string{rule.ID}) || !strings.Contains(findings[0].Object+": "+findings[0].Message, c.says):
				t.Errorf("%s, %s: found %+v, which should say %q", rule.ID, name, findings, c.says)
			default:
				fired = true
			}
		}
		if !fired || !silent {
			t.Errorf("%s needs a case where it fires, and a near miss", rule.ID)
		}
	}
}

func TestRulesAreWholeRankedAndDocumented(t *testing.T) {
	checkList(t, All, "host.md")
	checkList(t, OnServer, "server.md")
}

func checkList(t *testing.T, rules []Rule, doc string) {
	page, err := os.ReadFile(filepath.Join("..", "..", "..", "docs", doc))
	if err != nil {
		t.Fatal(err)
	}
	seen, inNotes := map[string]bool{}, false
	for _, rule := range rules {
		if seen[rule.ID] || !regexp.MustCompile(`^[a-z]+(-[a-z]+)+$`).MatchString(rule.ID) {
			t.Errorf("%q is not a fresh, plain id", rule.ID)
		}
		for _, text := range []string{rule.Why, rule.Advice, rule.Threshold} {
			if !strings.HasSuffix(text, ".") {
				t.Errorf("%s: %q is not a sentence", rule.ID, text)
			}
		}
		if inNotes && rule.Severity != result.SeverityNote {
			t.Errorf("%s comes after a note", rule.ID)
		}
		if row := "| `" + rule.ID + "` | " + string(rule.Severity) + " | " + rule.Threshold + " |"; !strings.Contains(string(page), row) {
			t.Errorf("docs/%s must hold:\n%s", doc, row)
		}
		seen[rule.ID], inNotes = true, rule.Severity == result.SeverityNote
	}
}
