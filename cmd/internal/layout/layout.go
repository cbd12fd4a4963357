// Package layout positions the vertices of a graph in the plane.
package layout

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/spatial/r2"

	"tggsolve/internal/traversal"
	"tggsolve/state"
	"tggsolve/state/graph"
	"tggsolve/state/graphio"
)

// A Layout positions the vertices in the rectangle from the origin to Size, at least 1 apart.
type Layout struct {
	Positions []r2.Vec
	Size      r2.Vec
	Edges     [][2]int // each with its lower vertex first

	hasClearEdges bool // every straight edge has [Clearance]
}

// A LatticeGraph has coordinates: on the square lattice for a polyominoid, and otherwise on the triangular grid.
type LatticeGraph interface {
	graph.Graph
	Point(v int) state.Point
}

// Compute uses the graph's coordinates if it has any. The graph must be connected if it has none.
func Compute(g graph.Graph) Layout {
	l := Layout{Edges: make([][2]int, 0, g.CountEdges())}
	for u, v := range graph.IterateEdges(g) {
		l.Edges = append(l.Edges, [2]int{u, v})
	}
	if lattice, ok := g.(LatticeGraph); ok {
		l.Positions, l.hasClearEdges = computeLatticePositions(lattice), true
	} else {
		l.Positions = computeRadialPositions(g)
		if g.Len() > 2 && g.Len() <= maxStressVertexCount {
			positions := slices.Clone(l.Positions)
			minimizeStress(g, positions)
			positions, l.hasClearEdges = clearEdges(positions, l.Edges)
			if isTree := len(l.Edges) < g.Len(); l.hasClearEdges || !isTree { // a radial tree needs few detours
				l.Positions = positions
			}
		}
	}
	bounds := computeBounds(l.Positions)
	for v := range l.Positions {
		l.Positions[v] = r2.Sub(l.Positions[v], bounds.Min)
	}
	l.Size = bounds.Size()
	return l
}

func computeBounds(positions []r2.Vec) r2.Box {
	bounds := r2.Box{Min: positions[0], Max: positions[0]}
	for _, p := range positions {
		bounds.Min = r2.Vec{X: min(bounds.Min.X, p.X), Y: min(bounds.Min.Y, p.Y)}
		bounds.Max = r2.Vec{X: max(bounds.Max.X, p.X), Y: max(bounds.Max.Y, p.Y)}
	}
	return bounds
}

func computeLatticePositions(g LatticeGraph) []r2.Vec {
	origin := g.Point(0) // subtracted as integers, so that large coordinates lose no digits
	isSquare := graphio.FindLattice(g) == graphio.Square
	positions := make([]r2.Vec, g.Len())
	for v := range positions {
		point := state.Point{X: g.Point(v).X - origin.X, Y: g.Point(v).Y - origin.Y}
		positions[v] = r2.Vec{X: float64(point.X), Y: float64(point.Y)}
		if !isSquare {
			positions[v] = ConvertGridPoint(point)
		}
	}
	return positions
}

// ConvertGridPoint returns the position of a point of the triangular grid.
func ConvertGridPoint(point state.Point) r2.Vec {
	x, y := point.ToCartesian()
	return r2.Vec{X: x, Y: y}
}

// A SearchTree is the result of a breadth-first search of a connected graph.
type SearchTree struct {
	Order   []int32
	Parents []int // graph.None for the root
	depths  []int
}

func searchBreadthFirst(g graph.Graph, root int) SearchTree {
	search := traversal.Search{Graph: g}
	order := search.Extend(root, func(int) bool { return true })
	tree := SearchTree{Order: order, Parents: make([]int, g.Len()), depths: make([]int, g.Len())}
	for _, v := range tree.Order {
		if tree.Parents[v] = search.Parent(int(v)); int(v) != root {
			tree.depths[v] = tree.depths[tree.Parents[v]] + 1
		}
	}
	return tree
}

func (t SearchTree) deepestVertex() int { return int(t.Order[len(t.Order)-1]) }

// SearchFromCenter starts at the middle of a long shortest path, which in a tree is a centre.
func SearchFromCenter(g graph.Graph) SearchTree {
	tree := searchBreadthFirst(g, searchBreadthFirst(g, 0).deepestVertex())
	center := tree.deepestVertex()
	for range tree.depths[center] / 2 {
		center = tree.Parents[center]
	}
	return searchBreadthFirst(g, center)
}

// computeRadialPositions puts each level of a breadth-first tree on a circle, in linear
// time. Each branch gets a sector in proportion to its leaves, so branches do not interleave.
func computeRadialPositions(g graph.Graph) []r2.Vec {
	tree := SearchFromCenter(g)
	leafCounts := make([]float64, g.Len())
	for _, v := range slices.Backward(tree.Order[1:]) {
		leafCounts[v] = max(1, leafCounts[v])
		leafCounts[tree.Parents[v]] += leafCounts[v]
	}
	leafAngle := 2 * math.Pi / max(2, leafCounts[tree.Order[0]])
	sectorStarts := make([]float64, g.Len()) // advanced as each child takes its share
	angles := make([]float64, g.Len())
	radii := make([]float64, tree.depths[tree.deepestVertex()]+1)
	for _, v := range tree.Order[1:] {
		sector := leafCounts[v] * leafAngle
		sectorStarts[v] = sectorStarts[tree.Parents[v]]
		sectorStarts[tree.Parents[v]] += sector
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
