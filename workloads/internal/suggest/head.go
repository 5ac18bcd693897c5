package suggest

import (
	"errors"
	"fmt"
	"io"
	"regexp"
	"strings"

	"github.com/ssistune/ssistune/internal/flatfile"
	"github.com/ssistune/ssistune/internal/model"
	"github.com/ssistune/ssistune/internal/units"
)

// headBytes is how much of a file its layout is judged by, unless that is too few lines.
const headBytes = 1 * units.MB

// head is the first whole lines of a file, ended by LF or CRLF.
type head struct {
	text      string
	firstLine int
	qualifier byte
}

// readHead passes over some lines, and notes in the layout how the file ends its rows.
func readHead(layout *model.FlatFile, skip int) (head, error) {
	file, err := flatfile.OpenText(layout.Path, layout.CodePage)
	if err != nil {
		return head{}, err
	}
	defer file.Close()
	// A header and one row must be whole, however long they are.
	const fewestLines = 2
	var text strings.Builder
	for err == nil && text.Len() <= flatfile.MaxRowBytes && lineEnds(text.String())-fewestLines < skip {
		_, err = io.CopyN(&text, file, headBytes)
	}
	isWhole := errors.Is(err, io.EOF)
	if err != nil && !isWhole {
		return head{}, err
	}
	h := head{text: text.String(), firstLine: 1, qualifier: layout.Qualifier}
	if err := h.checkIsText(layout.Path); err != nil {
		return h, err
	}
	if layout.RowDelimiter, err = h.rowDelimiter(); err != nil {
		return h, fmt.Errorf("%s %w; save it with CRLF or LF", layout.Path, err)
	}
	if layout.RowDelimiter == "\r" {
		h.text = strings.NewReplacer("\r", "\n", "\n", " ").Replace(h.text)
	}
	if end := strings.LastIndexByte(h.text, '\n'); !isWhole && end >= 0 {
		h.text = h.text[:end]
	}
	for ; skip > 0 && h.text != ""; skip-- {
		h.dropLine()
	}
	return h, nil
}

func lineEnds(text string) int { return max(strings.Count(text, "\n"), strings.Count(text, "\r")) }

func (h *head) dropLine() {
	_, h.text, _ = strings.Cut(h.text, "\n")
	h.firstLine++
}

func (h head) checkIsText(path string) error {
	switch before, _, found := strings.Cut(h.text, "\x00"); {
	case !found:
		return nil
	case strings.HasPrefix(h.text, "PK\x03\x04"):
		return fmt.Errorf("%s is a workbook or a zip archive; save or unpack it as CSV", path)
	default:
		return &flatfile.Error{Path: path, Line: 1 + strings.Count(before, "\n"), Err: errors.New(
			"it holds a NUL, so the file is not plain text, or is UTF-16 without a byte order mark (--code-page 1200)")}
	}
}

// withoutQuoted returns the text with a dot for each quoted field, before the delimiter is known.
func (h head) withoutQuoted() string {
	if h.qualifier == 0 || strings.IndexByte(h.text, h.qualifier) < 0 {
		return h.text
	}
	// A stray quote must not hide what follows, so only one after a possible delimiter opens a field.
	quoted := fmt.Sprintf(`(^|[\r\n\t|;,^~]|[|;,] )(?:\x%02x[^\x%02[1]x]*\x%02[1]x)+`, h.qualifier)
	return regexp.MustCompile(quoted).ReplaceAllString(h.text, "$1.")
}

// rowDelimiter looks only between quoted fields, since a cell may break its lines in another way.
func (h head) rowDelimiter() (string, error) {
	bare := h.text
	if strings.Contains(bare, "\r") {
		bare = h.withoutQuoted()
	}
	crlfs, lfs := strings.Count(bare, "\r\n"), strings.Count(bare, "\n")
	switch crs := strings.Count(bare, "\r") - crlfs; {
	case strings.Contains(bare, "\r\r\n"):
		return "", errors.New("ends its lines with CR CR LF, as text does that was converted to CRLF twice")
	case crs > lfs && lfs > 0:
		return "", errors.New("ends some lines with CR and others with LF")
	case crs > lfs:
		return "\r", nil
	case crlfs > 0:
		return "\r\n", nil
	default:
		return "\n", nil
	}
}

// record is a row of the head.
type record struct {
	line int
	// fields have lost the spaces around them.
	fields []string
	// spaced counts the delimiters that a space follows.
	spaced int
	// lateQuote says that a quote follows such a space, where it does not open a field.
	lateQuote bool
}

// used returns the number of fields without the empty ones at the end.
func (r record) used() int {
	n := len(r.fields)
	for n > 0 && r.fields[n-1] == "" {
		n--
	}
	return n
}

// records returns the rows that are not empty. It forgives bad quoting, which the real reader will report.
func (h head) records(delimiter string) (records []record) {
	for text, line := h.text, h.firstLine; text != ""; {
		r, rest := h.cutRecord(text, delimiter)
		if r.line = line; r.used() > 0 {
			records = append(records, r)
		}
		text, line = rest, line+strings.Count(text[:len(text)-len(rest)], "\n")
	}
	return records
}

func (h head) cutRecord(text, delimiter string) (r record, rest string) {
	for {
		var quoted string
		quoted, text = h.cutQuoted(text)
		end := 0
		for end < len(text) && text[end] != '\n' && !strings.HasPrefix(text[end:], delimiter) {
			end++
		}
		r.fields = append(r.fields, strings.TrimSpace(quoted+text[:end]))
		var more bool
		if text, more = strings.CutPrefix(text[end:], delimiter); !more {
			return r, strings.TrimPrefix(text, "\n")
		}
		if strings.HasPrefix(text, " ") {
			r.spaced++
			rest := strings.TrimLeft(text, " ")
			r.lateQuote = r.lateQuote || rest != "" && rest[0] == h.qualifier
		}
	}
}

// cutQuoted returns what lies between the quotes that text starts with, if it does and they are closed.
func (h head) cutQuoted(text string) (quoted, rest string) {
	if text == "" || text[0] != h.qualifier {
		return "", text
	}
	quote := text[:1]
	for end := 1; end < len(text); end++ {
		if text[end] != h.qualifier {
			continue
		}
		if end++; !strings.HasPrefix(text[end:], quote) {
			return strings.ReplaceAll(text[1:end-1], quote+quote, quote), text[end:]
		}
	}
	return "", text
}
