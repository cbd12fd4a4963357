package graphio

import (
	"encoding/csv"
	"errors"
	"fmt"
	"slices"
	"strings"

	"tggsolve/state/graph"
)

// A columnKind is what the columns of a table describe.
type columnKind uint8

const (
	noColumns        columnKind = iota
	pointColumns                // x, y
	axialColumns                // q, r and perhaps s
	pointEdgeColumns            // x1, y1, x2, y2
	edgeColumns                 // source, target
	unnamedColumns              // the default names of pandas or R
)

// columns says which cells of a record hold what.
type columns struct {
	kind        columnKind
	indexes     []int // in the order that the kind lists them
	weightIndex int   // or graph.None
	width       int
	err         error // why these names cannot be used
}

var (
	// axisPattern matches names such as x, x1, pos_x, posX and "X coordinate".
	axisPattern     = compileLazily(`^(?:.*[^\pL])?([xXyY])(?:[^\pL].*|(?i:coord.*|pos.*))?$|^\p{Ll}+([XY])$`)
	endpointPattern = compileLazily(
		`(?i)\d|'|source|target|from|to|start|end|src|dst|head|tail|^[abuv_]*x[_abuv]*$`)
	defaultNamesPattern = compileLazily(`^(,0,1|,?0,1,2,3|,?V1,V2(,V3,V4)?)$`)

	columnAliases = map[string]string{
		"from": "source", "to": "target", "column": "col", "weights": "weight",
		"initial weight": "weight", "initial_weight": "weight",
	}
)

// parseColumns finds the columns that names describe. The kind is noColumns if they are not a header.
func parseColumns(names []string) columns {
	indexes := map[string][]int{}
	for i, name := range names {
		key := strings.ToLower(strings.Trim(name, " ()[]"))
		if alias, ok := columnAliases[key]; ok {
			key = alias
		}
		indexes[key] = append(indexes[key], i)
		if match := axisPattern().FindStringSubmatch(name); match != nil {
			key = "axis " + strings.ToLower(match[1]+match[2])
			indexes[key] = append(indexes[key], i)
		}
	}
	c := columns{weightIndex: graph.None, width: len(names)}
	selectColumns := func(kind columnKind, first, second string, optional ...string) bool {
		if len(indexes[first]) == 0 || len(indexes[second]) == 0 {
			return false
		}
		c.kind = kind
		for _, key := range append([]string{first, second}, optional...) {
			c.indexes = append(c.indexes, indexes[key]...)
			if len(indexes[key]) > 1 {
				c.err = fmt.Errorf("ambiguous header: it has %d columns for %s", len(indexes[key]), key)
			}
		}
		return true
	}
	xs, ys := indexes["axis x"], indexes["axis y"]
	switch {
	case defaultNamesPattern().MatchString(strings.Join(names, ",")):
		c.kind = unnamedColumns
		c.indexes = []int{0, 1, 2, 3, 4}[len(names)%2 : len(names)] // an odd column is the index
	case len(xs) == 2 && len(ys) == 2 &&
		endpointPattern().MatchString(names[xs[0]]) && endpointPattern().MatchString(names[xs[1]]):
		c.kind = pointEdgeColumns
		c.indexes = []int{xs[0], ys[0], xs[1], ys[1]}
	case selectColumns(edgeColumns, "source", "target"):
		if len(indexes["x"]) > 0 && len(indexes["y"]) > 0 {
			c.err = errors.New("ambiguous header: x,y names points, and source,target names edges; rename one pair")
		}
	case selectColumns(pointColumns, "x", "y"), selectColumns(axialColumns, "q", "r", "s"):
	case selectColumns(pointColumns, "axis x", "axis y"):
	case selectColumns(pointColumns, "row", "col"):
		c.err = errors.New("ambiguous header row,col: rows could count upward or downward, in axial or offset " +
			"coordinates; name the columns x and y, and give --coords")
	}
	if weights := indexes["weight"]; len(weights) > 0 && (c.kind == pointColumns || c.kind == axialColumns) {
		c.weightIndex = weights[0]
		if len(weights) > 1 {
			c.err = fmt.Errorf("ambiguous header: it has %d columns for weight", len(weights))
		}
	}
	return c
}

// A header is a line that names the columns of a table.
type header struct {
	line
	columns
	delimiter rune // of the rows; ' ' stands for any run of spaces and tabs
	firstRow  line
	hasIndex  bool // each row starts with an unnamed index, as R writes them
}

func parseHeader(candidate line) (header, bool) {
	const maxHeaderBytes = 1 << 16
	if len(candidate.text) > maxHeaderBytes {
		return header{}, false
	}
	names := strings.TrimRight(normalizeTypography(candidate.text), " ")
	delimiter := findDelimiter(names)
	if unmarked := strings.TrimLeft(names, "#%/ "); delimiter == ' ' || strings.IndexRune(unmarked, delimiter) > 0 {
		names = unmarked // in "#,x,y", by contrast, # names a column
	}
	h := header{line: candidate, columns: parseColumns(splitCells(names, delimiter)), delimiter: delimiter}
	if h.kind == noColumns && strings.Contains(names, "(") { // as in "Points (y, x)"
		h.columns = parseColumns(splitTokens(names))
		h.delimiter = ' '
	}
	return h, h.kind != noColumns
}

