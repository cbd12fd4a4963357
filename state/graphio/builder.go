package graphio

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"tggsolve/state"
	"tggsolve/state/graph"
	"tggsolve/state/polyominoid"
)

// A builder collects the vertices, edges and weights that a file lists, in any format.
type builder struct {
	Options
	isDeclared bool // the file names its coordinates or its lattice
	hasHeading bool // a line above the list names x and y
	isBareList bool // the file is plain text that lists names without a header
	isInduced  bool // the file lists no edges, so all neighbouring points are joined

	points     []state.Point // as written
	pointEdges []state.Edge
	edgeLines  []int32 // the line number of each of pointEdges

	names       []string
	indexByName map[string]int
	namedEdges  [][2]int

	weights []vertexWeight
	titles  []line // skipped above the data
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
	return len(b.names) - 1, graph.CheckVertexCount(len(b.names))
}

func (b *builder) checkLabelKind(vertex label) error {
	hasPoints := len(b.points)+len(b.pointEdges) > 0
	if vertex.isPoint && len(b.names) > 0 || !vertex.isPoint && hasPoints {
		return fmt.Errorf("the file mixes points with vertex names, at %v", vertex)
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
		return fmt.Errorf("the edge from %v to %v mixes a point with a vertex name", source, target)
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
	return graph.CheckEdgeCount(len(b.namedEdges))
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
	in := Input{Coords: b.Coords}
	var err error
	switch {
	case len(b.names) > 0:
		in.Graph, err = b.buildNamedGraph()
		in.Names = b.names
		in.Coords = state.Axial
	case len(b.points)+len(b.pointEdges) > 0:
		in.Graph, err = b.buildLatticeGraph(b.Coords, b.Lattice)
		if err != nil {
			err = b.suggestOtherGeometry(err)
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

// buildLatticeGraph reads the points in coords. Its errors give them as they were written.
func (b *builder) buildLatticeGraph(coords state.Coords, lattice Lattice) (latticeGraph, error) {
	points := make([]state.Point, len(b.points))
	for i, point := range b.points {
		points[i] = coords.ToAxial(point)
	}
	edges := make([]state.Edge, len(b.pointEdges))
	for i, edge := range b.pointEdges {
		edges[i] = state.Edge{A: coords.ToAxial(edge.A), B: coords.ToAxial(edge.B)}
		if !lattice.areNeighbors(edges[i].A, edges[i].B) {
			geometry := "in " + coords.String() + " coordinates"
			if lattice == Square {
				geometry = "on the square lattice"
			}
			return nil, newLineError(int(b.edgeLines[i]), "the edge from %v to %v is not on the grid: "+
				"they are not neighbours %s", edge.A, edge.B, geometry)
		}
	}
	if !b.isInduced && len(edges) == 0 {
		points = points[:1] // any other point is then found to be isolated
	}
	g, err := newLatticeGraph(lattice, points, edges)
	if shapeErr, ok := errors.AsType[*state.ShapeError](err); ok && lattice == Triangular {
		return nil, errors.New(shapeErr.FormatIn(coords))
	}
	if err != nil || b.isInduced {
		return g, err
	}
	for _, point := range b.points {
		if findVertex(g, coords.ToAxial(point)) == graph.None {
			return nil, fmt.Errorf("the graph is not connected: vertex %v has no edge", point)
		}
	}
	return g, nil
}

// newLatticeGraph returns the graph of the edges, or the graph that the points induce if there are none.
func newLatticeGraph(lattice Lattice, points []state.Point, edges []state.Edge) (latticeGraph, error) {
	switch {
	case lattice == Square && len(edges) > 0:
		return polyominoid.NewGraphFromEdges(edges)
	case lattice == Square:
		return polyominoid.NewGraph(points)
	case len(edges) > 0:
		return state.NewGraphFromEdges(edges)
	}
	return state.NewGraph(points)
}

// fitsGeometry reports whether the points form a valid graph.
func (b *builder) fitsGeometry(coords state.Coords, lattice Lattice) bool {
	_, err := b.buildLatticeGraph(coords, lattice)
	return err == nil
}

// suggestOtherGeometry adds to err the flag under which the points form a valid graph, if there is one.
func (b *builder) suggestOtherGeometry(err error) error {
	_, isLimit := errors.AsType[*graph.LimitError](err)
	if isLimit || b.isDeclared || b.Lattice == Square || b.Format == Picture {
		return err
	}
	// Unit squares are holes on the triangular grid, where each lacks its diagonal.
	if !b.isInduced && b.fitsGeometry(state.Axial, Square) {
		return addHint(err, "the file fits --lattice square")
	}
	otherCoords := state.Axial + state.Offset - b.Coords
	if b.fitsGeometry(otherCoords, Triangular) {
		return addHint(err, "the file fits --coords "+otherCoords.String())
	}
	return err
}

func (b *builder) buildNamedGraph() (*graph.Adjacency, error) {
	if !b.isDeclared && (b.Lattice == Square || b.Coords == state.Offset) {
		return nil, errors.New("the vertices have names and no coordinates, so --coords and --lattice do not apply")
	}
	if err := cmp.Or(b.checkTitles(), b.checkCountRow(), b.checkMissingVertex()); err != nil {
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
	if len(b.weights) > 0 { // only the weights look names up from here on
		for index, name := range names {
			b.indexByName[name] = index
		}
	}
}

// findUnreachedVertex returns the first vertex that no path joins to vertex 0, or [graph.None].
func findUnreachedVertex(g *graph.Adjacency) int {
	isReached := make([]bool, g.Len())
	isReached[0] = true
	queue := make([]int32, 1, g.Len())
	for i := 0; i < len(queue); i++ {
		for _, u := range g.Neighbors(int(queue[i])) {
			if !isReached[u] {
				isReached[u] = true
				queue = append(queue, u)
			}
		}
	}
	return slices.Index(isReached, false)
}
