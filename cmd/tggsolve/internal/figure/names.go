package figure

import (
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"tggsolve/state/graphio"
)

// maxNameLength is the number of characters of a vertex's name that a disc shows.
const maxNameLength = 12

// formatVertexName returns the name of v for a figure. A longer name than maxNameLength loses its middle.
func formatVertexName(in graphio.Input, v int) (name string, isShortened bool) {
	name = in.Label(v)
	if in.HasPoints() {
		return strings.ReplaceAll(name, "-", "−"), false
	}
	if utf8.RuneCountInString(name) <= maxNameLength {
		return name, false
	}
	characters := []rune(name)
	return string(characters[:maxNameLength/2]) + "…" + string(characters[len(characters)-maxNameLength/2+1:]), true
}

func formatVertexNames(in graphio.Input) (names []string, shortenedCount int) {
	names = make([]string, in.Graph.Len())
	for v := range names {
		name, isShortened := formatVertexName(in, v)
		names[v] = name
		if isShortened {
			shortenedCount++
		}
	}
	return names, shortenedCount
}

// listVertexNames returns the name of each vertex, and warns if any is shortened.
func (r *renderer) listVertexNames(in graphio.Input) []string {
	names, shortenedCount := formatVertexNames(in)
	if shortenedCount > 0 {
		r.warnf("vertex names are shortened to %d characters (%d of %d)", maxNameLength, shortenedCount, len(names))
	}
	return names
}

const maxKeyEntryCount = 40

// canNumberVertices reports whether a key of the names is short, and numbers would be shorter than the names.
func canNumberVertices(in graphio.Input) bool {
	return !in.HasPoints() && canAbbreviateNames(in)
}

func canAbbreviateNames(in graphio.Input) bool {
	const maxAbbreviationLength = 2
	isLong := func(v int) bool { return utf8.RuneCountInString(in.Label(v)) > maxAbbreviationLength }
	return in.Graph.Len() <= maxKeyEntryCount && slices.ContainsFunc(in.Order(), isLong)
}

func formatOrdinal(index int) string { return strconv.Itoa(index + 1) }

func formatLetter(index int) string {
	return "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ"[index : index+1]
}

// abbreviateNames names the vertices by their index in the order of the input, and returns a key with their full names.
func (r *renderer) abbreviateNames(in graphio.Input, abbreviate func(index int) string) (names []string, key *page) {
	const gap = 3
	names = make([]string, in.Graph.Len())
	var entries []*page
	for i, v := range in.Order() {
		names[v] = abbreviate(i)
		fullName := in.Label(v)
		if in.HasPoints() {
			fullName, _ = formatVertexName(in, v)
		}
		prefix := r.newLines([]string{names[v] + ":"}, label{})
		name := r.newLines(r.wrapText(fullName, r.width()-prefix.size.X-gap), label{})
		entries = append(entries, joinPages(gap, prefix, name))
	}
	return names, r.newColumnLegend(entries)
}
