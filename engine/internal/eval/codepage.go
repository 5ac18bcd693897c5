package eval

import (
	"unicode/utf16"
	"unicode/utf8"

	"golang.org/x/text/encoding/charmap"

	"github.com/ssistune/ssistune/internal/model"
)

// singleBytePages are the code pages that casts know. Any other is taken to hold all that UTF-8 does.
var singleBytePages = map[int]*charmap.Charmap{
	437: charmap.CodePage437, 850: charmap.CodePage850, 852: charmap.CodePage852, 866: charmap.CodePage866,
	874: charmap.Windows874, 1250: charmap.Windows1250, 1251: charmap.Windows1251, 1252: charmap.Windows1252,
	1253: charmap.Windows1253, 1254: charmap.Windows1254, 1255: charmap.Windows1255, 1256: charmap.Windows1256,
	1257: charmap.Windows1257, 1258: charmap.Windows1258,
	28591: charmap.ISO8859_1, 28592: charmap.ISO8859_2, 28605: charmap.ISO8859_15,
}

func isASCII(text []byte) bool {
	var all byte
	for _, b := range text {
		all |= b
	}
	return all < utf8.RuneSelf
}

// appendWithin puts a question mark for each character that page lacks, and says if there was none.
func appendWithin(dst, text []byte, page *charmap.Charmap) (_ []byte, whole bool) {
	whole = true
	for len(text) > 0 {
		var r rune
		r, text = cutCharacter(text)
		if _, ok := page.EncodeRune(r); !ok {
			r, whole = '?', false
		}
		dst = utf8.AppendRune(dst, r)
	}
	return dst, whole
}

func isUTF16(k model.Kind) bool { return k == model.WStr || k == model.NText }

// appendEncoded writes the bytes in which SSIS would hold a text of type t.
func appendEncoded(dst, text []byte, t model.Type) []byte {
	page := singleBytePages[t.CodePage]
	if page == nil && !isUTF16(t.Kind) {
		return append(dst, text...)
	}
	for len(text) > 0 {
		var r rune
		r, text = cutCharacter(text)
		if page != nil {
			b, _ := page.EncodeRune(r)
			dst = append(dst, b)
			continue
		}
		var room [2]uint16
		for _, unit := range utf16.AppendRune(room[:0], r) {
			dst = append(dst, byte(unit), byte(unit>>8))
		}
	}
	return dst
}

// appendDecoded is the reverse of appendEncoded.
func appendDecoded(dst, raw []byte, t model.Type) []byte {
	if page := singleBytePages[t.CodePage]; page != nil {
		for _, b := range raw {
			dst = utf8.AppendRune(dst, page.DecodeByte(b))
		}
		return dst
	}
	if !isUTF16(t.Kind) {
		return append(dst, raw...)
	}
	for ; len(raw) >= 2; raw = raw[2:] {
		r := rune(raw[0]) | rune(raw[1])<<8
		if len(raw) >= 4 {
			if pair := utf16.DecodeRune(r, rune(raw[2])|rune(raw[3])<<8); pair != utf8.RuneError {
				r, raw = pair, raw[2:]
			}
		}
		dst = utf8.AppendRune(dst, r)
	}
	if len(raw) > 0 {
		dst = utf8.AppendRune(dst, utf8.RuneError)
	}
	return dst
}
