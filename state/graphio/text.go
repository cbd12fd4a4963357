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
				return b.readNames(lines)
			}
			return b.readListBelow(lines[:i], current, heading)
		}
		h, ok := parseHeader(current)
		if !ok || b.Format == AdjacencyList {
			continue
		}
		if h.fitsLines(lines[i+1:], b.Format) {
			if err := checkPointTitles(lines[:i], h.firstRow); err != nil {
				return err
			}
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
	return b.readNames(lines)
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
	b.titles = slices.DeleteFunc(slices.Clone(lines[:i]), func(l line) bool { return !l.hasContent() })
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

func (b *builder) readListBelow(preamble []line, firstRow line, heading header) error {
	if err := checkPointTitles(preamble, firstRow); err != nil {
		return err
	}
	for _, current := range preamble {
		// checkTitles needs only the titles that are short enough to be an edge with a weight.
		const maxEdgeCells = 3
		if hasContent(current.text) && len(splitTokens(current.text)) <= maxEdgeCells {
			b.titles = append(b.titles, current)
		}
	}
	return b.readList(firstRow, heading)
}

var (
	errNotPoint = errors.New("expected a point (x y) or an edge (x1 y1 x2 y2); start a title with #, " +
		"or select an edge list of names with --input-format edges")

	// prosePattern finds a word, an assignment, an identifier such as G1, or a date.
	prosePattern = compileLazily(`\pL{3}|[^\x00-\x7f]{2}|\pL\s*[=:]|^\W*\pL+\d+\W*$|^\s*\d{4}-\d\d-\d\d`)
	// missingNumberPattern matches a letter that resembles a digit, or a missing value.
	missingNumberPattern = compileLazily(`(?i)^([-+]?[oli?]|` + missingValues + `)$`)
)

// checkPointTitles rejects a line above firstRow that could be a mistyped row: "Example 2" is a title, "O, 1" is not.
func checkPointTitles(preamble []line, firstRow line) error {
	for _, current := range preamble {
		if _, isHeader := parseHeader(current); isHeader || isComment(current.text) {
			continue
		}
		tokens := splitTokens(current.text)
		hasWord := slices.ContainsFunc(tokens, func(token string) bool {
			return !isNumber(token) && !missingNumberPattern().MatchString(token)
		})
		delimiter := findDelimiter(current.text)
		cells := slices.DeleteFunc(splitCells(current.text, delimiter), func(cell string) bool { return cell == "" })
		hasRowLayout := delimiter != ' ' && len(cells) == len(tokens) && len(cells) == len(splitTokens(firstRow.text))
		hasDigit := strings.ContainsAny(current.text, "0123456789")
		if len(tokens) > 0 && !hasWord || hasRowLayout && slices.ContainsFunc(tokens, isNumber) ||
			hasDigit && !prosePattern().MatchString(current.text) {
			return newRowError(current, errNotPoint)
		}
	}
	return nil
}

// checkTitles rejects a title that has the name of a vertex, because it could be a row.
func (b *builder) checkTitles() error {
	for _, title := range b.titles {
		cells := splitCells(title.text, findDelimiter(title.text))
		for _, token := range slices.Concat(splitTokens(linkPattern().ReplaceAllString(title.text, " ")), cells) {
			if _, isVertex := b.indexByName[normalizeName(token)]; isVertex {
				return newLineError(title.number, "ambiguous: %s could be a title, or a row with the vertex %q; "+
					"start a title with #, add the header source,target above edges, or use --input-format adjlist",
					text.QuotePrefix(title.text), token)
			}
		}
	}
	return nil
}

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
