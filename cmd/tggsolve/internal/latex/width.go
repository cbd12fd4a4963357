package latex

import (
	"strings"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

// asciiWidths holds the widths of ' ' to '~', in hundredths of the font size, in Computer
// Modern Roman at 8 pt. Its larger sizes, its sans serif and Times are all narrower.
var asciiWidths = [...]uint8{
	36, 30, 54, 89, 54, 89, 83, 30, 42, 42, 54, 83, 30, 36, 30, 54,
	54, 54, 54, 54, 54, 54, 54, 54, 54, 54, 30, 30, 83, 83, 83, 51,
	83, 80, 76, 77, 82, 73, 70, 84, 80, 39, 55, 83, 67, 98, 80, 83,
	73, 83, 79, 60, 77, 80, 80, 110, 80, 80, 65, 30, 54, 30, 54, 78,
	54, 54, 60, 48, 60, 48, 33, 54, 60, 30, 33, 57, 30, 89, 60, 54,
	60, 57, 42, 42, 42, 60, 57, 77, 57, 57, 48, 54, 30, 54, 54,
}

// MeasureText returns an upper estimate of the width of s, as a multiple of the font size.
func MeasureText(s string) float64 {
	const minusExcess = 0.47 // over a hyphen; a point's coordinates get true minus signs
	width := 0.0
	for _, r := range s {
		width += measureCharacter(r)
	}
	if strings.Contains(s, "(") {
		width += minusExcess * float64(strings.Count(s, "(-")+strings.Count(s, ",-"))
	}
	return width
}

func measureCharacter(r rune) float64 {
	const (
		symbolWidth    = 0.85
		wideWidth      = 1.1 // of a ligature, a dash or an ellipsis
		codePointWidth = 5.6 // of a replacement such as [U+1F600], or of an escaped control character
	)
	if r >= ' ' && r <= '~' {
		return float64(asciiWidths[r-' ']) / 100
	}
	if _, ok := encodeCharacter(r); !ok || r < utf8.RuneSelf {
		return codePointWidth
	}
	if letter := norm.NFD.String(string(r))[0]; letter < utf8.RuneSelf {
		return measureCharacter(rune(letter))
	}
	if strings.ContainsRune("ÆŒ—…→←∞Μ", r) {
		return wideWidth
	}
	return symbolWidth
}

// MeasureLongestWord returns the width of the widest part of s within which no line can break.
func MeasureLongestWord(s string) float64 {
	const fragmentWidth = 5 // a long word can break at least this often
	width := 0.0
	for word := range strings.FieldsSeq(s) {
		if utf8.RuneCountInString(word) > MaxUnbrokenLength {
			width = max(width, fragmentWidth)
		} else {
			width = max(width, MeasureText(word))
		}
	}
	return width
}
