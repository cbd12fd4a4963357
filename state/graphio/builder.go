package graphio

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"tggsolve/internal/limits"
	"tggsolve/internal/traversal"
	"tggsolve/state"
	"tggsolve/state/graph"
)

// A builder collects the vertices, edges and weights that a file lists, in any format.
type builder struct {
	Options
	isDeclared   bool // the file names its coordinates or its lattice
	hasHeading   bool // a line above the list names x and y
	isBareList   bool // the file is plain text that lists names without a header
	hasBarePairs bool // the points are pairs that nothing declares to be points
	isInduced    bool // the file lists no edges, so all neighbouring points are joined

	points     []state.Point // as written
	pointEdges []state.Edge
	edgeLines  []int32 // the line number of each of pointEdges

	names       []string
	indexByName map[string]int
	namedEdges  [][2]int

	weights []vertexWeight
	titles  []title
}

type vertexWeight struct {
	vertex     label
	weight     uint32
	lineNumber int32
}

// internName returns the index of name, which it adds if it is new.
func (b *builder) internName(name string) (int, error) {
	if index, ok := b.indexByName[name]; ok {
		return index, nil
	}
	switch {
	case name == "":
		return 0, errors.New("a vertex name is empty")
	case strings.ContainsRune(name, utf8.RuneError):
		// Distinct names could have been decoded to the same text.
		return 0, fmt.Errorf("the vertex name %q is not valid UTF-8; save the file as UTF-8", name)
	case b.indexByName == nil:
		b.indexByName = map[string]int{}
	}
	b.indexByName[name] = len(b.names)
	b.names = append(b.names, name)
	return len(b.names) - 1, limits.CheckVertexCount(len(b.names))
}

func (b *builder) checkLabelKind(vertex label) error {
	hasPoints := len(b.points)+len(b.pointEdges) > 0
	if vertex.isPoint && len(b.names) > 0 || !vertex.isPoint && hasPoints {
		return fmt.Errorf("the file mixes points with vertex names, at %v; --lattice none reads all as names", vertex)
	}
	return nil
}

func (b *builder) addVertex(vertex label) error {
	if err := b.checkLabelKind(vertex); err != nil {
		return err
	}
	if vertex.isPoint {
		b.points = append(b.points, vertex.point)
		return nil
	}
	_, err := b.internName(vertex.name)
	return err
}

func (b *builder) addEdge(source, target label, lineNumber int) error {
	if source.isPoint != target.isPoint {
		return fmt.Errorf("the edge from %v to %v mixes a point with a vertex name; --lattice none reads both as names",
			source, target)
	}
	if err := b.checkLabelKind(source); err != nil {
		return err
	}
	if source.isPoint {
		b.pointEdges = append(b.pointEdges, state.Edge{A: source.point, B: target.point})
		b.edgeLines = append(b.edgeLines, int32(lineNumber))
		return nil
	}
	u, sourceErr := b.internName(source.name)
	v, targetErr := b.internName(target.name)
	if err := cmp.Or(sourceErr, targetErr); err != nil {
		return err
	}
	if u == v {
		return fmt.Errorf("the edge from %v to itself is a loop", source)
	}
	b.namedEdges = append(b.namedEdges, [2]int{u, v})
	return limits.CheckEdgeCount(len(b.namedEdges))
}

// addParsedEdge adds the edge between two identifiers, which parse reads.
func addParsedEdge[ID any](b *builder, parse func(ID) (label, error), sourceID, targetID ID, lineNumber int) error {
	source, sourceErr := parse(sourceID)
	target, targetErr := parse(targetID)
	if err := cmp.Or(sourceErr, targetErr); err != nil {
		return err
	}
	return b.addEdge(source, target, lineNumber)
}

// addWeight records the initial weight of a vertex that the file also lists.
func (b *builder) addWeight(vertex label, cell string, lineNumber int) error {
	weight, err := parseWeight(cell)
	if err != nil {
		return fmt.Errorf("vertex %v: %w", vertex, err)
	}
	b.weights = append(b.weights, vertexWeight{vertex: vertex, weight: weight, lineNumber: int32(lineNumber)})
	return nil
}

