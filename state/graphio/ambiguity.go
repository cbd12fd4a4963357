package graphio

import (
	"fmt"
	"slices"
	"strconv"

	"tggsolve/state"
	"tggsolve/state/graph"
)

var defaultHeaderPattern = compileLazily(`^"?0"?[,;\t]"?1"?\s*$`)

// resolvePairs decides whether b.points, whose first row is first, are points or numbered edges.
func (b *builder) resolvePairs(first line) error {
	if b.Format == Edges || b.Lattice == NoLattice && b.Format != Points && !b.hasHeading {
		return b.convertPairsToEdges(first)
	}
	if b.Format == Points || b.hasHeading || b.isDeclared {
		return nil
	}
	b.hasBarePairs = true
	// --coords offset and --lattice square apply only to points, so either one declares the pairs to be points.
	couldBeEdges := b.Coords == state.Axial && b.Lattice == Triangular && isNumberedGraph(b.points)
	if defaultHeaderPattern().MatchString(first.text) && b.hasOptionalFirstRow() {
		edgesReading := ""
		if couldBeEdges {
			edgesReading = ", an edge (--input-format edges)"
		}
		return newLineError(first.number, "ambiguous: the row 0,1 could be a point (--input-format points)%s, or "+
			"pandas' default header (replace it with x,y or source,target)", edgesReading)
	}
	switch {
	case !couldBeEdges:
		return nil
	case b.fitsGeometry(state.Axial, Triangular) || b.fitsGeometry(state.Offset, Triangular):
		return newLineError(first.number, "ambiguous: the rows could be points (add the header x,y, or use "+
			"--input-format points), or a numbered edge list (add the header source,target, "+
			"or use --input-format edges)")
	}
	return b.convertPairsToEdges(first)
}

// hasOptionalFirstRow reports whether the rows after the first are a valid graph that lacks it.
func (b *builder) hasOptionalFirstRow() bool {
	rest := builder{Options: b.Options, points: b.points[1:], isInduced: true}
	return len(rest.points) > 0 && !slices.Contains(rest.points, b.points[0]) &&
		(rest.fitsGeometry(b.Coords, b.Lattice) || isNumberedGraph(rest.points))
}

// isNumberedGraph reports whether the pairs are the edges of a connected graph without loops,
// whose vertices are consecutive non-negative numbers.
func isNumberedGraph(pairs []state.Point) bool {
	lowest, highest := pairs[0].X, pairs[0].X
	for _, pair := range pairs {
		if pair.X == pair.Y {
			return false
		}
		lowest = min(lowest, pair.X, pair.Y)
		highest = max(highest, pair.X, pair.Y)
	}
	if lowest < 0 || highest-lowest > len(pairs) {
		return false
	}
	edges := make([][2]int, len(pairs))
	for i, pair := range pairs {
		edges[i] = [2]int{pair.X - lowest, pair.Y - lowest}
	}
	g, err := graph.NewAdjacency(highest-lowest+1, edges)
	return err == nil && findUnreachedVertex(g) == graph.None
}

func (b *builder) convertPairsToEdges(first line) error {
	pairs := b.points
	b.points = nil
	b.isInduced = false
	b.isBareList = true
	for _, pair := range pairs {
		if err := b.addEdge(label{name: strconv.Itoa(pair.X)}, label{name: strconv.Itoa(pair.Y)}, 0); err != nil {
			return addLineNumber(first.number, err)
		}
	}
	return nil
}

// checkAdjacencyMatrix rejects a symmetric matrix of 0 and 1 with a zero diagonal. With
// four rows it could be edges, and with two it is the same graph as its points.
func (b *builder) checkAdjacencyMatrix(first line, hasIndex bool) error {
	// A matrix of more than maxMatrixBytes needs no check: the list reader rejects a row of so many numbers.
	const minMatrixSize, maxMatrixBytes = 3, 1 << 18
	if b.Format != Auto || b.isDeclared || len(first.rest) > maxMatrixBytes {
		return nil
	}
	var matrix [][]number
	_, err := scanRows(first.rest, first.number, func(r *row) error {
		switch {
		case hasIndex && len(r.points) > 0:
			r.points = r.points[1:]
		case hasIndex && len(r.words) == 0:
			r.numbers = r.numbers[1:]
		}
		matrix = append(matrix, slices.Clone(r.numbers))
		if len(r.numbers) < len(matrix) || r.linkCount+len(r.points) > 0 {
			return errStopScanning
		}
		return nil
	})
	if err != nil || len(matrix) < minMatrixSize || !isAdjacencyMatrix(matrix) {
		return nil //nolint:nilerr // the rows are no matrix, and the list reader reports any error in them
	}
	if len(matrix) == edgeCoordinateCount {
		return newLineError(first.number, "ambiguous: the rows could be edges x1 y1 x2 y2 (--input-format edges), "+
			"or an adjacency matrix (which is not supported; write it as an edge list)")
	}
	return addLineNumber(first.number, newUnsupportedFormatError("an adjacency matrix"))
}

