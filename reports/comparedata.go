package reports

import (
	"cmp"
	"slices"
	"strconv"

	"github.com/ssistune/ssistune/reports/internal/view"
)

// comparisonDocument is a comparison for programs. It has no schema_version, so it cannot pass for a result.
type comparisonDocument struct {
	A        string            `json:"a"`
	B        string            `json:"b"`
	Verdict  string            `json:"verdict"`
	Caveats  []string          `json:"caveats,omitempty"`
	Readings []comparedReading `json:"readings,omitempty"`
}

type comparedReading struct {
	Section string    `json:"section"`
	Reading string    `json:"reading"`
	A       *oneSide  `json:"a,omitempty"`
	B       *oneSide  `json:"b,omitempty"`
	Unit    view.Unit `json:"unit,omitempty"`
	Differs bool      `json:"differs"`
	Remark  string    `json:"remark,omitempty"`
}

type oneSide struct {
	Text  string   `json:"text"`
	Value *float64 `json:"value,omitempty"`
}

func newComparisonDocument(c *view.Comparison) comparisonDocument {
	d := comparisonDocument{A: c.Sides[0].Name, B: c.Sides[1].Name, Verdict: c.Verdict.Headline, Caveats: c.Caveats}
	for _, section := range append(slices.Clip(c.Sections), c.Findings) {
		for _, p := range section.Pairs {
			a, b := p.Readings[0], p.Readings[1]
			d.Readings = append(d.Readings, comparedReading{section.Title, p.Label, newSide(a), newSide(b), cmp.Or(a.Unit, b.Unit), p.Differs, p.Remark})
		}
	}
	return d
}

func newSide(r view.Reading) *oneSide {
	switch {
	case r.Text == "":
		return nil
	case r.Unit == "":
		return &oneSide{Text: r.Text}
	default:
		return &oneSide{r.Text, &r.Figure}
	}
}

func (s *oneSide) cell() string {
	switch {
	case s == nil:
		return ""
	case s.Value == nil:
		return textCell(s.Text)
	default:
		return numberCell(*s.Value)
	}
}

func (d comparisonDocument) records() [][]string {
	records := [][]string{
		{"section", "reading", "a", "b", "unit", "differs", "remark"},
		{"Comparison", "Name", textCell(d.A), textCell(d.B), "", "", textCell(d.Verdict)},
	}
	for _, caveat := range d.Caveats {
		records = append(records, []string{"Comparison", "Caveat", "", "", "", "", textCell(caveat)})
	}
	for _, r := range d.Readings {
		records = append(records, []string{
			textCell(r.Section), textCell(r.Reading), r.A.cell(), r.B.cell(), string(r.Unit), strconv.FormatBool(r.Differs), textCell(r.Remark),
		})
	}
	return records
}
