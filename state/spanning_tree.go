package state

import (
	"errors"
	"math/bits"
	"slices"

	"tggsolve/internal/enum"
	"tggsolve/state/graph"
)

// A TreeFamily is a definition of a spanning tree, up to the symmetries of the grid. In each,
// every cell omits one of its edges. docs/proof.md proves that the other edges span every TGG.
type TreeFamily uint8

// The families, in their base orientation. The up cell at v is {v, v+E, v+NE}, and the down cell is {v, v+E, v+SE}.
const (
	// StandardFamily is the paper's. The down cell at v omits the E edge of v. The up cell
	// omits the NE edge if the down cell exists, and otherwise the E edge.
	StandardFamily TreeFamily = iota
	// Radius1Family omits the NE edge of v from the up cell at v, and the E edge from the down cell.
	Radius1Family
	// ThirdFamily omits the NE edge of v from the up cell at v. The down cell omits the
	// E edge if the up cell at v+SE exists, and otherwise the SE edge.
	ThirdFamily
)

// String returns "standard", "radius-1" or "third".
func (f TreeFamily) String() string { return enum.Format(f, "standard", "radius-1", "third") }

// An omissionRule selects the edge that a cell omits. A cell has one edge parallel
// to each axis, so a direction or its reverse identifies an edge.
type omissionRule struct {
	testedEdge          Direction // across which another cell is present or absent
	ifPresent, ifAbsent Direction
}

// omissionRules holds, by family, the rules of the up cell and of the down cell.
var omissionRules = [...][2]omissionRule{
	StandardFamily: {{testedEdge: E, ifPresent: NE, ifAbsent: E}, {ifPresent: E, ifAbsent: E}},
	Radius1Family:  {{ifPresent: NE, ifAbsent: NE}, {ifPresent: E, ifAbsent: E}},
	ThirdFamily:    {{ifPresent: NE, ifAbsent: NE}, {testedEdge: NE, ifPresent: E, ifAbsent: SE}},
}

// An innerCellRule is an omissionRule in terms of the neighbourhood of one corner of the cell.
type innerCellRule struct {
	testedInnerCell, testedOuterCell DirectionSet // both are empty if the rule is unconditional
	ifPresent, ifAbsent              DirectionSet // the omitted incident edge; empty for the link edge
	isTestedByOuterCell              bool
}

func newInnerCellRule(family TreeFamily, symmetry Symmetry, side Direction) innerCellRule {
	// Up cells lie on the even sides of a hexagon, and down cells on the odd sides.
	rule, outerRule := omissionRules[family][side%2], omissionRules[family][1-side%2]
	findIncidentEdge := func(edge Direction) DirectionSet {
		return DirectionSet(0).With(edge).With(edge.Reverse()) & DirectionSet(0b11).rotate(int(side))
	}
	result := innerCellRule{
		ifPresent:           symmetry.TransformDirections(findIncidentEdge(rule.ifPresent)),
		ifAbsent:            symmetry.TransformDirections(findIncidentEdge(rule.ifAbsent)),
		isTestedByOuterCell: outerRule.ifPresent != outerRule.ifAbsent && findIncidentEdge(outerRule.testedEdge) == 0,
	}
	switch testedEdge := findIncidentEdge(rule.testedEdge); {
	case rule.ifPresent == rule.ifAbsent:
	case testedEdge == 0:
		result.testedOuterCell = symmetry.TransformSides(1 << side)
	case testedEdge.Has(side):
		result.testedInnerCell = symmetry.TransformSides(1 << side.Rotate(-1))
	default:
		result.testedInnerCell = symmetry.TransformSides(1 << side.Rotate(1))
	}
	return result
}

func (r *innerCellRule) findOmittedEdge(innerCells, outerCells DirectionSet) DirectionSet {
	if innerCells&r.testedInnerCell|outerCells&r.testedOuterCell != 0 {
		return r.ifPresent
	}
	return r.ifAbsent
}

type treeDefinition struct {
	family    TreeFamily
	symmetry  Symmetry
	cellRules [DirectionCount]innerCellRule // by side
}

