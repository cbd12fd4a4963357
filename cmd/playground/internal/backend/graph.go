package backend

import (
	"slices"
	"strings"

	"tggsolve/state"
	"tggsolve/state/graph"
	"tggsolve/state/graphio"
)

// A GraphInfo is what the page shows of a drawing under any rules.
type GraphInfo struct {
	Labels []string `json:"labels"`
	Order  []int    `json:"order"` // in which the command lists the vertices
	File   Download `json:"file"`

	arguments []string // with which the command reads File
}

// A Download is a file that the equivalent command reads.
type Download struct {
	Name    string `json:"name"`
	Content string `json:"content"`
}

// A drawnGraph is a drawing as the command reads it from the downloaded file. Its vertices have
// the command's numbers, which scripts and the order of moves depend on, and not the drawing's indexes.
type drawnGraph struct {
	graphio.Input
	drawing  Drawing
	grid     *state.GridGraph // nil without a lattice
	vertices []int            // by index in the drawing: the vertex of Graph
	indexes  []int            // its inverse
}

// buildGraph requires a valid drawing. It returns nil for an empty one.
func (d Drawing) buildGraph() (*drawnGraph, error) {
	if len(d.Vertices) == 0 {
		return nil, nil
	}
	g := &drawnGraph{drawing: d, indexes: make([]int, len(d.Vertices))}
	var err error
	if lattice, _ := parseChoice("lattice", d.Lattice, lattices); lattice == graphio.NoLattice {
		err = g.buildNamedGraph()
	} else {
		err = g.buildLatticeGraph(lattice)
	}
	if err != nil {
		return nil, err
	}
	weights := make([]uint32, len(d.Vertices))
	for index, v := range g.vertices {
		g.indexes[v], weights[v] = index, max(1, d.Vertices[index].Weight)
	}
	if slices.Max(weights) > 1 {
		g.Weights = weights
	}
	return g, nil
}

func (g *drawnGraph) buildLatticeGraph(lattice graphio.Lattice) (err error) {
	if g.drawing.IsOffset {
		g.Coords = state.Offset
	}
	points := mapSlice(g.drawing.Vertices, Vertex.point)
	edges := mapSlice(g.drawing.Edges, func(edge [2]int) state.Edge {
		return state.Edge{A: points[edge[0]], B: points[edge[1]]}
	})
	if g.grid, err = state.NewGridGraph(edges, points...); err != nil {
		return err
	}
	g.vertices = mapSlice(points, g.grid.FindVertex)
	g.Graph, err = lattice.ClassifyGrid(g.grid)
	return err
}

func (g *drawnGraph) buildNamedGraph() (err error) {
	names := mapSlice(g.drawing.Vertices, func(vertex Vertex) string { return vertex.Name })
	g.Names = sortAsRead(names)
	numbers := map[string]int{}
	for v, name := range g.Names {
		numbers[name] = v
	}
	g.vertices = mapSlice(names, func(name string) int { return numbers[name] })
	edges := mapSlice(g.drawing.Edges, func(edge [2]int) [2]int {
		return [2]int{g.vertices[edge[0]], g.vertices[edge[1]]}
	})
	g.Graph, err = graph.NewAdjacency(len(names), edges)
	return err
}

// rereadNames writes a file with these names, and reads it as the command would. Its graph
// is a path, because the reader rejects a disconnected drawing, and the edges do not affect the names.
func rereadNames(names []string, options graphio.Options) (graphio.Input, error) {
	var edges [][2]int
	for v := 1; v < len(names); v++ {
		edges = append(edges, [2]int{v - 1, v})
	}
	path, err := graph.NewAdjacency(len(names), edges)
	if err != nil {
		return graphio.Input{}, err
	}
	file, err := writeGraphFile(graphio.Input{Graph: path, Names: names})
	if err != nil {
		return graphio.Input{}, err
	}
	return graphio.Decode(file.Name, strings.NewReader(file.Content), options)
}

// sortAsRead returns the names in the reader's order, or unchanged if the reader would alter one.
func sortAsRead(names []string) []string {
	input, err := rereadNames(names, graphio.Options{Lattice: graphio.NoLattice})
	if err != nil || !slices.Equal(slices.Sorted(slices.Values(input.Names)), slices.Sorted(slices.Values(names))) {
		return names
	}
	return input.Names
}

func writeGraphFile(input graphio.Input) (Download, error) {
	var content strings.Builder
	err := graphio.Write(&content, input)
	if strings.HasPrefix(content.String(), "{") {
		return Download{Name: "graph.json", Content: content.String()}, err
	}
	return Download{Name: "graph.txt", Content: content.String()}, err
}

// describe returns nil for nil, which is the empty graph.
func (g *drawnGraph) describe() (*GraphInfo, error) {
	if g == nil {
		return nil, nil
	}
	file, err := writeGraphFile(g.Input)
	if err != nil {
		return nil, err
	}
	info := &GraphInfo{
		Labels: mapSlice(g.vertices, g.Label), Order: mapSlice(g.Order(), g.index), File: file,
		arguments: []string{file.Name},
	}
	if !g.HasPoints() { // a name such as "(0, 1)" would be read as a point
		if input, err := rereadNames(g.Names, graphio.Options{}); err != nil || input.HasPoints() {
			info.arguments = append(info.arguments, "--lattice", graphio.NoLattice.String())
		}
	}
	return info, nil
}

func (g *drawnGraph) index(v int) int { return g.indexes[v] }

// orderByIndex reorders values that are by vertex of g.Graph as the drawing orders its vertices.
func orderByIndex[T any](g *drawnGraph, values []T) []T {
	return mapSlice(g.vertices, func(v int) T { return values[v] })
}
