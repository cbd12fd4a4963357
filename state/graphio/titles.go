package graphio

import (
	"errors"
	"slices"
	"strings"

	"tggsolve/internal/text"
)

// A title is a line above the data that is neither blank nor a comment, and that the reader skips.
// The checks in this file reject every title that could be data.
type title struct {
	line
	hasRowWidth bool // its cell count allows it to be an edge
}

// addTitles records the lines that have content, other than declarations.
func (b *builder) addTitles(preamble []line, hasRowWidth func(line) bool) {
	for _, current := range preamble {
		if current.hasContent() && !declarationPattern().MatchString(current.text) {
			b.titles = append(b.titles, title{line: current, hasRowWidth: hasRowWidth(current)})
		}
	}
}

// listTitles returns the text of each title, without the empty cells that a spreadsheet appends.
func (b *builder) listTitles() (titles []string) {
	for _, title := range b.titles {
		titles = append(titles, strings.Trim(title.text, " \t,;"))
	}
	return titles
}

var (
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
		switch {
		case len(tokens) > 0 && !hasWord,
			hasRowLayout && slices.ContainsFunc(tokens, isNumber),
			hasAdjacentNumbers(cells),
			hasDigit && !prosePattern().MatchString(current.text):
			return newRowError(current, errNotPoint)
		}
	}
	return nil
}

// hasAdjacentNumbers reports whether two consecutive cells could be the coordinates of a point.
func hasAdjacentNumbers(cells []string) bool {
	for i := 1; i < len(cells); i++ {
		if isNumber(cells[i-1]) && isNumber(cells[i]) {
			return true
		}
	}
	return false
}

var errNamedPicture = errors.New("a picture takes marks, not names; write o for each vertex, or list the edges")

// checkStrokeLines rejects a line that has only the strokes / \ and |, and so belongs to a picture.
// If | is the delimiter of the file, a line of | alone is an empty row.
func checkStrokeLines(first line, delimiter rune) error {
	for current := range first.iterateLines() {
		content := strings.TrimSpace(current.text)
		if content == "" || strings.IndexByte("\\/|\xe2", content[0]) < 0 { // \xe2 starts a box-drawing character
			continue
		}
		content = pictureSymbols.Replace(content)
		isEmptyRow := delimiter == '|' && strings.Trim(content, "| \t") == ""
		if strings.Trim(content, "\\/| \t") == "" && !isEmptyRow && !isComment(content) {
			return newRowError(current, errNamedPicture)
		}
	}
	return nil
}

// checkNameTitles rejects a title above a list of names that could be a lone vertex, or a row of a picture.
func (b *builder) checkNameTitles(layout edgeLayout) error {
	for _, title := range b.titles {
		if len(splitTokens(title.text)) == 1 && !prosePattern().MatchString(title.text) {
			return newRowError(title.line, errors.New("it has one name, and an edge has two; start a title with #"))
		}
		// The rows of a picture share no names, so they read as a connected graph only if one row is an edge.
		if len(b.namedEdges) == 1 && layout == (edgeLayout{delimiter: ' '}) {
			return newLineError(title.number, "ambiguous: %s could be a title (start it with #), or the top of a "+
				"picture, but %w", text.QuotePrefix(title.text), errNamedPicture)
		}
	}
	return nil
}

// checkTitleVertices rejects a title that has the name of a vertex, because it could be a row.
func (b *builder) checkTitleVertices() error {
	for _, title := range b.titles {
		if !title.hasRowWidth {
			continue
		}
		cells := splitCells(title.text, findDelimiter(title.text))
		for _, token := range slices.Concat(splitTokens(linkPattern().ReplaceAllString(title.text, " ")), cells) {
			if _, isVertex := b.indexByName[normalizeName(token)]; isVertex {
				return newLineError(title.number, "ambiguous: %s could be a title, or a row with the vertex %q; "+
					"start a title with #, put the header source,target above all edges, or use --input-format adjlist",
					text.QuotePrefix(title.text), token)
			}
		}
	}
	return nil
}

// markedNamePattern matches a cell that starts with a comment marker and continues like a name, such as #2.
var markedNamePattern = compileLazily(`^(#|%|//)[\pL\d]`)

// checkCommentVertices rejects a comment that could be a row of a list of names: its first
// cell is a vertex of the graph, or its first two cells both start with a comment marker.
func (b *builder) checkCommentVertices(first line, delimiter rune) error {
	for current := range first.iterateLines() {
		if !isComment(current.text) || !markedNamePattern().MatchString(strings.TrimSpace(current.text)) {
			continue
		}
		cells := splitCells(linkPattern().ReplaceAllString(current.text, string(delimiter)), delimiter)
		_, isVertex := b.indexByName[normalizeName(strings.TrimSuffix(cells[0], ":"))]
		if isVertex || len(cells) == 2 && markedNamePattern().MatchString(cells[1]) {
			return newLineError(current.number, "ambiguous: %s could be a comment (put a space after its marker), "+
				"or a row (put its names in double quotes)", text.QuotePrefix(current.text))
		}
	}
	return nil
}
