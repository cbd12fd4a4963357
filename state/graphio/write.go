package graphio

import (
	"bufio"
	"bytes"
	"encoding/json/jsontext"
	"encoding/json/v2"
	"errors"
	"fmt"
	"io"
	"iter"
	"slices"
	"strconv"

	"tggsolve/state"
)

// Write writes a file that [Decode] reads back with the same vertices, edges,
// coordinates and weights, whatever the coordinates in its options.
//
// An induced lattice graph is a picture if that keeps its coordinates and is not
// mostly blank, and otherwise a point list. Other graphs are edge lists, or
// node-link JSON if they have names or weights that an edge list cannot hold.
func Write(w io.Writer, in Input) error {
	if err := in.validate(); err != nil {
		return err
	}
	buffer := bufio.NewWriter(w)
	g, hasPoints := in.Graph.(latticeGraph)
	switch {
	case hasPoints && g.IsInduced():
		in.writePoints(buffer, g)
	case in.Weights == nil && in.Graph.CountEdges() > 0 && (hasPoints || in.isNumbered()):
		in.writeEdges(buffer)
	default:
		if err := in.writeNodeLink(buffer); err != nil {
			return err
		}
	}
	return buffer.Flush()
}

func (in Input) validate() error {
	if in.Graph == nil || in.Graph.Len() == 0 {
		return errors.New("the input's Graph is nil or has no vertices")
	}
	vertexCount := in.Graph.Len()
	switch {
	case in.Coords > state.Offset:
		return fmt.Errorf("the input's Coords is %d; expected axial or offset", in.Coords)
	case in.Names != nil && len(in.Names) != vertexCount, in.Weights != nil && len(in.Weights) != vertexCount:
		return fmt.Errorf("the input has %d names and %d weights for %d vertices",
			len(in.Names), len(in.Weights), vertexCount)
	case slices.Contains(in.Weights, 0):
		return errors.New("an initial weight is 0; expected a positive integer")
	case slices.Contains(in.Names, "") || len(slices.Compact(slices.Sorted(slices.Values(in.Names)))) < len(in.Names):
		return errors.New("a vertex name is empty or repeated")
	}
	return nil
}

// isNumbered reports whether each vertex's name is its index.
func (in Input) isNumbered() bool {
	for v, name := range in.Names {
		if name != strconv.Itoa(v) {
			return false
		}
	}
	return true
}

// IterateEdges yields each edge once, with its lower vertex first.
func (in Input) IterateEdges() iter.Seq2[int, int] {
	return func(yield func(int, int) bool) {
		var neighbors []int32
		for v := range in.Graph.Len() {
			neighbors = in.Graph.AppendNeighbors(neighbors[:0], v)
			slices.Sort(neighbors)
			for _, u := range neighbors {
				if int(u) > v && !yield(v, int(u)) {
					return
				}
			}
		}
	}
}

// declaration returns the key and value that name the geometry of a lattice graph.
func (in Input) declaration() (key, value string) {
	if lattice, _ := in.Lattice(); lattice == Square {
		return "lattice", lattice.String()
	}
	return "coordinates", in.Coords.String()
}

func (in Input) writeDeclaration(w *bufio.Writer) {
	key, value := in.declaration()
	fmt.Fprintf(w, "# %s: %s\n", key, value)
}

func (in Input) writePoints(w *bufio.Writer, g latticeGraph) {
	lattice, _ := in.Lattice()
	var picture []byte
	if in.Weights == nil && (in.Coords == state.Axial || lattice == Square) {
		picture = formatPicture(g, lattice)
	}
	if picture == nil || lattice == Square {
		in.writeDeclaration(w)
	}
	if picture != nil {
		w.Write(picture)
		return
	}
	if in.Weights != nil {
		w.WriteString("x y weight\n")
	}
	for _, v := range in.Order() {
		point := in.Point(v)
		fmt.Fprint(w, point.X, point.Y)
		if in.Weights != nil {
			fmt.Fprint(w, " ", in.Weights[v])
		}
		w.WriteByte('\n')
	}
}

// formatPicture returns the rows of g, staggered on the triangular lattice. It returns
// nil if the least x and y are not 0, or if the picture would be mostly blank.
func formatPicture(g latticeGraph, lattice Lattice) []byte {
	const smallPictureArea, maxAreaPerVertex = 2000, 8
	getColumn := func(p state.Point) int {
		if lattice == Square {
			return 2 * p.X
		}
		return 2*p.X + p.Y
	}
	first := g.Point(0)
	minY, maxY := first.Y, first.Y
	minColumn, maxColumn := getColumn(first), getColumn(first)
	for v := range g.Len() {
		point := g.Point(v)
		minY, maxY = min(minY, point.Y), max(maxY, point.Y)
		minColumn, maxColumn = min(minColumn, getColumn(point)), max(maxColumn, getColumn(point))
	}
	if first.X != 0 || minY != 0 || (maxY+1)*(maxColumn-minColumn+1) > smallPictureArea+maxAreaPerVertex*g.Len() {
		return nil
	}
	rows := make([][]byte, maxY+2) // the empty last row ends the line above it
	for v := range g.Len() {       // in order of x, so each row fills from the left
		point := g.Point(v)
		row := &rows[maxY-point.Y]
		*row = append(*row, bytes.Repeat([]byte{' '}, getColumn(point)-minColumn-len(*row))...)
		*row = append(*row, 'o')
	}
	return bytes.Join(rows, []byte{'\n'})
}

func (in Input) writeEdges(w *bufio.Writer) {
	separator := " "
	if in.HasPoints() {
		in.writeDeclaration(w)
		separator = " -- "
	} else {
		w.WriteString("source target\n")
	}
	for u, v := range in.IterateEdges() {
		w.WriteString(in.Label(u) + separator + in.Label(v) + "\n")
	}
}

func (in Input) writeNodeLink(w *bufio.Writer) error {
	file := nodeLinkFile{Graph: map[string]any{}}
	if key, value := in.declaration(); in.HasPoints() {
		file.Graph[key] = value
	}
	file.Nodes = make([]nodeLinkNode, in.Graph.Len())
	for v := range file.Nodes {
		node := &file.Nodes[v]
		var err error
		if in.HasPoints() {
			node.ID = fmt.Appendf(nil, "[%d,%d]", in.Point(v).X, in.Point(v).Y)
		} else {
			node.ID, err = jsontext.AppendQuote(nil, in.Label(v))
		}
		if err != nil {
			return fmt.Errorf("the vertex name %q: %w", in.Label(v), err)
		}
		if in.Weights != nil {
			node.Weight = strconv.AppendUint(nil, uint64(in.Weights[v]), 10)
		}
	}
	for u, v := range in.IterateEdges() {
		file.Edges = append(file.Edges, nodeLinkEdge{Source: file.Nodes[u].ID, Target: file.Nodes[v].ID})
	}
	if err := json.MarshalWrite(w, file, jsontext.SpaceAfterColon(true), jsontext.SpaceAfterComma(true)); err != nil {
		return err
	}
	return w.WriteByte('\n')
}
