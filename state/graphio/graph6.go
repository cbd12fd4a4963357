package graphio

import (
	"errors"
	"fmt"
	"strconv"
	"strings"

	"gonum.org/v1/gonum/graph/encoding/graph6"
	"gonum.org/v1/gonum/graph/simple"

	"tggsolve/internal/limits"
	"tggsolve/internal/text"
	"tggsolve/state/graph"
)

// ParseGraph6 decodes one line of a graph6 or sparse6 file. The graph need not be connected.
func ParseGraph6(encoded string) (*graph.Adjacency, error) {
	vertexCount, edges, err := decodeGraph6(encoded)
	if err != nil {
		return nil, err
	}
	return graph.NewAdjacency(vertexCount, edges)
}

// TrimGraph6 removes the spaces and the optional header around a line of a graph6 or sparse6 file.
// It returns "" for a line that is blank or a comment.
func TrimGraph6(s string) string {
	s = strings.TrimPrefix(strings.TrimSpace(s), ">>graph6<<")
	s = strings.TrimPrefix(s, ">>sparse6<<")
	if strings.HasPrefix(s, "#") {
		return ""
	}
	return s
}

func decodeGraph6(encoded string) (vertexCount int, edges [][2]int, err error) {
	trimmed := TrimGraph6(encoded)
	if isSparse6(trimmed) {
		return decodeSparse6(trimmed)
	}
	g := graph6.Graph(trimmed)
	if !graph6.IsValid(g) {
		return 0, nil, fmt.Errorf("%s is not in graph6 or sparse6 format; nauty's copyg -s converts incremental "+
			"sparse6, and underlyingg converts digraph6", text.QuotePrefix(encoded))
	}
	vertexCount = g.Nodes().Len()
	if err := limits.CheckVertexCount(vertexCount); err != nil {
		return 0, nil, err
	}
	for v := range vertexCount {
		for u := range v {
			if g.HasEdgeBetween(int64(u), int64(v)) {
				edges = append(edges, [2]int{u, v})
			}
		}
		if err := limits.CheckEdgeCount(len(edges)); err != nil {
			return 0, nil, err
		}
	}
	return vertexCount, edges, nil
}

// startsWithGraph6 reports whether the first lines that are not comments are graph6 or sparse6, and no picture.
func startsWithGraph6(source string) bool {
	lineCount := 0
	for current := range strings.Lines(source) {
		encoded := TrimGraph6(current)
		if encoded == "" {
			continue
		}
		if isSparse6(encoded) {
			return true
		}
		isLongPictureRow := len(encoded) > 1 && isPictureRow(encoded) // "@" is the graph of one vertex
		if isLongPictureRow || !graph6.IsValid(graph6.Graph(encoded)) {
			return false
		}
		lineCount++
		if lineCount == maxPreambleLines {
			break
		}
	}
	return lineCount > 0
}

func (b *builder) readGraph6(source string) error {
	for current := range (line{number: 1, rest: source}).iterateLines() {
		if TrimGraph6(current.text) == "" {
			continue
		}
		if err := b.addGraph6(current.text); err != nil {
			return addLineNumber(current.number, err)
		}
	}
	return nil
}

// addGraph6 adds the graph of one line of graph6 or sparse6, and names its vertices by their indexes.
func (b *builder) addGraph6(encoded string) error {
	vertexCount, edges, err := decodeGraph6(encoded)
	switch {
	case err != nil:
		return err
	case vertexCount == 0:
		return errors.New("the graph has no vertices")
	case len(b.names) > 0:
		return errors.New("the file has a second graph; expected 1, except in table and census --graphs")
	}
	for v := range vertexCount {
		b.names = append(b.names, strconv.Itoa(v))
	}
	b.namedEdges = edges
	return nil
}

// FormatGraph6 returns g as one line of a graph6 file, without the line end.
// It returns "" for a nil graph.
func FormatGraph6(g graph.Graph) string {
	if g == nil {
		return ""
	}
	undirected := simple.NewUndirectedGraph()
	for v := range g.Len() {
		undirected.AddNode(simple.Node(v))
	}
	for u, v := range (Input{Graph: g}).IterateEdges() {
		undirected.SetEdge(simple.Edge{F: simple.Node(u), T: simple.Node(v)})
	}
	return string(graph6.Encode(undirected))
}
