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

const maxKeyEntryCount, maxAbbreviationLength = 40, 2

// canNumberVertices reports whether a key of the names is short, and numbers would be shorter than the names.
func canNumberVertices(in graphio.Input) bool {
	return !in.HasPoints() && canAbbreviateNames(in)
}

func canAbbreviateNames(in graphio.Input) bool {
	isLong := func(v int) bool { return utf8.RuneCountInString(in.Label(v)) > maxAbbreviationLength }
	return in.Graph.Len() <= maxKeyEntryCount && slices.ContainsFunc(in.Order(), isLong)
}

func formatOrdinal(index int) string { return strconv.Itoa(index + 1) }

func formatLetter(index int) string {
	return "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ"[index : index+1]
}

// abbreviateNames names the vertices by their index in the order of the input, and returns a key with their full names.
func (r *renderer) abbreviateNames(in graphio.Input, abbreviate func(index int) string) (names []string, key *page) {
	names = make([]string, in.Graph.Len())
	var entries []*page
	for i, v := range in.Order() {
		names[v] = abbreviate(i)
		fullName := in.Label(v)
		if in.HasPoints() {
			fullName, _ = formatVertexName(in, v)
		}
		entries = append(entries, r.newKeyEntry(names[v], fullName))
	}
	return names, r.newColumnLegend(entries)
}

func (r *renderer) newKeyEntry(abbreviation, fullText string) *page {
	const gap = 3
	prefix := r.newLines([]string{abbreviation + ":"}, label{})
	return joinPages(gap, prefix, r.newLines(r.wrapText(fullText, r.width()-prefix.size.X-gap), label{}))
}

// abbreviateLabels returns nodes with a letter for each label other than a short number, such as a script's
// tuple, and the entries of their key. It returns no entries if there are none or too many.
func (r *renderer) abbreviateLabels(nodes []Node) (abbreviated []Node, keyEntries []*page) {
	var longLabels []string
	abbreviated = slices.Clone(nodes)
	for i, node := range nodes {
		abbreviated[i].State = slices.Clone(node.State)
		hasLeader := len(node.State.listSurvivors()) == 1
		for v, vertex := range node.State {
			isShortNumber := isInteger(vertex.Label) && len(vertex.Label) <= maxAbbreviationLength
			if isShortNumber || !showsLabel(vertex, hasLeader) {
				continue
			}
			if !slices.Contains(longLabels, vertex.Label) {
				if len(longLabels) == maxKeyEntryCount {
					return nodes, nil
				}
				keyEntries = append(keyEntries, r.newKeyEntry(formatLetter(len(longLabels)), vertex.Label))
				longLabels = append(longLabels, vertex.Label)
			}
			abbreviated[i].State[v].Label = formatLetter(slices.Index(longLabels, vertex.Label))
		}
	}
	return abbreviated, keyEntries
}
