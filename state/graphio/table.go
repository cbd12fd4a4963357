package graphio

import (
	"cmp"
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"tggsolve/internal/text"
	"tggsolve/state"
	"tggsolve/state/graph"
)

// visitRecords decodes the lines from first on as CSV. It passes each line through
// filterLine, which returns "" to skip it, and each record with its line number to visit.
func visitRecords(first line, delimiter rune, filterLine func(line) (string, error),
	visit func(cells []string, lineNumber int) error,
) error {
	var data strings.Builder
	data.Grow(len(first.rest) + 1)
	hasQuotes, isInQuotes := strings.Contains(first.rest, `"`), false
	for current := range first.iterateLines() {
		var cells string
		if isInQuotes { // a line inside a quoted cell is neither blank nor a comment
			cells = strings.TrimRight(current.text, " ")
		} else {
			filtered, err := filterLine(current)
			if err != nil {
				return err
			}
			cells = normalizeSpaces(removeTrailingComment(filtered), delimiter)
		}
		isInQuotes = hasQuotes && isInQuotes != hasOpenQuote(cells)
		data.WriteString(cells)
		data.WriteByte('\n')
	}
	reader := newCSVReader(data.String(), delimiter)
	for {
		cells, err := reader.Read()
		if errors.Is(err, io.EOF) {
			return nil
		}
		if parseErr, ok := errors.AsType[*csv.ParseError](err); ok {
			return newRowError(first.findLine(first.number+parseErr.StartLine-1), parseErr.Err)
		}
		for i, cell := range cells {
			cells[i] = strings.TrimSpace(cell)
		}
		offset, _ := reader.FieldPos(0)
		lineNumber := first.number + offset - 1
		if err := visit(cells, lineNumber); err != nil {
			return first.locateRowError(lineNumber, err)
		}
	}
}

func hasOpenQuote(s string) bool { return strings.Count(s, `"`)%2 == 1 }

// readTable reads the rows under h.
func (b *builder) readTable(h header) error {
	if err := b.checkColumns(h.columns); err != nil {
		return addLineNumber(h.number, err)
	}
	withoutIndex := *b
	if err := b.readRecords(h, h.newIndexRemover()); err != nil {
		return err
	}
	if h.hasIndex && withoutIndex.fitsWithoutIndex(h) {
		return newLineError(h.number, "ambiguous: the header is one cell short of line %d, so either its first or "+
			"its last cell has no column; name every column", h.firstRow.number)
	}
	if h.kind == unnamedColumns && len(b.points) > 0 {
		return b.resolvePairs(h.line)
	}
	return nil
}

// A cellSelector returns the cells of a row that the header names.
type cellSelector func(cells []string) ([]string, error)

func (b *builder) readRecords(h header, selectCells cellSelector) error {
	table := tableReader{builder: b, columns: h.columns}
	first := line{number: h.number + 1, rest: strings.TrimPrefix(h.rest[len(h.text):], "\n")}
	err := visitRecords(first, h.delimiter, h.filterLine, func(cells []string, lineNumber int) error {
		cells, err := selectCells(cells)
		if err != nil {
			return err
		}
		return table.addRecord(cells, lineNumber)
	})
	if err == nil && table.hasTotalsRow {
		return newRowError(first.findLine(table.lastLineNumber), errTotalsRow)
	}
	return err
}

// newIndexRemover returns a cellSelector that removes the index of each row, if the rows have one.
func (h *header) newIndexRemover() cellSelector {
	isUsed := map[string]bool{}
	return func(cells []string) ([]string, error) {
		if !h.hasIndex {
			return cells, nil
		}
		if len(cells) <= h.width || isUsed[cells[0]] {
			return nil, fmt.Errorf("the header is one cell short of line %d, so each row must start with a distinct "+
				"index; otherwise name every column", h.firstRow.number)
		}
		isUsed[cells[0]] = true
		return cells[1:], checkRowLabel(cells[0])
	}
}

// fitsWithoutIndex reports whether rows that are one cell longer than h could end with an unnamed
// cell, such as a weight, instead of starting with an index. It reads them so into b.
func (b *builder) fitsWithoutIndex(h header) bool {
	cells := splitCells(h.firstRow.text, h.delimiter)
	startsWithNumber := isNumber(cells[0])
	// R quotes its index, and pandas indents the header past its own.
	isSetApart := strings.HasPrefix(h.firstRow.text, `"`) || strings.HasPrefix(h.text, " ")
	if startsWithNumber && (isSetApart || !slices.ContainsFunc(cells[1:], isNumber)) {
		return false
	}
	removeLastCell := func(cells []string) ([]string, error) { return cells[:len(cells)-1], nil }
	return b.readRecords(h, removeLastCell) == nil && (h.kind == edgeColumns || b.isValid())
}

