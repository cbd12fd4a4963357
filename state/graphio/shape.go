package graphio

import (
	"cmp"
	"errors"
	"fmt"
	"strconv"
	"strings"

	"tggsolve/internal/limits"
	"tggsolve/state"
	"tggsolve/state/chordal"
	"tggsolve/state/graph"
	"tggsolve/state/polyominoid"
	"tggsolve/state/tree"
)

// maxRangeLength is the limit on the number of shapes in one range.
const maxRangeLength = 100_000

// graph6Kind is the name of the shape that has graph6 or sparse6 text in place of sizes.
const graph6Kind = "graph6"

// A Shape is a named graph, such as triangle:4, rhombus:2x3 or graph6:CV.
type Shape struct {
	kind       string
	size       int
	secondSize int    // 0 unless it was given
	encoded    string // the text after "graph6:"
}

// A shapeKind builds the shapes of one name. If only one size is given, the second equals it.
type shapeKind struct {
	minSizeCount, maxSizeCount int
	isSeeded                   bool
	build                      func(size, secondSize int, seed uint64) (graph.Graph, error)
}

func newOneSizeKind[G graph.Graph](build func(size int) (G, error)) shapeKind {
	return shapeKind{minSizeCount: 1, maxSizeCount: 1, build: func(size, _ int, _ uint64) (graph.Graph, error) {
		return build(size)
	}}
}

func newTwoSizeKind[G graph.Graph](build func(width, height int) (G, error)) shapeKind {
	return shapeKind{minSizeCount: 1, maxSizeCount: 2, build: func(width, height int, _ uint64) (graph.Graph, error) {
		return build(width, height)
	}}
}

func newSeededKind[G graph.Graph](build func(size int, seed uint64) (G, error)) shapeKind {
	return shapeKind{
		minSizeCount: 1, maxSizeCount: 1, isSeeded: true,
		build: func(size, _ int, seed uint64) (graph.Graph, error) { return build(size, seed) },
	}
}

var shapeKinds = map[string]shapeKind{
	"triangle":  newOneSizeKind(state.Triangle),
	"hexagon":   newOneSizeKind(state.Hexagon),
	"path":      newOneSizeKind(state.Path),
	"star":      newOneSizeKind(tree.NewStar),
	"cycle":     newOneSizeKind(newCycle),
	"complete":  newOneSizeKind(newCompleteGraph),
	"rhombus":   newTwoSizeKind(state.Rhombus),
	"rectangle": newTwoSizeKind(polyominoid.NewRectangle),
	"random":    newSeededKind(state.Random),
	"tree":      newSeededKind(tree.NewRandom),
	"ktree": {
		minSizeCount: 2, maxSizeCount: 2, isSeeded: true,
		build: func(k, size int, seed uint64) (graph.Graph, error) { return chordal.NewRandomKTree(k, size, seed) },
	},
}

func newCycle(vertexCount int) (*graph.Adjacency, error) {
	const minVertexCount = 3
	if vertexCount < minVertexCount {
		return nil, fmt.Errorf("a cycle has at least %d vertices", minVertexCount)
	}
	if err := limits.CheckVertexCount(vertexCount); err != nil {
		return nil, err
	}
	edges := make([][2]int, vertexCount)
	for v := range edges {
		edges[v] = [2]int{v, (v + 1) % vertexCount}
	}
	return graph.NewAdjacency(vertexCount, edges)
}

func newCompleteGraph(vertexCount int) (*graph.Adjacency, error) {
	if err := limits.CheckVertexCount(vertexCount); err != nil {
		return nil, err
	}
	edgeCount := vertexCount * (vertexCount - 1) / 2
	if err := limits.CheckEdgeCount(edgeCount); err != nil {
		return nil, err
	}
	edges := make([][2]int, 0, edgeCount)
	for v := range vertexCount {
		for u := range v {
			edges = append(edges, [2]int{u, v})
		}
	}
	return graph.NewAdjacency(vertexCount, edges)
}

var shapeSizesPattern = compileLazily(`^(\d+)(?:\.\.(\d+))?(?:[x×](\d+)(?:\.\.(\d+))?)?$`)

