package flatfile

import (
	"bufio"
	"fmt"
	"io"
	"os"
	"strconv"
	"unicode/utf8"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/ianaindex"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/ssistune/ssistune/internal/model"
)

// encodingNames covers the Windows code pages that the IANA registry does not know by their number.
var encodingNames = map[int]string{
	932: "Shift_JIS", 949: "EUC-KR", 950: "Big5", 1200: "UTF-16LE", 1201: "UTF-16BE", 10000: "macintosh",
	20127: "US-ASCII", 20866: "KOI8-R", 28591: "ISO-8859-1", 28592: "ISO-8859-2", 28605: "ISO-8859-15", 54936: "GB18030",
}

// Encoding returns the encoding of a Windows code page. UTF-8 is passed on as it is, so that a bad
// byte can be reported with its place.
func Encoding(codePage int) (encoding.Encoding, error) {
	if codePage == model.UTF8 {
		return encoding.Nop, nil
	}
	number := strconv.Itoa(codePage)
	for _, name := range []string{encodingNames[codePage], "windows-" + number, "cp" + number} {
		if e, err := ianaindex.IANA.Encoding(name); err == nil && e != nil {
			return e, nil
		}
	}
	return nil, fmt.Errorf("code page %d is not supported", codePage)
}

// OpenText returns the text of a file as UTF-8. A byte order mark overrides the code page.
func OpenText(path string, codePage int) (io.ReadCloser, error) {
	e, err := Encoding(codePage)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	text := struct {
		io.Reader
		io.Closer
	}{Closer: file}
	raw := bufio.NewReader(file)
	text.Reader = transform.NewReader(raw, unicode.BOMOverride(e.NewDecoder()))
	// With nothing to decode, this saves two copies of the file on the one thread that reads it.
	if first, err := raw.Peek(1); e == encoding.Nop && err == nil && first[0] < utf8.RuneSelf {
		text.Reader = raw
	}
	return text, nil
}
