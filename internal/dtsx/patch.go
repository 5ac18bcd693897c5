package dtsx

import (
	"bytes"
	"errors"
	"slices"
	"strings"

	"github.com/ssistune/ssistune/internal/model"
)

// ErrSigned is the error for an edit of a signed package or project.
var ErrSigned = errors.New("it is signed, and an edit would break its signature: make the change in the SSIS designer, and sign it again")

// Patch applies edits to the bytes of a .dtsx, .conmgr or .ispac file, whose path says which it is.
// It sees only that file, so the caller must know whether the target release has a setting, and whether a
// configuration sets it. It changes or inserts only those properties. If one edit cannot be made, none is, and the error is a *model.FileError.
func Patch(path string, data []byte, edits []Edit) ([]byte, []Change, error) {
	if len(edits) == 0 {
		return data, nil, nil
	}
	patch, f := patchDocument, inMemory(model.Location{Path: path}, data)
	if f.kind() == archiveFile {
		patch = patchArchive
	}
	patched, changes, err := patch(f, edits)
	switch {
	case err != nil:
		return nil, nil, err
	case changes == nil:
		return data, nil, nil
	}
	return patched, changes, nil
}

// splice replaces a range of a document's text.
type splice struct {
	start, end int
	text       string
}

// readForEdits reads a document and notes where its objects are.
func readForEdits(f file) (*reader, *model.FileError) {
	rootName := "Executable"
	if f.kind() == connectionFile {
		rootName = "ConnectionManager"
	}
	d, err := f.parse(rootName)
	if err != nil {
		return nil, err
	}
	r := newReader(d)
	r.editable = map[model.RefID][]editable{}
	if f.kind() == connectionFile {
		r.format = latestFormat
		r.connection(d.root, "Project")
	} else if r.readPackage(nil).Signed {
		return nil, f.fail(0, ErrSigned)
	}
	return r, r.err
}

func patchDocument(f file, edits []Edit) ([]byte, []Change, *model.FileError) {
	r, err := readForEdits(f)
	if err != nil {
		return nil, nil, err
	}
	data, _ := f.load()
	if again, err := r.encoding.NewEncoder().Bytes([]byte(r.text)); err != nil || !bytes.Equal(again, data) {
		return nil, nil, f.fail(0, errors.New("it is not valid UTF-16, and an edit would change other bytes too"))
	}
	changes := r.preview(edits)
	r.lastID = 0
	pending := make([]Edit, len(changes))
	for i, change := range changes {
		pending[i] = change.Edit
	}
	// Two edits of one object might both insert the element that is to hold them, so each round makes one.
	// Reading the result again also proves that it is still a package.
	for r.err == nil && len(pending) > 0 {
		var text string
		text, pending = r.applyOnePerObject(pending)
		encoded, failure := r.encoding.NewEncoder().Bytes([]byte(text))
		if failure != nil {
			return nil, nil, f.fail(0, failure)
		}
		if data = encoded; r.err == nil {
			if r, err = readForEdits(inMemory(f.location, data)); err != nil {
				return nil, nil, err
			}
		}
	}
	return data, changes, r.err
}

// preview checks all edits against the file as it is, and describes those that change something.
func (r *reader) preview(edits []Edit) (changes []Change) {
	type target struct {
		object            model.RefID
		property, keyword string
	}
	values := map[target]Value{}
	for _, edit := range edits {
		key := target{edit.Object, strings.ToLower(string(edit.Property)), strings.ToLower(strings.ReplaceAll(edit.Keyword, " ", ""))}
		earlier, repeated := values[key]
		if values[key] = edit.Value; repeated && earlier != edit.Value {
			r.failf(0, "%s: two edits give %s different values", edit.Object, edit.Property)
		}
		if _, change := r.plan(edit); change != nil && !repeated {
			changes = append(changes, *change)
		}
	}
	return changes
}

func (r *reader) applyOnePerObject(edits []Edit) (text string, later []Edit) {
	var splices []splice
	edited := map[model.RefID]bool{}
	for _, edit := range edits {
		if edited[edit.Object] {
			later = append(later, edit)
		} else if s, change := r.plan(edit); change != nil {
			splices, edited[edit.Object] = append(splices, s), true
		}
	}
	slices.SortFunc(splices, func(a, b splice) int { return a.start - b.start })
	var patched strings.Builder
	kept := 0
	for _, s := range splices {
		patched.WriteString(r.text[kept:s.start])
		patched.WriteString(s.text)
		kept = s.end
	}
	return patched.String() + r.text[kept:], later
}
