package graphio

import (
	"cmp"
	"errors"
	"slices"
	"strings"

	"tggsolve/internal/text"
)

var linkPattern = compileLazily(`\s*(<->|-{2,}>?|->|[—→↔])\s*|\s+[-–]\s+`)

var errNotEdge = errors.New("expected a point (x y), or an edge of two names and perhaps a numeric weight; " +
	"other columns need the header source,target, an adjacency list needs --input-format adjlist, and " +
	supportedFormats)

// An edgeLayout is how the rows of an edge list separate their names.
type edgeLayout struct {
	delimiter rune
	hasLinks  bool // as in "a -- b -- c"
}

// readNames reads an edge list or an adjacency list whose vertices are names. first is the
// first line of the file, and lines is its start without blank lines and a Markdown header.
func (b *builder) readNames(first line, lines []line) error {
	lines = slices.DeleteFunc(slices.Clone(lines), func(l line) bool { return isComment(l.text) })
	if b.Format == AdjacencyList {
		return b.readAdjacencyLists(first, lines)
	}
	layout, lastNames := chooseLayout(lines)
	if err := checkStrokeLines(first, layout.delimiter); err != nil {
		return err
	}
	if lastNames == nil {
		return newRowError(lines[0], errNotEdge)
	}
	if err := b.readNamedEdges(lines, layout, lastNames); err != nil {
		return err
	}
	return cmp.Or(b.checkTitleVertices(), b.checkNameTitles(layout), b.checkCommentVertices(first, layout.delimiter))
}

// readNamedEdges reads from the first of lines that is an edge. lastNames is the last edge of lines.
func (b *builder) readNamedEdges(lines []line, layout edgeLayout, lastNames []string) error {
	// If the edges are numbered, a line of two words above them is a title, not an edge.
	// checkTitleVertices later rejects a title that names a vertex.
	isNumbered := isNumber(lastNames[0]) && isNumber(lastNames[1])
	start := slices.IndexFunc(lines, func(l line) bool {
		names := layout.parseNames(l.text)
		return names != nil && (!isNumbered || slices.ContainsFunc(names, isNumber))
	})
	b.addTitles(lines[:start], line.hasContent)
	b.isBareList = true
	filterLine := func(l line) (string, error) {
		cells, err := layout.extractCells(l.text)
		if err != nil {
			return "", newRowError(l, err)
		}
		if layout.delimiter == ' ' && strings.ContainsAny(cells, ",;") && findDelimiter(cells) != ' ' {
			return "", newRowError(l, errors.New("it has a comma or a semicolon, but spaces separate the other rows"))
		}
		return cells, checkCommentMarker(l, layout.delimiter != ' ')
	}
	return visitRecords(lines[start], layout.delimiter, filterLine, func(cells []string, lineNumber int) error {
		names := layout.selectNames(cells)
		if !layout.isEdge(names) {
			return errNotEdge
		}
		for i := 1; i < len(names); i++ {
			if err := addParsedEdge(b, b.parseLabelCell, names[i-1], names[i], lineNumber); err != nil {
				return err
			}
		}
		return nil
	})
}

// chooseLayout returns the layout of most rows, and the names of its last edge. On a tie it
// takes the later row, because a title such as "My graph" can also look like an edge.
func chooseLayout(lines []line) (best edgeLayout, lastNames []string) {
	edgeCounts := map[edgeLayout]int{}
	for _, current := range lines {
		layout := edgeLayout{delimiter: findDelimiter(removeTrailingComment(current.text))}
		if cells, _ := removeAttributes(current.text); linkPattern().MatchString(removeTrailingComment(cells)) {
			layout = edgeLayout{delimiter: '\t', hasLinks: true}
		}
		if names := layout.parseNames(current.text); layout.isEdge(names) {
			edgeCounts[layout]++
			if edgeCounts[layout] >= edgeCounts[best] {
				best, lastNames = layout, names
			}
		}
	}
	return best, lastNames
}

func (l edgeLayout) parseNames(s string) []string {
	cells, _ := l.extractCells(s) // a damaged row is still a row, and readNamedEdges reports it
	return l.selectNames(splitCells(cells, l.delimiter))
}

