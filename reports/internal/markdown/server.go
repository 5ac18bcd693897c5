package markdown

import "github.com/ssistune/ssistune/reports/internal/view"

func (d *document) server(s *view.Server) {
	blocks := []string{paragraph(s.Name)}
	under := func(heading string, block string) {
		if heading != "" && block != "" {
			blocks = append(blocks, "### "+escape(heading))
		}
		blocks = append(blocks, block)
	}
	for _, side := range s.Sides {
		under(side.When, facts(side.Facts))
	}
	under("", paragraph(s.Legend))
	under("Settings", facts(s.Settings))
	under("Files", table(s.Files))
	under("Not read", facts(s.Unknown))
	d.section("The database server", blocks...)
}
