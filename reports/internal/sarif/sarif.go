// Package sarif turns the findings of any result into a SARIF 2.1.0 log, for code scanning and editors.
package sarif

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"slices"
	"strings"

	"github.com/ssistune/ssistune/advisor/result"
	"github.com/ssistune/ssistune/reports/internal/plain"
)

const schema = "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json"

// New describes r as one run.
func New(r *result.Result) *Log {
	one := run{Invocations: []invocation{newInvocation(r)}, Results: []finding{}}
	tool := &one.Tool.Driver
	*tool = driver{Name: "ssistune", Version: r.Version, Rules: []rule{}}
	prints := fingerprints{seen: map[string]int{}}
	if r.Analysis != nil {
		prints.root = r.Analysis.Root
	}
	for _, f := range r.Findings {
		described := newFinding(f)
		if described.RuleIndex = slices.IndexFunc(tool.Rules, func(known rule) bool { return known.ID == described.RuleID }); described.RuleIndex < 0 {
			described.RuleIndex, tool.Rules = len(tool.Rules), append(tool.Rules, newRule(described, r.Rules))
		}
		described.PartialFingerprints.Object = prints.next(f)
		one.Results = append(one.Results, described)
	}
	return &Log{Schema: schema, Version: "2.1.0", Runs: []run{one}}
}

func newFinding(f result.Finding) finding {
	place, inside := locate(f.Package, f.Line)
	if f.Object != "" {
		place.LogicalLocations = []logicalLocation{{f.Name, f.Object}}
	}
	name := f.Name
	if strings.Contains(f.Message, name) {
		name = ""
	}
	described := finding{RuleID: cmp.Or(f.Rule, "unnamed")}
	described.notification = notify(f.Severity, place, labelled(inside, labelled(name, cmp.Or(f.Message, described.RuleID))), f.Advice, f.SQL)
	described.Properties.Evidence = f.Evidence
	return described
}

// newRule makes do with its first finding for a rule that the result does not describe.
func newRule(first finding, all []result.Rule) rule {
	known := result.Rule{Severity: first.Level}
	if i := slices.IndexFunc(all, func(r result.Rule) bool { return r.ID == first.RuleID }); i >= 0 {
		known = all[i]
	}
	title := cmp.Or(known.Title, first.RuleID)
	why := cmp.Or(known.Why, title)
	described := rule{ID: first.RuleID, ShortDescription: newMessage(title), FullDescription: newMessage(why), Help: newMessage(why, known.Cure)}
	described.DefaultConfiguration.Level = level(known.Severity)
	return described
}

func newInvocation(r *result.Result) invocation {
	var all []notification
	for _, e := range r.Errors {
		place, inside := locate(e.Path, e.Line)
		all = append(all, notify(result.SeverityError, place, labelled(inside, cmp.Or(e.Message, "It failed."))))
	}
	for _, note := range r.Notes {
		all = append(all, notify(result.SeverityNote, location{}, note))
	}
	return invocation{r.Status == result.Succeeded && len(r.Errors) == 0, all}
}

func notify(severity result.Severity, place location, paragraphs ...string) notification {
	n := notification{Level: level(severity), Message: newMessage(paragraphs...)}
	if place.PhysicalLocation.ArtifactLocation.URI != "" || place.LogicalLocations != nil {
		n.Locations = []location{place}
	}
	return n
}

// level relies on the three severities having the names of SARIF's levels.
func level(s result.Severity) result.Severity {
	if s == result.SeverityNote || s == result.SeverityError {
		return s
	}
	return result.SeverityWarning
}

// In a message, braces make a placeholder unless they are doubled, and "[text](target)" makes a link.
var messageMarks = strings.NewReplacer("{", "{{", "}", "}}", "](", "] (")

func newMessage(paragraphs ...string) message {
	paragraphs = slices.DeleteFunc(paragraphs, func(p string) bool { return p == "" })
	return message{messageMarks.Replace(plain.Block(strings.Join(paragraphs, "\n\n")))}
}

func labelled(label, text string) string {
	if label == "" {
		return text
	}
	return label + ": " + text
}

// fingerprints know a finding by its rule, its file and its object, so that lines and wording may change.
type fingerprints struct {
	root string
	seen map[string]int
}

func (p fingerprints) next(f result.Finding) string {
	file := f.Package
	// A build agent's folder differs from one run to the next.
	if isAbsolute(file) {
		file = strings.TrimPrefix(file, strings.TrimSuffix(p.root, "/")+"/")
	}
	key := fmt.Sprintf("%.16x", sha256.Sum256(fmt.Appendf(nil, "%q %q %q", f.Rule, strings.TrimPrefix(file, "./"), f.Object)))
	p.seen[key]++
	return fmt.Sprintf("%s:%d", key, p.seen[key])
}