func isAdjacencyMatrix(matrix [][]number) bool {
	for i, entries := range matrix {
		if len(entries) != len(matrix) || entries[i].value != 0 {
			return false
		}
		for j, entry := range entries[:i] {
			if entry.value != matrix[j][i].value || entry.value != 0 && entry.value != 1 {
				return false
			}
		}
	}
	return true
}

// checkCountRow rejects a list of numbered edges whose first row could be its counts of vertices and edges.
// It must precede sortNumberedVertices, so that names[0] and names[1] are the first row.
func (b *builder) checkCountRow() error {
	if !b.isBareList || len(b.namedEdges) < 2 || b.names[1] != strconv.Itoa(len(b.namedEdges)-1) {
		return nil
	}
	isEndpoint := map[int]bool{}
	for _, edge := range b.namedEdges[1:] {
		isEndpoint[edge[0]] = true
		isEndpoint[edge[1]] = true
	}
	if b.names[0] != strconv.Itoa(len(isEndpoint)) {
		return nil
	}
	return fmt.Errorf("ambiguous: the first row, %s %s, could be an edge (add the header source,target above it), "+
		"or the counts of vertices and edges (replace it with that header)", b.names[0], b.names[1])
}

// missingValues are what pandas, R and spreadsheets write for a number that is absent.
const missingValues = `nan|<?na>?|n/a|null|none|-?inf`

var missingValuePattern = compileLazily(`(?i)^(` + missingValues + `)$`)

// checkMissingVertex rejects a missing value among vertices that are otherwise numbered.
func (b *builder) checkMissingVertex() error {
	var missing []string
	for _, name := range b.names {
		if _, err := strconv.Atoi(name); err == nil {
			continue
		}
		if !missingValuePattern().MatchString(name) {
			return nil
		}
		missing = append(missing, name)
	}
	if len(missing) == 0 || len(missing) == len(b.names) {
		return nil
	}
	return fmt.Errorf("ambiguous: among numbered vertices, %q could be a missing value (delete its rows), "+
		"or a vertex (rename it)", missing[0])
}

var (
	decimalCommaRowPattern = compileLazily(
		`^\s*(-?\d+,\d+([eE][-+]?\d+)?[;\t ]+-?\d+,\d+([eE][-+]?\d+)?|"-?\d+,\d+"[,;\t ]+"-?\d+,\d+")[,;\t ]*$`)
	decimalCommaWeightPattern = compileLazily(`^([^;\t]*\pL[^;\t]*[;\t]){2}-?\d+,\d+[;\t ]*$`)
	decimalCommaPattern       = compileLazily(`(\d),(\d)`)
)

// resolveDecimalCommas rewrites rows such as 1,0;2,0 with decimal points if they are points rather than edges.
func (b *builder) resolveDecimalCommas(first line) (line, error) {
	if b.Format == Auto && decimalCommaWeightPattern().MatchString(first.text) {
		return first, newLineError(first.number, "ambiguous: the rows could be edges whose weights have decimal "+
			"commas (--input-format edges), or labelled points (--input-format points)")
	}
	if b.Format == Edges || !decimalCommaRowPattern().MatchString(normalizeTypography(first.text)) {
		return first, nil
	}
	rewritten := first
	rewritten.rest = decimalCommaPattern().ReplaceAllString(first.rest, "$1.$2")
	isValid := func(data line, format Format) bool {
		list := listReader{builder: &builder{Options: b.Options}, first: data}
		list.Format = format
		return list.readRows() == nil && len(list.spans) > 0 && list.fitsGeometry(b.Coords, b.Lattice)
	}
	switch {
	case b.Format != Points && !isValid(rewritten, Points):
		return first, nil
	case b.Format != Points && isValid(first, Edges):
		return first, newLineError(first.number, "ambiguous: the rows could be edges (--input-format edges), "+
			"or points with decimal commas (--input-format points)")
	}
	return rewritten, nil
}
