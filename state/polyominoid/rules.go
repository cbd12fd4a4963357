package polyominoid

import (
	"sync"

	"tggsolve/state"
	"tggsolve/state/graph"
)

// Rules returns the rule set "polyominoid", which accepts a [*Graph]. A vertex of degree 1
// is active. So is a vertex with an east neighbour, which is its receiver, and no west
// neighbour, if each of its vertical edges is the west side of a unit square.
//
// Those vertices are the leaves of the tree of [Graph.TreeEdges]. Removing one destroys
// only squares whose west side it also removes, so the rest of the tree is unchanged.
func Rules() graph.RuleSet { return ruleSet{} }

type ruleSet struct{}

func (ruleSet) GetName() string { return "polyominoid" }

func (ruleSet) Compile(g graph.Graph) (graph.Program, error) {
	polyominoid, ok := g.(*Graph)
	if !ok || polyominoid.Len() == 0 {
		return graph.Program{}, &graph.ClassError{
			Class: "a polyominoid", Witness: "its vertices have no coordinates on the square lattice",
		}
	}
	tree, err := graph.NewTree(g.Len(), func(dst []int32, v int) []int32 {
		for d := range polyominoid.TreeEdges(v).All() {
			dst = append(dst, int32(polyominoid.grid.Neighbor(v, d)))
		}
		return dst
	})
	if err != nil {
		return graph.Program{}, err
	}
	rule := &squareRule{graph: polyominoid}
	transfer := &graph.WeightTransfer{
		Graph: g, FindReceiver: rule.findReceiver, AppendDependencies: rule.appendDependencies,
	}
	program := transfer.Program()
	program.Kind, program.Tree = graph.LeafRemoval, tree
	return program, nil
}

// A squareRule evaluates the rules from the survivors, without reading the tree. Its table
// is built on first use, because the tree engine never evaluates a rule.
type squareRule struct {
	graph *Graph

	once     sync.Once
	vertices []vertexRule
}

// A vertexRule holds the vertices that the rules read around one vertex, or [graph.None] for each that is absent.
type vertexRule struct {
	east, north, west, south int32
	northEast, southEast     int32 // the opposite corners of the two squares to the east
}

func (r *squareRule) buildVertexRules() {
	grid := r.graph.grid
	r.vertices = make([]vertexRule, grid.Len())
	for v := range r.vertices {
		findNeighbor := func(u int32, d state.Direction, edges state.DirectionSet) int32 {
			if !edges.Has(d) {
				return graph.None
			}
			return int32(grid.Neighbor(int(u), d))
		}
		edges, squareSides := grid.IncidentEdges(v), r.graph.findSquareSides(v)
		vertex := &r.vertices[v]
		vertex.east = findNeighbor(int32(v), east, edges)
		vertex.north = findNeighbor(int32(v), north, edges)
		vertex.west = findNeighbor(int32(v), west, edges)
		vertex.south = findNeighbor(int32(v), south, edges)
		vertex.northEast = findNeighbor(vertex.east, north, squareSides)
		vertex.southEast = findNeighbor(vertex.east, south, squareSides)
	}
}

func (r *squareRule) appendDependencies(dst []int32, v int) []int32 {
	r.once.Do(r.buildVertexRules)
	vertex := &r.vertices[v]
	dependencies := [...]int32{vertex.east, vertex.north, vertex.west, vertex.south, vertex.northEast, vertex.southEast}
	for _, u := range dependencies {
		if u != graph.None {
			dst = append(dst, u)
		}
	}
	return dst
}

func (r *squareRule) findReceiver(v int, survivors graph.Set) int {
	r.once.Do(r.buildVertexRules)
	vertex := &r.vertices[v]
	isAlive := func(u int32) bool { return u != graph.None && survivors.Has(int(u)) }
	hasNorth, hasWest, hasSouth := isAlive(vertex.north), isAlive(vertex.west), isAlive(vertex.south)
	switch {
	case isAlive(vertex.east):
		if !hasWest && (!hasNorth || isAlive(vertex.northEast)) && (!hasSouth || isAlive(vertex.southEast)) {
			return int(vertex.east)
		}
	case hasNorth && !hasWest && !hasSouth:
		return int(vertex.north)
	case hasWest && !hasNorth && !hasSouth:
		return int(vertex.west)
	case hasSouth && !hasNorth && !hasWest:
		return int(vertex.south)
	}
	return graph.None
}
