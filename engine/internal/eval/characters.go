package eval

import "unicode/utf8"

// Positions and lengths count characters. These helpers work on the UTF-8 in place, where those
// of the standard library may copy it to a string.

func cutCharacter(text []byte) (first rune, rest []byte) {
	first, size := utf8.DecodeRune(text)
	return first, text[size:]
}

func countCharacters(text []byte) int {
	var count int64
	for _, b := range text {
		count += bit(utf8.RuneStart(b))
	}
	return int(count)
}

// offsetAfter returns the size in bytes of the first n characters, or of all if there are fewer.
func offsetAfter(text []byte, n int) int {
	if n >= len(text) {
		return len(text)
	}
	for i, b := range text {
		if utf8.RuneStart(b) {
			if n == 0 {
				return i
			}
			n--
		}
	}
	return len(text)
}