// IsShape reports whether argument starts with the name of a shape and a colon.
func IsShape(argument string) bool {
	name, _, hasColon := strings.Cut(strings.ToLower(argument), ":")
	_, isKind := shapeKinds[name]
	return hasColon && (isKind || name == graph6Kind)
}

// ParseShapes reads a shape, or a range of shapes such as triangle:2..8.
func ParseShapes(argument string) ([]Shape, error) {
	name, parameters, _ := strings.Cut(argument, ":")
	name, parameters = strings.ToLower(name), strings.TrimSpace(parameters)
	if name == graph6Kind && parameters != "" { // unlike the rest of a shape, this text is case-sensitive
		return []Shape{{kind: name, encoded: parameters}}, nil
	}
	kind := shapeKinds[name]
	match := shapeSizesPattern().FindStringSubmatch(strings.ToLower(parameters))
	sizeCount := 1
	if match != nil && match[3] != "" {
		sizeCount = 2
	}
	if match == nil || sizeCount < kind.minSizeCount || sizeCount > kind.maxSizeCount {
		return nil, fmt.Errorf("%q is not a shape such as triangle:4, rhombus:2x3, hexagon:3, path:5, random:20, "+
			"rectangle:2x3, star:5, tree:20, cycle:6, complete:4, ktree:2x10 or graph6:CV", argument)
	}
	low, high := parseRange(match[1], match[2])
	secondLow, secondHigh := parseRange(match[3], match[4])
	switch {
	case low < 1 || sizeCount == 2 && secondLow < 1:
		return nil, fmt.Errorf("%s: a shape's size must be at least 1", argument)
	case high < low || secondHigh < secondLow:
		return nil, fmt.Errorf("%s: the range is empty", argument)
	case float64(high-low+1)*float64(secondHigh-secondLow+1) > maxRangeLength:
		quantity := "the length of the range " + argument
		return nil, &graph.LimitError{Resource: graph.Size, Quantity: quantity, Limit: maxRangeLength}
	}
	var shapes []Shape
	for i := range high - low + 1 {
		for j := range secondHigh - secondLow + 1 {
			shapes = append(shapes, Shape{kind: name, size: low + i, secondSize: secondLow + j})
		}
	}
	return shapes, nil
}

// parseRange reads two strings of digits. An empty string is 0, and a value too large for an int is the largest.
func parseRange(lowDigits, highDigits string) (low, high int) {
	low, _ = strconv.Atoi(lowDigits)
	high, _ = strconv.Atoi(cmp.Or(highDigits, lowDigits))
	return low, high
}

// String returns the shape as [ParseShapes] reads it.
func (s Shape) String() string {
	if s.kind == graph6Kind {
		return s.kind + ":" + s.encoded
	}
	if s.secondSize != 0 {
		return fmt.Sprintf("%s:%dx%d", s.kind, s.size, s.secondSize)
	}
	return fmt.Sprintf("%s:%d", s.kind, s.size)
}

// IsSeeded reports whether the graph depends on a seed.
func (s Shape) IsSeeded() bool { return shapeKinds[s.kind].isSeeded }

// BuildInput returns the graph. If it depends on seed, the result records that.
func (s Shape) BuildInput(seed uint64) (Input, error) {
	if s.kind == graph6Kind {
		return s.decodeInput()
	}
	kind, ok := shapeKinds[s.kind]
	if !ok {
		return Input{}, errors.New("the Shape is a zero value; create it with ParseShapes")
	}
	g, err := kind.build(s.size, cmp.Or(s.secondSize, s.size), seed)
	if err != nil {
		return Input{}, fmt.Errorf("%v: %w", s, err)
	}
	in := Input{Name: s.String(), Graph: g}
	if kind.isSeeded {
		in.Seed = &seed
	}
	return in, nil
}

// decodeInput returns the graph of a graph6 shape, which must be connected, like that of a file.
func (s Shape) decodeInput() (Input, error) {
	b := new(builder)
	if err := b.addGraph6(s.encoded); err != nil {
		return Input{}, fmt.Errorf("%v: %w", s, err)
	}
	g, err := b.buildNamedGraph()
	if err != nil {
		return Input{}, fmt.Errorf("%v: %w", s, err)
	}
	return Input{Name: s.String(), Graph: g}, nil
}
