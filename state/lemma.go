package state

import (
	"cmp"
	"math"
	"slices"
)

// A RuleAnalysis is the result of checking the local lemma on every neighbourhood that a vertex
// can have. Whether a vertex is a leaf, which rule matches it, and whether its removal changes
// the tree depend only on its neighbourhood, so the result holds for TGGs of every size.
// Each list of failures is in increasing order of size.
type RuleAnalysis struct {
	// Tree is the tree on which the rules are leaf removal. If there is none, it is the
	// tree with the fewest failures, preferring one of which only leaves are removed.
	Tree SpanningTree

	CaseCount      int            // of neighbourhoods checked
	LeafCount      int            // of those in which the vertex is a leaf
	InvalidMatches []Neighborhood // (a) fails: a rule matches, but not a leaf with its tree neighbour as receiver
	Missed         []Neighborhood // (b) fails: no rule matches a leaf
	TreeChanges    []Neighborhood // (c) fails: a removal changes which other edges are in the tree
}

// RemovesOnlyLeaves reports whether parts (a) and (c) hold: only leaves are removed,
// each into its tree neighbour. The survivors then determine the weights.
func (a *RuleAnalysis) RemovesOnlyLeaves() bool { return len(a.InvalidMatches)+len(a.TreeChanges) == 0 }

// IsLeafRemoval reports whether all three parts hold, so that the active vertices are exactly the leaves.
func (a *RuleAnalysis) IsLeafRemoval() bool { return a.RemovesOnlyLeaves() && len(a.Missed) == 0 }

// computeCost orders the trees as the field Tree describes. A further failure never lowers it.
func (a *RuleAnalysis) computeCost() int {
	failureCount := len(a.InvalidMatches) + len(a.Missed) + len(a.TreeChanges)
	if a.RemovesOnlyLeaves() {
		return failureCount
	}
	return a.CaseCount + failureCount
}

// canMissLeaf reports whether a subgraph of g can contain a leaf that no rule matches.
func (a *RuleAnalysis) canMissLeaf(g *Graph) bool {
	if len(a.Missed) == 0 {
		return false
	}
	minDegree := a.Missed[0].Spokes.Len()
	for v, edges := range g.incidentEdges {
		if edges.Len() < minDegree {
			continue
		}
		neighborhood := g.Neighborhood(v)
		for _, missed := range a.Missed {
			if missed.isSubsetOf(neighborhood) {
				return true
			}
		}
	}
	return false
}

// Patterns returns the first of the neighbourhoods for each set of incident edges.
func Patterns(neighborhoods []Neighborhood) []Neighborhood {
	isSeen := map[DirectionSet]bool{}
	return slices.DeleteFunc(slices.Clone(neighborhoods), func(n Neighborhood) bool {
		isDuplicate := isSeen[n.Spokes]
		isSeen[n.Spokes] = true
		return isDuplicate
	})
}

// Lemma checks the local lemma against every [SpanningTree]. The result is cached,
// and the caller must not modify it.
func (s *RuleSet) Lemma() *RuleAnalysis {
	s = s.resolveDefault()
	s.analysisOnce.Do(func() { s.analysis = s.findBestAnalysis() })
	return s.analysis
}

func (s *RuleSet) findBestAnalysis() *RuleAnalysis {
	neighborhoods := s.listNeighborhoods()
	var best *RuleAnalysis
	bestCost := math.MaxInt
	for _, tree := range ListSpanningTrees() {
		analysis := s.analyzeTree(tree, neighborhoods, bestCost)
		if analysis == nil {
			continue
		}
		if analysis.IsLeafRemoval() {
			return analysis
		}
		best = analysis
		bestCost = analysis.computeCost()
	}
	for _, failures := range [][]Neighborhood{best.InvalidMatches, best.Missed, best.TreeChanges} {
		slices.SortStableFunc(failures, func(a, b Neighborhood) int {
			return cmp.Or(
				a.Spokes.Len()-b.Spokes.Len(),
				a.LinkEdges.Len()+a.OuterCells.Len()-b.LinkEdges.Len()-b.OuterCells.Len(),
			)
		})
	}
	return best
}

// listNeighborhoods returns every neighbourhood that the trees or the rules can distinguish.
// A side that lacks an incident edge matters only to a rule that tests its outer cell.
func (s *RuleSet) listNeighborhoods() (neighborhoods []Neighborhood) {
	var testedSides [AllDirections + 1]DirectionSet // by incident edges
	for _, rule := range s.rules {
		testedSides[rule.Neighbours] |= rule.Requires | rule.Forbids
	}
	for incidentEdges := range AllDirections.IterateSubsets() {
		innerSides := incidentEdges.Sides()
		for linkEdges := range (innerSides | testedSides[incidentEdges]).IterateSubsets() {
			for outerCells := range (linkEdges & innerSides).IterateSubsets() {
				neighborhoods = append(neighborhoods, Neighborhood{
					Spokes: incidentEdges, LinkEdges: linkEdges, OuterCells: outerCells | linkEdges&^innerSides,
				})
			}
		}
	}
	return neighborhoods
}

// analyzeTree returns nil as soon as the cost of the analysis reaches costLimit.
func (s *RuleSet) analyzeTree(tree SpanningTree, neighborhoods []Neighborhood, costLimit int) *RuleAnalysis {
	a := &RuleAnalysis{Tree: tree, CaseCount: len(neighborhoods)}
	for _, n := range neighborhoods {
		treeEdges, rule := tree.selectEdges(n), s.FindRule(n)
		isLeaf := treeEdges.Len() == 1
		if isLeaf {
			a.LeafCount++
		}
		if rule == nil && isLeaf {
			a.Missed = append(a.Missed, n)
		}
		if rule != nil && treeEdges != 1<<rule.To {
			a.InvalidMatches = append(a.InvalidMatches, n)
		}
		if rule != nil && tree.isChangedByRemoval(n) {
			a.TreeChanges = append(a.TreeChanges, n)
		}
		if a.computeCost() >= costLimit {
			return nil
		}
	}
	return a
}
