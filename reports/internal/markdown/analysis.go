package markdown

import (
	"strings"

	"github.com/ssistune/ssistune/reports/internal/view"
)

// These keep a repository's report well within the 65,536 characters of a pull-request comment.
const (
	mostFindings = 20
	mostFiles    = 10
	mostCauses   = 10
	mostPlaces   = 5
	mostErrors   = 10
	mostNotes    = 3
	longestPath  = 70
)

func (d *document) analysis(r *view.Report) {
	a := r.Analysis
	whole := a.InFull || a.IsSingle
	d.section("Where to start", table(a.WorstTable(mostFiles, longestPath)))
	if whole || len(r.Findings) <= mostFindings {
		d.section("Findings", findings(r.Findings))
	} else {
		d.digest(a.Digest(mostCauses))
	}
	var patches []string
	for i, patch := range a.Patches {
		if !whole && i == mostFiles {
			patches = append(patches, paragraph("The other patches are listed with --all."))
			break
		}
		patches = append(patches, strong(patch.Input+":")+" "+escape(patch.Summary), table(patch.Edits))
	}
	d.section("Patches", patches...)
	d.section("Also", facts(a.Remarks))
	d.section("Notes", list(a.Shorten(a.Notes, mostNotes)))
}

func (d *document) digest(digest view.Digest) {
	for _, cause := range digest.Shown {
		places, rest := cause.Elsewhere(1, mostPlaces)
		var elsewhere string
		if len(places) > 0 {
			elsewhere = strings.TrimSpace("Also at:\n\n" + list(places) + "\n\n" + escape(rest))
		}
		d.section(cause.Title+": "+cause.Extent, findings(cause.Findings[:1]), elsewhere)
	}
	d.section("Also found", paragraph(digest.Others))
	d.section("Minor notes", paragraph(digest.Notes))
	d.add(paragraph("To see every finding, add --all or --format html."))
}
