package graphio

import (
	"slices"
	"strings"

	"tggsolve/internal/limits"
	"tggsolve/state"
)

const strokes = `-/\|`

// A position locates a character of a picture. Rows count downward from 0.
type position struct{ row, column int }

// A strokeDirection is a way in which an edge leaves its upper or left mark.
type strokeDirection struct {
	stroke        byte
	advance       position    // from one character of the edge to the next
	staggeredStep state.Point // in axial coordinates
	cartesianStep state.Point // in a picture whose columns are values of x
}

var strokeDirections = []strokeDirection{
	{'-', position{0, 1}, state.Point{X: 1}, state.Point{X: 1}},
	{'|', position{1, 0}, state.Point{Y: -1}, state.Point{Y: -1}},
	{'\\', position{1, 1}, state.Point{X: 1, Y: -1}, state.Point{X: 1, Y: -1}},
	{'\\', position{1, 2}, state.Point{X: 1, Y: -1}, state.Point{X: 1, Y: -1}},
	{'/', position{1, -1}, state.Point{Y: -1}, state.Point{X: -1, Y: -1}},
	{'/', position{1, -2}, state.Point{Y: -1}, state.Point{X: -1, Y: -1}},
}

// A drawnEdge joins two marks, given by their indexes in reading order.
type drawnEdge struct {
	from, to  int32
	direction *strokeDirection
}

// A strokeReader reads a picture that draws its edges. Each edge is one lattice
// step, whatever its length, so the strokes alone give the coordinates.
type strokeReader struct {
	rows   []line
	isUsed [][]bool   // by position: the character is part of an edge
	marks  []position // in reading order
	edges  []drawnEdge
}

func (b *builder) readStrokes(rows []line) error {
	r := strokeReader{rows: rows, isUsed: make([][]bool, len(rows))}
	if err := r.findEdges(); err != nil {
		return err
	}
	isStaggered := b.Lattice == Triangular &&
		!slices.ContainsFunc(r.edges, func(e drawnEdge) bool { return e.direction.stroke == '|' })
	points, err := r.locateMarks(isStaggered)
	if err != nil {
		return err
	}
	b.points = points
	b.translateToOrigin(isStaggered)
	for _, edge := range r.edges {
		b.pointEdges = append(b.pointEdges, state.Edge{A: points[edge.from], B: points[edge.to]})
		b.edgeLines = append(b.edgeLines, int32(rows[r.marks[edge.from].row].number))
	}
	return nil
}

// character returns the byte at p, or 0 outside the picture.
func (r *strokeReader) character(p position) byte {
	if p.row >= len(r.rows) || p.column < 0 || p.column >= len(r.rows[p.row].text) {
		return 0
	}
	return r.rows[p.row].text[p.column]
}

func (r *strokeReader) newError(p position, cause string) error {
	return newLineError(r.rows[p.row].number, "the %c in column %d %s", r.character(p), p.column+1, cause)
}

func (r *strokeReader) findEdges() error {
	for i, row := range r.rows {
		r.isUsed[i] = make([]bool, len(row.text))
		for column, c := range []byte(row.text) {
			if isMark(c) {
				r.marks = append(r.marks, position{i, column})
			}
		}
		if err := limits.CheckVertexCount(len(r.marks)); err != nil {
			return err
		}
	}
	for from := range r.marks {
		for i := range strokeDirections {
			if err := r.traceEdge(from, &strokeDirections[i]); err != nil {
				return err
			}
		}
	}
	for i, row := range r.rows {
		for column, c := range []byte(row.text) {
			if !r.isUsed[i][column] && strings.IndexByte(strokes, c) >= 0 {
				return r.newError(position{i, column}, "is not on a straight line between two marks")
			}
		}
	}
	return nil
}

// traceEdge adds the edge that leaves a mark in one direction, if the picture draws it.
func (r *strokeReader) traceEdge(from int, direction *strokeDirection) error {
	var buffer [8]position
	path := buffer[:0]
	end := r.marks[from]
	for {
		end = position{end.row + direction.advance.row, end.column + direction.advance.column}
		if c := r.character(end); c == direction.stroke || c == '.' {
			path = append(path, end)
		} else if c != ' ' || direction.stroke != '-' { // only a horizontal edge may have spaces
			break
		}
	}
	if len(path) == 0 || !isMark(r.character(end)) {
		return nil
	}
	for _, p := range path {
		if r.isUsed[p.row][p.column] {
			return r.newError(p, "is ambiguous: it lies between two pairs of marks")
		}
		r.isUsed[p.row][p.column] = true
	}
	to, _ := slices.BinarySearchFunc(r.marks, end, func(p, q position) int {
		if p.row != q.row {
			return p.row - q.row
		}
		return p.column - q.column
	})
	r.edges = append(r.edges, drawnEdge{from: int32(from), to: int32(to), direction: direction})
	return nil
}

// locateMarks follows the edges from the first mark, which it puts at the origin.
func (r *strokeReader) locateMarks(isStaggered bool) ([]state.Point, error) {
	incidentEdges := make([][]int32, len(r.marks))
	for i, edge := range r.edges {
		incidentEdges[edge.from] = append(incidentEdges[edge.from], int32(i))
		incidentEdges[edge.to] = append(incidentEdges[edge.to], int32(i))
	}
	points := make([]state.Point, len(r.marks))
	isLocated := make([]bool, len(r.marks))
	isLocated[0] = true
	isOccupied := map[state.Point]bool{{}: true}
	for queue := []int32{0}; len(queue) > 0; queue = queue[1:] {
		v := queue[0]
		for _, i := range incidentEdges[v] {
			edge := r.edges[i]
			u, step := edge.to, edge.direction.cartesianStep
			if isStaggered {
				step = edge.direction.staggeredStep
			}
			if u == v {
				u, step = edge.from, state.Point{X: -step.X, Y: -step.Y}
			}
			point := state.Point{X: points[v].X + step.X, Y: points[v].Y + step.Y}
			switch {
			case isLocated[u] && points[u] == point:
				continue
			case isLocated[u] || isOccupied[point]:
				return nil, r.newError(r.marks[u], "has no lattice point of its own if every edge is one step long")
			}
			points[u], isLocated[u], isOccupied[point] = point, true, true
			queue = append(queue, u)
		}
	}
	if v := slices.Index(isLocated, false); v >= 0 {
		return nil, r.newError(r.marks[v], "is not connected to the first mark; a picture with strokes has only "+
			"the edges that it draws")
	}
	return points, nil
}
