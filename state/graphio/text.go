package graphio

import (
	"errors"
	"slices"
	"strings"

	"tggsolve/internal/text"
)

// maxPreambleLines bounds the search for a header or a row of numbers. Comments and blank lines do not count.
const maxPreambleLines = 100

// readText reads the plain-text formats. Unless the options name one, the first lines decide:
// a header starts a table, a row of numbers starts a list, and a row of marks starts a picture.
// Any other file is a list of edges between names.
func (b *builder) readText(source string) error {
	if !isPlainASCII(source) {
		source = spacing.Replace(source)
	}
	first := line{number: 1, rest: rewriteMathematicaEdges(source)}
	if err := b.readDeclarations(first); err != nil {
		return err
	}
	switch {
	case b.Format == Picture:
		return b.readPicture(first)
	case b.Format == AdjacencyList && multilineSignature.matchesSource(source):
		return newUnsupportedFormatError(multilineSignature.name)
	}
	lines, err := b.skipMarkdownHeader(listFirstLines(first))
	if err != nil {
		return err
	}
	var heading header // names the coordinates, but does not fit the rows as columns
	for i, current := range lines {
		// pandas writes the labels of a matrix above it, and by default also before each row.
		if hasIndex := current.text[0] == ','; i+1 < len(lines) && (hasIndex || current.text == "0,1,2,3") {
			if err := b.checkAdjacencyMatrix(lines[i+1], hasIndex); err != nil {
				return err
			}
		}
		if row, ok := scanFirstRow(current); ok {
			if b.hasNamedVertices(row) {
				return b.readNames(first, lines)
			}
			if err := checkPointTitles(lines[:i], current); err != nil {
				return err
			}
			const maxEdgeCells = 3 // two vertices and a weight
			b.addTitles(lines[:i], func(l line) bool { return len(splitTokens(l.text)) <= maxEdgeCells })
			return b.readList(current, heading)
		}
		h, ok := parseHeader(current)
		if !ok || b.Format == AdjacencyList {
			continue
		}
		if h.fitsLines(lines[i+1:], b.Format) {
			if err := checkPointTitles(lines[:i], h.firstRow); err != nil {
				return err
			}
			b.addTitles(lines[:i], h.hasRowWidth)
			return b.readTable(h)
		}
		if h.kind == edgeColumns && !slices.ContainsFunc(slices.Concat(lines[:i], lines[i+1:]), line.hasContent) {
			return errEmpty
		}
		if h.namesCoordinatePair() {
			heading = h
		}
	}
	switch {
	case b.Format == Auto && isPicture(first):
		return b.readPictureOrNames(first, lines)
	case !slices.ContainsFunc(lines, func(l line) bool { return hasContent(l.text) && l.number != heading.number }):
		return errEmpty
	case b.Format == Points:
		return newRowError(lines[slices.IndexFunc(lines, line.hasContent)], errNotPoint)
	}
	return b.readNames(first, lines)
}

var markdownRulePattern = compileLazily(`^[ \t]*(\|[ :]*-[-+:| ]*|:?-+[ :]*\|[-:| ]*)$`)

// skipMarkdownHeader removes the lines up to the header of a Markdown table, if that header
// selects no columns. The rows below it are then read as if they had no header.
func (b *builder) skipMarkdownHeader(lines []line) ([]line, error) {
	i := slices.IndexFunc(lines, func(l line) bool { return l.hasContent() && strings.Contains(l.text, "|") })
	if i < 0 || isPictureRow(lines[i].text) {
		return lines, nil
	}
	candidate := lines[i]
	nextLine, _, _ := strings.Cut(strings.TrimLeft(candidate.rest[len(candidate.text):], " \t\n"), "\n")
	if _, isKnown := parseHeader(candidate); isKnown || !markdownRulePattern().MatchString(nextLine) {
		return lines, nil
	}
	tokens := splitTokens(candidate.text)
	if i > 0 && slices.ContainsFunc(lines[:i], func(l line) bool { _, ok := scanFirstRow(l); return ok }) ||
		slices.ContainsFunc(tokens, isNumber) && !slices.Equal(tokens, []string{"0", "1"}) {
		return nil, newLineError(candidate.number, "%s is above a Markdown rule, so it is a header; expected "+
			"column names such as x,y or source,target, with no data above them", text.QuotePrefix(candidate.text))
	}
	b.addTitles(lines[:i], line.hasContent)
	return lines[i+1:], nil
}

// listFirstLines returns the lines that are not blank, up to maxPreambleLines with content.
func listFirstLines(first line) []line {
	var lines []line
	contentCount := 0
	for current := range first.iterateLines() {
		if isBlank(current.text) {
			continue
		}
		lines = append(lines, current)
		if !isComment(current.text) {
			contentCount++
		}
		if contentCount == maxPreambleLines {
			break
		}
	}
	return lines
}

// hasNamedVertices reports whether the numbers in the first numeric row are vertex names.
func (b *builder) hasNamedVertices(first row) bool {
	switch {
	case len(first.points) > 0 || first.isEnclosed:
		return false
	case b.Format == AdjacencyList:
		return true
	case len(first.numbers) == edgeCoordinateCount:
		return false
	}
	return b.Format == Edges || b.Format == Auto && (first.hasAttributes || first.linkCount > 0)
}

var errNotPoint = errors.New("expected a point (x y) or an edge (x1 y1 x2 y2); start a title with #, " +
	"or select an edge list of names with --input-format edges")

var totalsPattern = compileLazily(
	`(?i)^(grand |sub-?)?(totals?|totale|totaal|sums?|summe|somme|suma|gesamt|mean|average|∑)\s*:?$`)

// checkRowLabel rejects the label of a totals row, whose sums could pass for a point.
func checkRowLabel(cell string) error {
	const minLabelBytes = 3
	if len(cell) >= minLabelBytes && cell[0] >= 'A' && totalsPattern().MatchString(cell) {
		return errTotalsRow
	}
	return nil
}

var errTotalsRow = errors.New("a totals row is not a vertex; delete it, or rename the vertex")
