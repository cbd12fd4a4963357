package rulesearch

import (
	"cmp"
	"slices"

	"tggsolve/proofs"
	"tggsolve/state"
	"tggsolve/state/graph"
)

// exhaustiveTestSize is the vertex count up to which every induced TGG is a test graph.
const exhaustiveTestSize = 5

// listTestGraphs returns every small induced TGG and the smallest graph that
// contains each entry of a table of radius 2, in increasing order of size.
func listTestGraphs() ([]*state.Graph, error) {
	var graphs []*state.Graph
	err := proofs.VisitGraphs(exhaustiveTestSize, false, func(g *state.Graph) error {
		graphs = append(graphs, g)
		return nil
	})
	if err != nil {
		return nil, err
	}
	for _, entry := range newDomain(maxRadius).entries {
		g, err := state.NewGraph(transformPoints(entry.BuildGraph().Points(), 0))
		if err != nil {
			return nil, err
		}
		graphs = append(graphs, g)
	}
	compareGraphs := func(a, b *state.Graph) int { return comparePoints(a.Points(), b.Points()) }
	slices.SortFunc(graphs, compareGraphs)
	return slices.CompactFunc(graphs, func(a, b *state.Graph) bool { return compareGraphs(a, b) == 0 }), nil
}

// transformPoints returns the sorted image of points, translated so that the first is the origin.
func transformPoints(points []state.Point, symmetry state.Symmetry) []state.Point {
	image := make([]state.Point, len(points))
	for i, point := range points {
		image[i] = symmetry.TransformPoint(point)
	}
	slices.SortFunc(image, state.Point.Compare)
	first := image[0]
	for i, point := range image {
		image[i] = state.Point{X: point.X - first.X, Y: point.Y - first.Y}
	}
	return image
}

func comparePoints(a, b []state.Point) int {
	return cmp.Or(len(a)-len(b), slices.CompareFunc(a, b, state.Point.Compare))
}

// A tableRule evaluates a partial table on one test graph, as a [graph.RuleSet] of class
// [graph.General]. It treats an unassigned entry as inactive, and records that it did.
type tableRule struct {
	domain          *domain
	table           table
	graph           *state.Graph
	program         graph.Program // compiled once, because the table changes nothing in it
	unassignedIndex int           // of an unassigned entry that was read, or 0
}

func (r *tableRule) GetName() string { return "candidate" }

func (r *tableRule) Compile(graph.Graph) (graph.Program, error) { return r.program, nil }

func newTableRule(d *domain, g *state.Graph) *tableRule {
	r := &tableRule{domain: d, graph: g}
	r.program = state.NewNeighborhoodTransfer(g, d.outerCellMask, r.findReceiver).Program()
	return r
}

func (r *tableRule) findReceiver(v int, n state.Neighborhood) int {
	if r.unassignedIndex != 0 { // the result will be discarded, so the chain may end at once
		return graph.None
	}
	index := r.domain.findIndex(n.Spokes, n.OuterCells)
	switch value := r.table[index]; value {
	case unassigned:
		r.unassignedIndex = index
		return graph.None
	case inactive:
		return graph.None
	default:
		return r.graph.Neighbor(v, state.Direction(value))
	}
}