// fitsLines reports whether h is the header of a table that starts in lines, and adapts it to the first row.
func (h *header) fitsLines(lines []line, format Format) bool {
	start := slices.IndexFunc(lines, line.hasContent)
	if start < 0 {
		return false
	}
	h.firstRow = lines[start]
	for i := start + 1; i < len(lines) && hasOpenQuote(removeTrailingComment(h.firstRow.text)); i++ {
		h.firstRow.text += " " + lines[i].text // a quoted cell spans lines
	}
	if next, isHeader := parseHeader(h.firstRow); isHeader && next.kind != unnamedColumns &&
		(h.kind != edgeColumns || next.kind == edgeColumns) {
		return false
	}
	hasNumber := func(l line) bool { return slices.ContainsFunc(splitTokens(l.text), isNumber) }
	rowText := strings.TrimSpace(removeTrailingComment(h.firstRow.text))
	switch {
	case strings.IndexByte(openers, rowText[0]) >= 0:
		return false
	case h.kind != edgeColumns && !slices.ContainsFunc(lines[start:], hasNumber):
		return false // with no numbers below it, "x y" is an edge between the vertices x and y
	case h.kind == pointColumns && h.width == 2 && format == Edges:
		return false
	}
	delimiter := h.delimiter
	if delimiter == ' ' || !strings.ContainsRune(rowText, delimiter) {
		delimiter = findDelimiter(rowText)
	}
	cells := splitCells(removeTrailingComment(h.firstRow.text), delimiter)
	isPlain := !isComment(h.text)
	h.hasIndex = isPlain && len(cells) == h.width+1 && cells[h.width] != ""
	// Under default names, an index and two words are an edge, as in R's write.csv(as_edgelist(g)).
	if h.kind == unnamedColumns && len(cells) == 3 && isNumber(cells[0]) && !slices.ContainsFunc(cells[1:], isNumber) {
		h.kind = edgeColumns
	}
	isDelimited := isPlain && delimiter != ' ' && delimiter == h.delimiter
	h.delimiter = delimiter
	return isDelimited || h.hasIndex || len(cells) == h.width
}

// hasRowWidth reports whether a line has enough cells for a row under h. Between spaces, a
// sentence has as many, so the count must then be that of a row, with at most an index or a weight.
func (h *header) hasRowWidth(l line) bool {
	cells := trimEmptyCells(splitCells(l.text, h.delimiter), 0)
	isSpaced := h.delimiter == ' ' && !linkPattern().MatchString(h.text)
	return len(cells) >= h.width && (!isSpaced || len(cells) <= h.width+1)
}

// namesCoordinatePair reports whether h has the axes side by side, as in "Points (y, x)".
func (h *header) namesCoordinatePair() bool {
	return h.kind != edgeColumns && h.kind != unnamedColumns &&
		max(h.indexes[0]-h.indexes[1], h.indexes[1]-h.indexes[0]) == 1
}

var enclosedPattern = compileLazily(`"[^"]*"|\([^()]*\)|\{.*\}`)

// findDelimiter returns what separates the cells of a line, outside quotes and brackets.
func findDelimiter(s string) rune {
	s = strings.TrimRight(enclosedPattern().ReplaceAllString(s, "_"), " \t")
	for _, delimiter := range "|;\t," {
		if strings.ContainsRune(s, delimiter) && (delimiter != '\t' || strings.Contains(strings.TrimSpace(s), "\t")) {
			return delimiter
		}
	}
	return ' '
}

// normalizeSpaces prepares a line for a CSV reader. Between spaces, "(1, 2)" must stay one cell.
func normalizeSpaces(s string, delimiter rune) string {
	if delimiter == ' ' {
		s = strings.ReplaceAll(s, "\t", " ")
	}
	if delimiter == ' ' && !strings.Contains(s, `"`) {
		s = strings.ReplaceAll(s, ", ", ",")
	}
	return strings.TrimRight(s, " ")
}

func newCSVReader(data string, delimiter rune) *csv.Reader {
	reader := csv.NewReader(strings.NewReader(data))
	reader.Comma = delimiter
	reader.FieldsPerRecord = -1
	reader.TrimLeadingSpace = delimiter != '\t' // with tabs, trimming would merge empty cells
	reader.ReuseRecord = true
	return reader
}

// splitCells returns the cells of one line, without spaces and quotes around them.
func splitCells(s string, delimiter rune) []string {
	reader := newCSVReader(normalizeSpaces(s, delimiter), delimiter)
	reader.LazyQuotes = true
	cells, _ := reader.Read() // with lazy quotes, only an empty line fails
	for i, cell := range cells {
		cells[i] = strings.Trim(cell, " \t'\"")
	}
	return cells
}

// removeTrailingComment cuts a line at its first " # " outside quotes.
func removeTrailingComment(s string) string {
	const marker = " # "
	isInQuotes := false
	for rest := s; ; {
		before, after, hasMarker := strings.Cut(rest, marker)
		if !hasMarker {
			return s
		}
		isInQuotes = isInQuotes != hasOpenQuote(before)
		if !isInQuotes {
			return s[:len(s)-len(marker)-len(after)]
		}
		rest = after
	}
}

// trimEmptyCells removes the empty cells that a spreadsheet appends to a row, down to minCount cells.
func trimEmptyCells(cells []string, minCount int) []string {
	for len(cells) > minCount && cells[len(cells)-1] == "" {
		cells = cells[:len(cells)-1]
	}
	return cells
}