// extractCells returns the part of a line that holds the cells, separated by the delimiter.
func (l edgeLayout) extractCells(s string) (string, error) {
	if !hasContent(s) {
		return "", nil
	}
	s, err := removeAttributes(s)
	s = removeTrailingComment(s)
	if l.delimiter == '|' { // the left border of a Markdown table
		s = strings.TrimLeft(s, " |")
	}
	if l.hasLinks {
		s = linkPattern().ReplaceAllString(strings.Trim(s, " \t,;"), "\t")
	}
	return s, err
}

// selectNames returns the vertices of a row, which form a path, or nil if the row is no edge.
func (l edgeLayout) selectNames(cells []string) []string {
	cells = trimEmptyCells(cells, 0)
	if len(cells) == 3 && !l.hasLinks && isNumber(cells[2]) {
		cells = cells[:2]
	}
	if len(cells) < 2 || len(cells) > 2 && !l.hasLinks {
		return nil
	}
	return cells
}

// isEdge reports whether names are free of other notations: "x=0, y=1", "- a", "a -> b, c" or "a--b c--d".
func (l edgeLayout) isEdge(names []string) bool {
	for i, name := range names {
		joinsEdges := l.hasLinks &&
			(strings.ContainsAny(name, ",;") || 0 < i && i < len(names)-1 && strings.Contains(name, " "))
		if strings.ContainsAny(name, "={}") || name == "-" || name == "*" || joinsEdges {
			return false
		}
	}
	return names != nil
}

// removeAttributes removes the dictionary that networkx writes after an edge. If more
// than a comment follows the dictionary, it returns an error as well as the text before it.
func removeAttributes(s string) (string, error) {
	start := strings.IndexByte(s, '{')
	if start <= 0 || strings.IndexByte(separators, s[start-1]) < 0 || !isAttributes(s[start:]) ||
		len(removeTrailingComment(s[:start])) < start {
		return s, nil
	}
	cells := strings.TrimRight(s[:start-1], " ,;\t")
	_, rest, err := cutAttributes(s[start:])
	if rest = strings.TrimLeft(rest, " ;"); rest != "" && !isComment(rest) {
		err = errTextAfterAttributes
	}
	return cells, err
}

// commentMarkerPattern matches "a,b #note" and "a,Room # 2", but not "a,b # note" or "a,Room #2".
var commentMarkerPattern = compileLazily(`^[^"]*[^\s,;|"] #(\pL| \d+\s*($|[,;|]))`)

// checkCommentMarker rejects a # that could start a comment or be part of a name. allowsMoreWords says
// that the row stays valid if a word is appended to it; otherwise the count of its cells decides.
func checkCommentMarker(l line, allowsMoreWords bool) error {
	if !allowsMoreWords || !strings.Contains(l.text, " #") || isComment(l.text) ||
		!commentMarkerPattern().MatchString(l.text) {
		return nil
	}
	return newLineError(l.number, "ambiguous: the # in %s could start a comment (move it to its own line), "+
		"or be part of a name (put the name in double quotes)", text.QuotePrefix(l.text))
}

var adjacencyLinkPattern = compileLazily(`\s(<->|--+>?|->)\s`)

// readAdjacencyLists reads rows such as "a b c", "a: b, c" and "a -> b c;".
func (b *builder) readAdjacencyLists(first line, lines []line) error {
	delimiter := ' '
	for i := 0; i < len(lines) && delimiter == ' '; i++ { // a short list may have no delimiter
		delimiter = findDelimiter(strings.TrimRight(lines[i].text, " ;"))
	}
	filterLine := func(l line) (string, error) {
		if !hasContent(l.text) {
			return "", nil
		}
		row := strings.TrimRight(l.text, " ;") + " "
		if cells, _ := removeAttributes(row); cells != row {
			return "", newRowError(l, errors.New("an adjacency list has no attributes; use --input-format edges"))
		}
		if strings.Contains(row, "-") { // the pattern would take a third of the time
			row = adjacencyLinkPattern().ReplaceAllString(row, string(delimiter))
		}
		return strings.Replace(row, ": ", string(delimiter), 1), checkCommentMarker(l, true)
	}
	err := visitRecords(lines[0], delimiter, filterLine, func(cells []string, lineNumber int) error {
		vertex, err := b.parseLabelCell(cells[0])
		if err == nil {
			err = b.addVertex(vertex)
		}
		for _, neighbor := range cells[1:] {
			if err == nil && neighbor != "" {
				err = addParsedEdge(b, b.parseLabelCell, cells[0], neighbor, lineNumber)
			}
		}
		return err
	})
	return cmp.Or(err, b.checkCommentVertices(first, delimiter))
}
