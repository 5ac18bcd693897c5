package markdown

import "github.com/ssistune/ssistune/reports/internal/view"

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