// treeDefinitions holds each distinct image of each family, starting with the standard tree.
var treeDefinitions = buildTreeDefinitions()

func buildTreeDefinitions() (definitions []treeDefinition) {
	for family := range TreeFamily(len(omissionRules)) {
		for symmetry := range SymmetryCount {
			definition := treeDefinition{family: family, symmetry: symmetry}
			for side := range DirectionCount {
				image := bits.TrailingZeros8(uint8(symmetry.TransformSides(1 << side)))
				definition.cellRules[image] = newInnerCellRule(family, symmetry, side)
			}
			isEqual := func(other treeDefinition) bool { return other.cellRules == definition.cellRules }
			if !slices.ContainsFunc(definitions, isEqual) {
				definitions = append(definitions, definition)
			}
		}
	}
	return definitions
}

// A SpanningTree is a [TreeFamily] in one orientation. It selects a spanning tree of every TGG.
type SpanningTree struct{ index uint8 }

// StandardTree is the paper's standard spanning tree, and the zero SpanningTree.
var StandardTree SpanningTree

// ListSpanningTrees returns every family in each of its distinct orientations.
func ListSpanningTrees() []SpanningTree {
	trees := make([]SpanningTree, len(treeDefinitions))
	for i := range trees {
		trees[i].index = uint8(i)
	}
	return trees
}

// Family returns the family of t.
func (t SpanningTree) Family() TreeFamily { return treeDefinitions[t.index].family }

// Symmetry returns the least symmetry that maps the base orientation of the family to t.
func (t SpanningTree) Symmetry() Symmetry { return treeDefinitions[t.index].symmetry }

// String returns a phrase such as "the standard tree" or "the third tree rotated by 180°".
func (t SpanningTree) String() string {
	name := "the " + t.Family().String() + " tree"
	if t.Symmetry() != 0 {
		name += " " + t.Symmetry().String()
	}
	return name
}

// selectEdges returns the incident edges that belong to t.
func (t SpanningTree) selectEdges(n Neighborhood) DirectionSet {
	cellRules := &treeDefinitions[t.index].cellRules
	edges, innerCells := n.Spokes, n.innerCells()
	for rest := innerCells; rest != 0; rest &= rest - 1 {
		edges &^= cellRules[bits.TrailingZeros8(uint8(rest))].findOmittedEdge(innerCells, n.OuterCells)
	}
	return edges
}

// isChangedByRemoval reports whether removing the vertex changes which of the other edges belong to t.
// That happens if an inner cell omits its link edge, or if an outer cell tests for an inner cell.
func (t SpanningTree) isChangedByRemoval(n Neighborhood) bool {
	for side := range n.innerCells().All() {
		rule := &treeDefinitions[t.index].cellRules[side]
		omitsLinkEdge := rule.findOmittedEdge(n.innerCells(), n.OuterCells) == 0
		if omitsLinkEdge || rule.isTestedByOuterCell && n.OuterCells.Has(side) {
			return true
		}
	}
	return false
}

// Edges returns the directions of the edges of v that belong to t.
func (t SpanningTree) Edges(g *GridGraph, v int) DirectionSet {
	if edges := g.incidentEdges[v]; edges.Sides() == 0 {
		return edges
	}
	return t.selectEdges(g.Neighborhood(v))
}

// HasEdge reports whether g has an edge from v in direction d that belongs to t.
func (t SpanningTree) HasEdge(g *GridGraph, v int, d Direction) bool { return t.Edges(g, v).Has(d) }

// Build returns the tree that t selects in g, in linear time.
func (t SpanningTree) Build(g *Graph) (*graph.Tree, error) {
	if g.Len() == 0 {
		return nil, errors.New("the graph is nil or has no vertices")
	}
	// Neighbourhoods are read in index order, which has better locality than depth-first order.
	treeEdges := make([]DirectionSet, g.Len())
	for v := range treeEdges {
		treeEdges[v] = t.Edges(g.GridGraph, v)
	}
	return graph.NewTree(g.Len(), func(dst []int32, v int) []int32 { return g.appendNeighborsIn(dst, v, treeEdges[v]) })
}
