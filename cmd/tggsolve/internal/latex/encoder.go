package latex

import (
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"tggsolve/internal/text"
)

// MaxUnbrokenLength is the number of characters above which a line may break within a word.
const MaxUnbrokenLength = 16

// An Encoder turns text into source that typesets it and does nothing else. It records
// the characters that it cannot typeset. The zero value is ready to use.
type Encoder struct{ missing MissingCharacters }

// MissingCharacters is a set of characters that were replaced by their code points.
type MissingCharacters map[rune]bool

// Replace records r, and returns the text that stands for it.
func (m *MissingCharacters) Replace(r rune) string {
	if *m == nil {
		*m = MissingCharacters{}
	}
	(*m)[r] = true
	return fmt.Sprintf("[%U]", r)
}

// Report calls warn once, unless m is empty or warn is nil. The message names the format.
func (m MissingCharacters) Report(formatName string, warn func(message string)) {
	const maxListedCount = 8
	if len(m) == 0 || warn == nil {
		return
	}
	var names []string
	for _, r := range slices.Sorted(maps.Keys(m))[:min(len(m), maxListedCount)] {
		names = append(names, fmt.Sprintf("%#U", r))
	}
	if len(m) > maxListedCount {
		names = append(names, fmt.Sprintf("and %d more", len(m)-maxListedCount))
	}
	warn(fmt.Sprintf("%s output cannot typeset %s; the code point is shown instead",
		formatName, strings.Join(names, ", ")))
}

// ReportMissing calls warn if any character could not be typeset.
func (e *Encoder) ReportMissing(warn func(message string)) { e.missing.Report("LaTeX", warn) }

var pointPattern = regexp.MustCompile(`\(-?\d{1,6},-?\d{1,6}\)`)

// EncodeText returns the source of s, which may be the user's. A point such as (1,-2) gets a true minus sign.
func (e *Encoder) EncodeText(s string) string {
	var source strings.Builder
	for word := range strings.SplitAfterSeq(norm.NFC.String(text.EscapeControls(s)), " ") {
		e.encodeWord(&source, word)
	}
	return wrapSource(source.String())
}

func (e *Encoder) encodeWord(source *strings.Builder, word string) {
	// A break after punctuation is free. One elsewhere has a penalty, so TeX uses it only if it must.
	const breakInterval = 4
	isBreakable := utf8.RuneCountInString(strings.TrimSuffix(word, " ")) > MaxUnbrokenLength
	var points [][]int
	if strings.Contains(word, "(") {
		points = pointPattern.FindAllStringIndex(word, -1)
	}
	var previous rune
	unbrokenCount := 0
	for i, r := range word {
		if len(points) > 0 && i >= points[0][1] {
			points = points[1:]
		}
		isInPoint := len(points) > 0 && i > points[0][0]
		switch {
		case !isBreakable || isInPoint || r == ' ':
		case strings.ContainsRune("/_-:>", previous):
			source.WriteString(`\allowbreak{}`)
			unbrokenCount = 0
		case unbrokenCount >= breakInterval:
			source.WriteString(`\nolinebreak[3]`)
			unbrokenCount = 0
		}
		if isInPoint && r == '-' {
			r = '−'
		}
		if i == 0 && r == '\'' && len(word) > 2 {
			r = '‘'
		}
		if r == previous && strings.ContainsRune("-,'<>", r) { // would form a ligature
			source.WriteString("{}")
		}
		source.WriteString(e.encodeOrReplace(r))
		previous = r
		unbrokenCount++
	}
}

func (e *Encoder) encodeOrReplace(r rune) string {
	if source, ok := encodeCharacter(r); ok {
		return source
	}
	return "{" + e.missing.Replace(r) + "}"
}

// wrapSource breaks long source lines at a space or, behind a comment sign, before a line-break command.
func wrapSource(source string) string {
	var wrapped strings.Builder
	for len(source) > maxLineLength {
		if i := strings.LastIndexByte(source[:maxLineLength], ' '); i > 0 && source[i-1] != ' ' && source[i+1] != ' ' {
			wrapped.WriteString(source[:i] + "\n")
			source = source[i+1:]
			continue
		}
		i := max(strings.LastIndex(source[:maxLineLength], `\nolinebreak`),
			strings.LastIndex(source[:maxLineLength], `\allowbreak`))
		if i <= 0 {
			break
		}
		wrapped.WriteString(source[:i] + "%\n")
		source = source[i:]
	}
	if wrapped.Len() == 0 {
		return source
	}
	return wrapped.String() + source
}
