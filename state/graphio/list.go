package graphio

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"tggsolve/internal/limits"
	"tggsolve/internal/numeral"
	"tggsolve/internal/text"
	"tggsolve/state"
)

// maxReservedRows bounds the memory that a file of mostly blank lines can reserve.
const maxReservedRows = 1 << 22

// A rowSpan is the run of a builder's points that one row, or one edge of a path, added.
type rowSpan struct{ pointCount, lineNumber int32 }

// A listReader adds rows that have no named columns to a builder. It collects their points first,
// because a row of two points may be an edge, an adjacency list, or part of a list of points.
type listReader struct {
	*builder
	first     line
	isSwapped bool // y precedes x

	firstRow        row // only lineNumber, endsWithComma and isEnclosed
	isLabelled      bool
	spans           []rowSpan
	edgeLineNumber  int // of the first row that must be an edge, or 0
	pointLineNumber int // of the first row that cannot be an edge between points, or 0
}

// readList reads the list that starts at first. A heading may give the order of x and y.
func (b *builder) readList(first line, heading header) error {
	if err := b.applyColumns(heading.columns); err != nil {
		return addLineNumber(heading.number, err)
	}
	b.hasHeading = heading.kind == pointColumns
	if err := b.checkAdjacencyMatrix(first, false); err != nil {
		return err
	}
	first, err := b.resolveDecimalCommas(first)
	if err != nil {
		return err
	}
	isSwapped := heading.kind != noColumns && heading.indexes[0] > heading.indexes[1]
	return (&listReader{builder: b, first: first, isSwapped: isSwapped}).readRows()
}

func (l *listReader) readRows() error {
	if lineNumber, err := scanRows(l.first.rest, l.first.number, l.addRow); err != nil {
		return l.first.locateRowError(lineNumber, err)
	}
	return l.resolveRows()
}

func (l *listReader) addRow(r *row) error {
	if r.isNamedEdge() {
		l.edgeLineNumber = cmp.Or(l.edgeLineNumber, r.lineNumber)
		names := r.words
		for _, n := range r.numbers {
			names = append(names, n.token)
		}
		return addParsedEdge(l.builder, l.parseLabelCell, names[0], names[1], r.lineNumber)
	}
	isEdge, err := r.checkSyntax()
	if err != nil {
		return err
	}
	isLabelled := len(r.words) > 0 || !isEdge && len(r.points) > 0 && len(r.numbers) > 0
	if l.spans == nil {
		l.isLabelled = isLabelled
		l.firstRow = row{lineNumber: r.lineNumber, endsWithComma: r.endsWithComma, isEnclosed: r.isEnclosed}
		// Growing the slices would take a quarter of the time.
		l.spans = make([]rowSpan, 0, min(strings.Count(l.first.rest, "\n")+1, maxReservedRows))
		l.points = make([]state.Point, 0, cap(l.spans)*min(2, max(len(r.points), len(r.numbers)/2)))
	}
	if err := l.checkLabel(r, isLabelled); err != nil {
		return err
	}
	if len(r.points) == 0 {
		for pair := range slices.Chunk(r.numbers, 2) {
			point, err := convertPair(pair)
			if err != nil {
				return err
			}
			r.points = append(r.points, point)
		}
	}
	return l.addPoints(r, isEdge)
}

// checkLabel requires a label on every row or on none, so that a title or a mistyped number is not taken for one.
func (l *listReader) checkLabel(r *row, isLabelled bool) error {
	if isLabelled == l.isLabelled || len(r.points) >= 2 {
		return checkRowLabel(strings.Join(r.words, " "))
	}
	labelled, unlabelled := r.lineNumber, l.firstRow.lineNumber
	if l.isLabelled {
		labelled, unlabelled = unlabelled, labelled
	}
	return newRowError(l.first.findLine(labelled),
		fmt.Errorf("it has a label, and line %d has none; if it is a title, start it with #", unlabelled))
}

// isNamedEdge reports whether r is a tuple such as ('a', 'b'), ('a', 'b', 2.5) or (0, 1, {}).
func (r *row) isNamedEdge() bool {
	startsWithNames := len(r.words) == 2 && len(r.numbers) <= 1 && !r.hasTrailingWord
	isPairWithAttributes := len(r.words)+len(r.numbers) == 2 && r.hasAttributes
	return r.isEnclosed && len(r.points)+r.linkCount == 0 && (startsWithNames || isPairWithAttributes)
}