func (b *builder) buildInput() (Input, error) {
	if err := b.validate(); err != nil {
		return Input{}, err
	}
	if b.Lattice == NoLattice && len(b.points)+len(b.pointEdges) > 0 {
		if err := b.convertPointsToNames(); err != nil {
			return Input{}, err
		}
	}
	in := Input{Coords: b.Coords, Titles: b.listTitles()}
	var err error
	switch {
	case len(b.names) > 0:
		in.Graph, err = b.buildNamedGraph()
		in.Names = b.names
		in.Coords = state.Axial
	case len(b.points)+len(b.pointEdges) > 0:
		in.Graph, err = b.buildLatticeGraph(b.Coords, b.Lattice)
		if err != nil {
			err = b.suggestOtherReading(err)
		}
	default:
		err = errEmpty
	}
	if err != nil {
		return Input{}, err
	}
	in.Weights, err = b.buildWeights(in)
	return in, err
}

func (b *builder) buildWeights(in Input) ([]uint32, error) {
	if !slices.ContainsFunc(b.weights, func(w vertexWeight) bool { return w.weight != 1 }) {
		return nil, nil
	}
	weights := make([]uint32, in.Graph.Len())
	for _, entry := range b.weights {
		v := b.indexByName[entry.vertex.name]
		if g, ok := in.Graph.(latticeGraph); ok {
			v = findVertex(g, b.Coords.ToAxial(entry.vertex.point))
		}
		if weights[v] != 0 && weights[v] != entry.weight {
			return nil, newLineError(int(entry.lineNumber),
				"vertex %v has two initial weights, %d and %d", entry.vertex, weights[v], entry.weight)
		}
		weights[v] = entry.weight
	}
	for v := range weights {
		weights[v] = max(weights[v], 1)
	}
	return weights, nil
}

// convertPointsToNames names each vertex of a list of edges after its point.
func (b *builder) convertPointsToNames() error {
	if b.isInduced || b.Format == Picture {
		return errors.New("the file has only points, whose edges need a lattice, so --lattice none does not apply")
	}
	points, edges := b.points, b.pointEdges
	b.points, b.pointEdges = nil, nil
	for i, edge := range edges {
		if err := b.addEdge(label{name: edge.A.String()}, label{name: edge.B.String()}, 0); err != nil {
			return addLineNumber(int(b.edgeLines[i]), err)
		}
	}
	for _, point := range points {
		if _, err := b.internName(point.String()); err != nil {
			return err
		}
	}
	return nil
}

func (b *builder) buildNamedGraph() (*graph.Adjacency, error) {
	if !b.isDeclared && (b.Lattice == Square || b.Coords == state.Offset) {
		return nil, errors.New("the vertices have names and no coordinates, so --coords and --lattice do not apply")
	}
	if err := cmp.Or(b.checkTitleVertices(), b.checkCountRow(), b.checkMissingVertex()); err != nil {
		return nil, err
	}
	b.sortNumberedVertices()
	g, err := graph.NewAdjacency(len(b.names), b.namedEdges)
	if err != nil {
		return nil, err
	}
	unreached := findUnreachedVertex(g)
	if unreached == graph.None {
		return g, nil
	}
	err = fmt.Errorf("the graph is not connected: no path joins %v to %v",
		label{name: b.names[0]}, label{name: b.names[unreached]})
	if b.isBareList {
		err = addHint(err, "a title must start with #, and the header of an edge list is source,target")
	}
	return nil, err
}

// sortNumberedVertices orders the vertices by value if every name is an integer.
func (b *builder) sortNumberedVertices() {
	type numberedVertex struct{ number, index int }
	vertices := make([]numberedVertex, len(b.names))
	for index, name := range b.names {
		number, err := strconv.Atoi(name)
		if err != nil {
			return
		}
		vertices[index] = numberedVertex{number: number, index: index}
	}
	slices.SortFunc(vertices, func(u, v numberedVertex) int {
		return cmp.Or(cmp.Compare(u.number, v.number), u.index-v.index)
	})
	newIndexes := make([]int, len(vertices))
	names := make([]string, len(vertices))
	for newIndex, vertex := range vertices {
		newIndexes[vertex.index] = newIndex
		names[newIndex] = b.names[vertex.index]
	}
	b.names = names
	for i, edge := range b.namedEdges {
		b.namedEdges[i] = [2]int{newIndexes[edge[0]], newIndexes[edge[1]]}
	}
	if len(b.weights) > 0 { // buildWeights is the only later user of indexByName
		for index, name := range names {
			b.indexByName[name] = index
		}
	}
}

// findUnreachedVertex returns the first vertex that no path joins to vertex 0, or [graph.None].
func findUnreachedVertex(g *graph.Adjacency) int {
	search := traversal.Search{Graph: g}
	search.Extend(0, func(int) bool { return true })
	for v := range g.Len() {
		if !search.HasReached(v) {
			return v
		}
	}
	return graph.None
}
