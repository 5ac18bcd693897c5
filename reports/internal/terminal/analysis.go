package terminal

import (
	"strconv"

	"github.com/ssistune/ssistune/reports/internal/view"
)

// These keep a repository's summary to about two screens.
const (
	mostFindings = 5
	mostFiles    = 5
	mostCauses   = 4
	mostPlaces   = 2
	mostErrors   = 4
	mostNotes    = 2
)

func (s *screen) analysis(r *view.Report) {
	a := r.Analysis
	whole := a.InFull || a.IsSingle
	if whole || len(r.Findings) <= mostFindings {
		for _, f := range r.Findings {
			s.gap()
			s.findings(view.Findings{f})
		}
	} else {
		s.digest(a)
	}
	s.gap()
	s.patches(a.Patches, whole)
	for _, remark := range a.Remarks {
		s.item(remark.Label, remark.Text)
	}
	s.item("Note", a.Shorten(a.Notes, mostNotes)...)
}

func (s *screen) digest(a *view.Analysis) {
	const otherColumns = 52
	s.table(a.WorstTable(mostFiles, s.width-otherColumns))
	d := a.Digest(mostCauses)
	for _, cause := range d.Shown {
		s.gap()
		s.item(severity(cause.Lead()), cause.Title+": "+cause.Extent+" ["+cause.Rule+"]")
		s.unbroken(margin(""), cause.Lead().Place)
		s.item("", cause.Lead().Brief()+" "+cause.Lead().Why)
		s.cure(cause.Lead())
		places, rest := cause.Elsewhere(1, mostPlaces)
		lead := margin("") + "Also "
		for _, place := range places {
			s.unbroken(lead, place)
			lead = margin("") + "     "
		}
		s.hang(lead, rest)
	}
	s.gap()
	s.item("Also found", d.Others)
	s.item("Minor notes", d.Notes)
	s.item("To see all", "Add --all or --format html, or analyze one package.")
}

func (s *screen) patches(all []view.Patch, whole bool) {
	for i, patch := range all {
		if !whole && i == mostFiles {
			s.item("", "And "+strconv.Itoa(len(all)-i)+" more, which --all lists with their edits.")
			break
		}
		s.item("Patch", patch.Input+": "+patch.Summary)
		if whole || len(all) == 1 {
			s.indented(patch.Edits)
		}
	}
}