// checkSyntax checks a row of points, and reports whether it can only be an edge or a path.
func (r *row) checkSyntax() (isEdge bool, err error) {
	pointCount, numberCount := len(r.points), len(r.numbers)
	hasEdgeData := r.hasAttributes || numberCount == 1 || numberCount > 0 && !r.isEnclosed
	switch {
	case len(r.words) > 0 && !r.isEnclosed && pointCount == 0 && numberCount == 0:
		return false, fmt.Errorf("%s %w; edges between names need the header source,target",
			text.QuotePrefix(r.words[0]), errNotNumber)
	case len(r.words) > 0 && (r.isEnclosed || r.hasInnerWord || pointCount == 0 && numberCount < 2):
		return false, fmt.Errorf("%s %w", text.QuotePrefix(r.words[0]), errNotNumber)
	case pointCount == 0 && numberCount == 2 && r.linkCount == 0 && !r.hasAttributes:
		return false, nil
	case pointCount == 0 && numberCount == edgeCoordinateCount && (r.linkCount == 0 || r.linkPosition == 2):
		return true, nil
	case pointCount == 0 && r.linkCount > 0:
		return false, fmt.Errorf(`unexpected "-" after %s; expected a signed integer or an edge separator`,
			numeral.FormatPlural(r.linkPosition, "number", "numbers"))
	case pointCount == 0:
		return false, fmt.Errorf("it has %s, but a point has 2 and an edge has 4; other columns need a header such "+
			"as x,y,weight or source,target,weight, and an adjacency list needs --input-format adjlist",
			numeral.FormatPlural(numberCount, "number", "numbers"))
	case r.linkCount > 0 && pointCount != r.linkCount+1 && pointCount != 2*r.linkCount:
		return false, fmt.Errorf("it has %s for %s", numeral.FormatPlural(pointCount, "point", "points"),
			numeral.FormatPlural(r.linkCount, "edge", "edges"))
	case r.linkCount > 0 || pointCount == 2 && hasEdgeData:
		return true, nil
	case numberCount > 1 || numberCount == 1 && (pointCount > 1 || r.isEnclosed || r.hasTrailingNumber):
		return false, errors.New("a number is outside any point; initial weights need the header x,y,weight")
	case r.hasWeightKey:
		return false, errors.New("initial weights need the header x,y,weight, or node-link JSON")
	}
	return false, nil
}

func (l *listReader) addPoints(r *row, isEdge bool) error {
	if err := l.checkLabelKind(newPointLabel(r.points[0])); err != nil {
		return err
	}
	spanLength, step := len(r.points), len(r.points)
	switch {
	case isEdge:
		l.edgeLineNumber = cmp.Or(l.edgeLineNumber, r.lineNumber)
		spanLength, step = 2, 2
		if len(r.points) == r.linkCount+1 { // a path
			step = 1
		}
	case spanLength != 2:
		l.pointLineNumber = cmp.Or(l.pointLineNumber, r.lineNumber)
	}
	if l.edgeLineNumber > 0 && l.pointLineNumber > 0 {
		return fmt.Errorf("the file mixes edges (line %d) with points (line %d)", l.edgeLineNumber, l.pointLineNumber)
	}
	for i := 0; i+spanLength <= len(r.points); i += step {
		l.points = append(l.points, r.points[i:i+spanLength]...)
		l.spans = append(l.spans, rowSpan{pointCount: int32(spanLength), lineNumber: int32(r.lineNumber)})
	}
	return limits.CheckEdgeCount(len(l.points) / 2)
}

// resolveRows decides whether the rows are points, edges or adjacency lists.
func (l *listReader) resolveRows() error {
	for i := 0; l.isSwapped && i < len(l.points); i++ {
		l.points[i] = state.Point{X: l.points[i].Y, Y: l.points[i].X}
	}
	hasOnlyPairs := l.pointLineNumber == 0
	isOneList := len(l.spans) == len(l.points) || len(l.spans) == 1
	switch {
	case l.edgeLineNumber > 0 && l.Format == Points:
		return newLineError(l.edgeLineNumber, "the rows are edges, but the format is points")
	case l.edgeLineNumber > 0, len(l.spans) == 0, l.Format == AdjacencyList,
		l.Format == Edges && hasOnlyPairs && (len(l.spans) > 1 || !l.firstRow.isEnclosed):
		l.convertSpansToEdges()
		return nil
	case l.Format == Edges && !isOneList:
		return newRowError(l.first.findLine(l.pointLineNumber), errors.New("an edge has 2 points"))
	case l.Format == Points || isOneList:
	case hasOnlyPairs && (!l.firstRow.endsWithComma || hasRepeatedPoint(l.points)):
		l.convertSpansToEdges()
		return nil
	case hasRepeatedPoint(l.points): // as in any adjacency list of a connected graph
		return newLineError(l.firstRow.lineNumber, "ambiguous: these rows of several points could be points "+
			"(--input-format points), or an adjacency list (--input-format adjlist)")
	}
	l.isInduced = true
	return l.resolvePairs(l.first)
}

// convertSpansToEdges reads each span as an adjacency list, which for two points is an edge.
func (l *listReader) convertSpansToEdges() {
	points := l.points
	l.points = nil
	l.pointEdges = make([]state.Edge, 0, len(points)-len(l.spans))
	l.edgeLines = make([]int32, 0, cap(l.pointEdges))
	for _, span := range l.spans {
		if span.pointCount == 1 {
			l.points = append(l.points, points[0])
		}
		for _, neighbor := range points[1:span.pointCount] {
			l.pointEdges = append(l.pointEdges, state.Edge{A: points[0], B: neighbor})
			l.edgeLines = append(l.edgeLines, span.lineNumber)
		}
		points = points[span.pointCount:]
	}
}

func hasRepeatedPoint(points []state.Point) bool {
	return len(slices.Compact(slices.SortedFunc(slices.Values(points), state.Point.Compare))) < len(points)
}