var numberedTagPattern = compileLazily(`^#\d+$`)

// filterLine removes blank lines, comments and repeated headers. It rejects a comment that could be a row.
func (h *header) filterLine(current line) (string, error) {
	switch {
	case isBlank(current.text) || current.text == h.text:
		return "", nil
	case !isComment(current.text) && h.kind == edgeColumns:
		return current.text, checkCommentMarker(current, h.delimiter != ' ')
	case !isComment(current.text):
		return current.text, nil
	}
	cells := splitCells(current.text, h.delimiter)
	indexWidth := 0
	if h.hasIndex {
		indexWidth = 1
	}
	var couldBeRow bool
	switch {
	case len(cells) != indexWidth+h.width:
	case h.kind == edgeColumns:
		couldBeRow = len(cells[0]) > 1 && cells[0][1] != ' '
	default: // the marker must be in a label, since no coordinate starts with one
		couldBeRow = indexWidth+slices.Min(h.indexes) > 0 && isNumber(cells[indexWidth+h.indexes[0]])
	}
	switch {
	case !couldBeRow:
		return "", nil
	case numberedTagPattern().MatchString(cells[0]):
		return current.text, nil
	}
	return "", newLineError(current.number, "ambiguous: %s could be a comment or a row; delete the line, or its #",
		text.QuotePrefix(current.text))
}

// checkColumns reconciles the columns with the options.
func (b *builder) checkColumns(c columns) error {
	holdsEdges := c.kind == edgeColumns || len(c.indexes) == edgeCoordinateCount
	switch {
	case b.Format == Points && holdsEdges:
		return errors.New("the header names edges, but the format is points")
	case b.Format == Edges && !holdsEdges && c.kind != unnamedColumns:
		return errors.New("the header names points, but the format is edges")
	}
	b.isInduced = !holdsEdges
	return b.applyColumns(c)
}

// applyColumns selects axial coordinates for the header q,r.
func (b *builder) applyColumns(c columns) error {
	if c.err != nil || c.kind != axialColumns {
		return c.err
	}
	if b.isDeclared && b.Coords != state.Axial {
		return errors.New("the header q,r names axial coordinates, but the file declares offset coordinates")
	}
	return b.applyDeclaration("coordinates", "axial")
}

// A tableReader adds records with named columns to a builder.
type tableReader struct {
	*builder
	columns

	sum            state.Point // of the points so far
	hadLabel       bool        // the previous row has a cell besides its coordinates and weight
	hasTotalsRow   bool        // the last row has no label, and holds the sums of labelled rows
	lastLineNumber int
}

func (t *tableReader) addRecord(cells []string, lineNumber int) error {
	cells = trimEmptyCells(cells, t.width)
	if len(cells) > t.width || len(cells) <= max(slices.Max(t.indexes), t.weightIndex) {
		return fmt.Errorf("it has %d columns, and the header has %d", len(cells), t.width)
	}
	hasLabel := false
	for i, cell := range cells {
		if cell == "" || i == t.weightIndex || slices.Contains(t.indexes, i) {
			continue
		}
		hasLabel = true
		if err := checkRowLabel(cell); err != nil && t.kind != edgeColumns {
			return err
		}
	}
	if t.kind == edgeColumns {
		source, target := cells[t.indexes[0]], cells[t.indexes[1]]
		if isAttributes(source) || isAttributes(target) {
			return errors.New("attributes in braces are not a vertex name; name every column, or remove the header")
		}
		return addParsedEdge(t.builder, t.parseLabelCell, source, target, lineNumber)
	}
	var values [edgeCoordinateCount]int
	for i, index := range t.indexes {
		var err error
		values[i], err = parseIntegerCell(cells[index])
		if err != nil {
			return cmp.Or(checkRowLabel(cells[index]), err)
		}
	}
	point := state.Point{X: values[0], Y: values[1]}
	if len(t.indexes) == edgeCoordinateCount {
		return t.addEdge(newPointLabel(point), newPointLabel(state.Point{X: values[2], Y: values[3]}), lineNumber)
	}
	if len(t.indexes) > 2 && point.X+point.Y+values[2] != 0 {
		return fmt.Errorf("q + r + s is %d; cube coordinates sum to 0", point.X+point.Y+values[2])
	}
	t.hasTotalsRow = t.hadLabel && !hasLabel && point == t.sum
	t.hadLabel = hasLabel
	t.lastLineNumber = lineNumber
	t.sum = state.Point{X: t.sum.X + point.X, Y: t.sum.Y + point.Y}
	t.points = append(t.points, point)
	if t.weightIndex == graph.None {
		return nil
	}
	return t.addWeight(newPointLabel(point), cells[t.weightIndex], lineNumber)
}
