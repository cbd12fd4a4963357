package treeengine

import (
	"context"
	"slices"

	"tggsolve/ctmc"
	"tggsolve/internal/poly"
	"tggsolve/internal/work"
)

// A branchSolver solves each distinct equation of a directed edge once.
type branchSolver struct {
	*formulaPool
	tree rootedTree

	branches      []branch
	firstBranches []int32            // by G: 1 + the first branch that has it, or 0; much faster than a map
	otherBranches map[equation]int32 // those with the G of an earlier one
	up, down      []int32            // by vertex: the branch of the edge to its parent, and of the edge from it

	groups []factorGroup // scratch
}

type equation struct {
	rate    uint32
	leafCDF polyIndex // G
}

// A branch is the solution for one directed edge.
type branch struct {
	equation
	removalCDF polyIndex // F
}

// A factorGroup is the children of a vertex that have the same F.
type factorGroup struct {
	factor     polyIndex
	count      int
	complement polyIndex // the product over the other neighbours, for one child of the group
}

// progressInterval is the number of vertices between reports of progress.
const progressInterval = 4096

// solveUpward solves the edges that point towards the root of tree.
func solveUpward(ctx context.Context, tree rootedTree, options ctmc.Options) (*branchSolver, error) {
	s := &branchSolver{
		formulaPool: newFormulaPool(ctx, options.MemoryLimit), tree: tree,
		otherBranches: map[equation]int32{}, up: make([]int32, len(tree.Order)),
	}
	for i, v := range slices.Backward(tree.Order[1:]) {
		if err := s.calculator.Err(); err != nil {
			return nil, err
		}
		leafCDF := oneIndex
		for _, group := range s.groupChildren(v) {
			leafCDF = s.multiply(leafCDF, s.raiseToPower(group.factor, group.count))
		}
		s.up[v] = s.solveEquation(equation{rate: tree.leafRate(int(v), int(tree.Parent[v])), leafCDF: leafCDF})
		if i%progressInterval == 0 {
			work.ReportProgress(options.Progress, int64(len(tree.Order)-i), int64(2*len(tree.Order)))
		}
	}
	return s, s.calculator.Err()
}

// solveBranches solves the edges in both directions.
func solveBranches(ctx context.Context, rates edgeRates, options ctmc.Options) (*branchSolver, error) {
	s, err := solveUpward(ctx, rates.rootAtVertexZero(), options)
	if err != nil {
		return nil, err
	}
	s.down = make([]int32, len(s.up))
	for i, u := range s.tree.Order {
		if err := s.calculator.Err(); err != nil {
			return nil, err
		}
		fromParent := oneIndex
		if i > 0 {
			fromParent = s.branches[s.down[u]].removalCDF
		}
		groups := s.groupChildren(u)
		s.computeComplements(groups, fromParent)
		for _, v := range s.tree.Children(u) {
			group, _ := slices.BinarySearchFunc(groups, s.branches[s.up[v]].removalCDF, compareFactor)
			rate := rates.leafRate(int(u), int(v))
			s.down[v] = s.solveEquation(equation{rate: rate, leafCDF: groups[group].complement})
		}
		if i%progressInterval == 0 {
			work.ReportProgress(options.Progress, int64(len(s.up)+i), int64(2*len(s.up)))
		}
	}
	s.products = nil
	return s, s.calculator.Err()
}

func compareFactor(group factorGroup, factor polyIndex) int { return int(group.factor) - int(factor) }

// groupChildren returns the groups of v in order of factor. They are valid until the next call.
func (s *branchSolver) groupChildren(v int32) []factorGroup {
	s.groups = s.groups[:0]
	for _, child := range s.tree.Children(v) {
		s.groups = append(s.groups, factorGroup{factor: s.branches[s.up[child]].removalCDF, count: 1})
	}
	slices.SortFunc(s.groups, func(a, b factorGroup) int { return compareFactor(a, b.factor) })
	merged := s.groups[:0]
	for _, group := range s.groups {
		if last := len(merged) - 1; last >= 0 && merged[last].factor == group.factor {
			merged[last].count++
		} else {
			merged = append(merged, group)
		}
	}
	return merged
}

// computeComplements uses suffix and prefix products, so it is linear in the degree.
func (s *branchSolver) computeComplements(groups []factorGroup, fromParent polyIndex) {
	suffix := oneIndex
	for i, group := range slices.Backward(groups) {
		groups[i].complement = s.multiply(suffix, s.raiseToPower(group.factor, group.count-1))
		if i > 0 {
			suffix = s.multiply(groups[i].complement, group.factor)
		}
	}
	prefix := fromParent
	for i, group := range groups {
		groups[i].complement = s.multiply(prefix, group.complement)
		if i < len(groups)-1 {
			prefix = s.multiply(prefix, s.raiseToPower(group.factor, group.count))
		}
	}
}

// solveEquation returns the index of the branch.
func (s *branchSolver) solveEquation(e equation) int32 {
	s.firstBranches = append(s.firstBranches, make([]int32, len(s.polys.Values)-len(s.firstBranches))...)
	index := int32(len(s.branches))
	if first := s.firstBranches[e.leafCDF] - 1; first < 0 {
		s.firstBranches[e.leafCDF] = index + 1
	} else if s.branches[first].rate == e.rate {
		return first
	} else if other, exists := s.otherBranches[e]; exists {
		return other
	} else {
		s.otherBranches[e] = index
	}
	removalCDF := s.calculator.ApplyDelay(s.tree.rates.toFraction(e.rate), s.polys.Values[e.leafCDF])
	s.branches = append(s.branches, branch{equation: e, removalCDF: s.intern(removalCDF)})
	return index
}

func (s *branchSolver) findRemovalCDF(branchIndex int32) poly.Poly {
	return s.polys.Values[s.branches[branchIndex].removalCDF]
}

// computeLeafProbability returns G − F.
func (s *branchSolver) computeLeafProbability(branchIndex int32) poly.Poly {
	return s.polys.Values[s.branches[branchIndex].leafCDF].Sub(s.findRemovalCDF(branchIndex))
}
