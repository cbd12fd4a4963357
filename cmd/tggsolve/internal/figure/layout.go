package figure

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/spatial/r2"

	"tggsolve/state"
	"tggsolve/state/graph"
	"tggsolve/state/graphio"
)

// A layout positions the vertices in the rectangle from the origin to size, at least 1 apart.
type layout struct {
	positions []r2.Vec
	size      r2.Vec
	edges     [][2]int
}

// A latticeGraph has coordinates: on the square lattice for a polyominoid, and otherwise on the triangular grid.
type latticeGraph interface {
	graph.Graph
	Point(v int) state.Point
}

// computeLayout uses the graph's coordinates if it has any. The graph must be connected if it has none.
func computeLayout(g graph.Graph) layout {
	edges := listEdges(g)
	if lattice, ok := g.(latticeGraph); ok {
		return newLayout(computeLatticePositions(lattice), edges)
	}
	positions := computeRadialPositions(g)
	if g.Len() > 2 && g.Len() <= maxStressVertexCount {
		minimizeStress(g, positions)
	}
	return newLayout(positions, edges)
}

func listEdges(g graph.Graph) [][2]int {
	edges := make([][2]int, 0, g.CountEdges())
	var neighbors []int32
	for v := range g.Len() {
		neighbors = g.AppendNeighbors(neighbors[:0], v)
		for _, u := range neighbors {
			if v < int(u) {
				edges = append(edges, [2]int{v, int(u)})
			}
		}
	}
	return edges
}

// newLayout translates the positions to the origin.
func newLayout(positions []r2.Vec, edges [][2]int) layout {
	low, high := positions[0], positions[0]
	for _, p := range positions {
		low = r2.Vec{X: min(low.X, p.X), Y: min(low.Y, p.Y)}
		high = r2.Vec{X: max(high.X, p.X), Y: max(high.Y, p.Y)}
	}
	for v := range positions {
		positions[v] = r2.Sub(positions[v], low)
	}
	return layout{positions: positions, size: r2.Sub(high, low), edges: edges}
}

func computeLatticePositions(g latticeGraph) []r2.Vec {
	origin := g.Point(0) // subtracted as integers, so that large coordinates lose no digits
	isSquare := graphio.FindLattice(g) == graphio.Square
	positions := make([]r2.Vec, g.Len())
	for v := range positions {
		point := state.Point{X: g.Point(v).X - origin.X, Y: g.Point(v).Y - origin.Y}
		positions[v] = r2.Vec{X: float64(point.X), Y: float64(point.Y)}
		if !isSquare {
			positions[v] = convertGridPoint(point)
		}
	}
	return positions
}

func convertGridPoint(point state.Point) r2.Vec {
	x, y := point.ToCartesian()
	return r2.Vec{X: x, Y: y}
}

// A searchTree is the result of a breadth-first search. A vertex that was not reached has depth -1.
type searchTree struct {
	order, parents, depths []int
}

func searchBreadthFirst(g graph.Graph, root int) searchTree {
	tree := searchTree{
		order:   []int{root},
		parents: slices.Repeat([]int{graph.None}, g.Len()),
		depths:  slices.Repeat([]int{-1}, g.Len()),
	}
	tree.depths[root] = 0
	var neighbors []int32
	for i := 0; i < len(tree.order); i++ {
		v := tree.order[i]
		neighbors = g.AppendNeighbors(neighbors[:0], v)
		for _, u := range neighbors {
			if tree.depths[u] < 0 {
				tree.parents[u] = v
				tree.depths[u] = tree.depths[v] + 1
				tree.order = append(tree.order, int(u))
			}
		}
	}
	return tree
}

func (t searchTree) deepestVertex() int { return t.order[len(t.order)-1] }

// findCenter returns the middle of a long shortest path, which in a tree is a centre.
func findCenter(g graph.Graph) int {
	tree := searchBreadthFirst(g, searchBreadthFirst(g, 0).deepestVertex())
	center := tree.deepestVertex()
	for range tree.depths[center] / 2 {
		center = tree.parents[center]
	}
	return center
}

// computeRadialPositions puts each level of a breadth-first tree on a circle, in linear
// time. Each branch gets a sector in proportion to its leaves, so branches do not interleave.
func computeRadialPositions(g graph.Graph) []r2.Vec {
	tree := searchBreadthFirst(g, findCenter(g))
	leafCounts := make([]float64, g.Len())
	for _, v := range slices.Backward(tree.order[1:]) {
		leafCounts[v] = max(1, leafCounts[v])
		leafCounts[tree.parents[v]] += leafCounts[v]
	}
	leafAngle := 2 * math.Pi / max(2, leafCounts[tree.order[0]])
	sectorStarts := make([]float64, g.Len()) // advanced as each child takes its share
	angles := make([]float64, g.Len())
	radii := make([]float64, tree.depths[tree.deepestVertex()]+1)
	for _, v := range tree.order[1:] {
		sector := leafCounts[v] * leafAngle
		sectorStarts[v] = sectorStarts[tree.parents[v]]
		sectorStarts[tree.parents[v]] += sector
		angles[v] = sectorStarts[v] + sector/2 + math.Pi/2
		// At this radius the sector holds a disc of diameter 1.
		radii[tree.depths[v]] = max(radii[tree.depths[v]], 0.5/math.Sin(min(sector, math.Pi)/2))
	}
	for depth := 1; depth < len(radii); depth++ {
		radii[depth] = max(radii[depth], radii[depth-1]+1)
	}
	positions := make([]r2.Vec, g.Len())
	for v := range positions {
		sin, cos := math.Sincos(angles[v])
		positions[v] = r2.Scale(radii[tree.depths[v]], r2.Vec{X: cos, Y: sin})
	}
	return positions
}
