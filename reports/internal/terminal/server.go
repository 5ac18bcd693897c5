package terminal

import "github.com/ssistune/ssistune/reports/internal/view"

func (s *screen) serverProfile(server *view.Server) {
	if server == nil {
		return
	}
	s.gap()
	s.item("Server", runTogether(server.Settings))
	s.indented(server.Files)
	s.item("Unknown", labelEach(server.Unknown)...)
}

func (s *screen) serverSide(server *view.Server) {
	if server == nil || len(server.Brief) == 0 {
		return
	}
	s.gap()
	s.item("Server", server.Name)
	for _, fact := range server.Brief {
		s.item(fact.Label, fact.Text)
	}
}
