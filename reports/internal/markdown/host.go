package markdown

import (
	"strings"

	"github.com/ssistune/ssistune/reports/internal/view"
)

func findings(all view.Findings) string {
	var lines []string
	for _, f := range all {
		lines = append(lines, "- "+strong(f.Severity+": "+f.Name())+" "+escape(f.Message))
		for _, detail := range []view.Fact{{Label: "What to do", Text: f.Advice}, {Label: "Evidence", Text: f.Basis}} {
			if detail.Text != "" {
				lines = append(lines, "    - "+detail.Label+": "+escape(detail.Text))
			}
		}
	}
	return strings.Join(lines, "\n")
}

func (d *document) profile(p *view.Profile) {
	d.section("Ceilings", table(p.Ceilings.Table), paragraph(p.Ceilings.Caption))
	var disks []string
	for _, disk := range p.Disks {
		disks = append(disks, "### "+escape(disk.Path), paragraph(disk.About), strong(disk.Caveat), table(disk.Tests))
	}
	d.section("Disks", append(disks, paragraph(p.DiskLegend))...)
	for _, part := range p.Parts {
		d.section(part.Title, facts(part.Facts()))
	}
	d.section("Unknown", facts(p.Unknown))
}
