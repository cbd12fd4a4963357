package treeengine

import (
	"context"
	"math/big"
	"slices"

	"tggsolve/ctmc"
	"tggsolve/internal/intern"
	"tggsolve/solve/internal/poly"
	"tggsolve/state/graph"
)

// A branchSolver solves the equation of each directed edge. Polynomials are interned, so
// equal branches are recognised, and each distinct product and equation is computed once.
type branchSolver struct {
	tree       *graph.Tree
	calculator *poly.Calculator

	polys         *intern.Pool[poly.Poly]
	products      map[[2]polyIndex]polyIndex
	branchIndexes map[equation]int32
	branches      []branch
	up, down      []int32 // by vertex: the branch of the edge to its parent, and of the edge from it

	groups []factorGroup // scratch
}

// zeroRate makes [poly.Calculator.Solve] an integral.
var zeroRate = new(big.Rat)

type polyIndex = uint32

// oneIndex is the index of the constant 1.
const oneIndex polyIndex = 0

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
// getRate gives the rate of u as a leaf attached to v.
func solveUpward(
	ctx context.Context, tree *graph.Tree, getRate func(u, v int) uint32, options ctmc.Options,
) (*branchSolver, error) {
	s := &branchSolver{
		tree: tree, calculator: poly.NewCalculator(ctx, options.MemoryLimit), polys: intern.NewPool[poly.Poly](poly.Hasher{}),
		products: map[[2]polyIndex]polyIndex{}, branchIndexes: map[equation]int32{}, up: make([]int32, len(tree.Order)),
	}
	s.polys.Intern(poly.One)
	for i, v := range slices.Backward(tree.Order[1:]) {
		if err := s.calculator.Err(); err != nil {
			return nil, err
		}
		leafCDF := oneIndex
		for _, group := range s.groupChildren(v) {
			leafCDF = s.multiply(leafCDF, s.raiseToPower(group.factor, group.count))
		}
		s.up[v] = s.solveEquation(equation{rate: getRate(int(v), int(tree.Parent[v])), leafCDF: leafCDF})
		if i%progressInterval == 0 {
			options.ReportProgress(int64(len(tree.Order)-i), int64(2*len(tree.Order)))
		}
	}
	return s, s.calculator.Err()
}

// solveBranches solves the edges in both directions.
func solveBranches(ctx context.Context, election *graph.Election, options ctmc.Options) (*branchSolver, error) {
	s, err := solveUpward(ctx, election.Tree, election.LeafRate, options)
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
			rate := election.LeafRate(int(u), int(v))
			s.down[v] = s.solveEquation(equation{rate: rate, leafCDF: groups[group].complement})
		}
		if i%progressInterval == 0 {
			options.ReportProgress(int64(len(s.up)+i), int64(2*len(s.up)))
		}
	}
	s.products = nil
	s.branchIndexes = nil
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

func (s *branchSolver) multiply(a, b polyIndex) polyIndex {
	if a == oneIndex || b == oneIndex {
		return max(a, b)
	}
	key := [2]polyIndex{min(a, b), max(a, b)}
	product, exists := s.products[key]
	if !exists {
		product = s.polys.Intern(s.calculator.Mul(s.polys.Values[a], s.polys.Values[b]))
		s.products[key] = product
	}
	return product
}

func (s *branchSolver) raiseToPower(base polyIndex, exponent int) polyIndex {
	if exponent == 0 {
		return oneIndex
	}
	root := s.raiseToPower(base, exponent/2)
	if exponent%2 == 1 {
		return s.multiply(s.multiply(root, root), base)
	}
	return s.multiply(root, root)
}

func (s *branchSolver) solveEquation(e equation) int32 {
	index, exists := s.branchIndexes[e]
	if !exists {
		rate := big.NewRat(int64(e.rate), 1)
		removalCDF := s.calculator.Solve(rate, s.polys.Values[e.leafCDF].ScaleRat(rate))
		index = int32(len(s.branches))
		s.branches = append(s.branches, branch{equation: e, removalCDF: s.polys.Intern(removalCDF)})
		s.branchIndexes[e] = index
	}
	return index
}

func (s *branchSolver) getRemovalCDF(branchIndex int32) poly.Poly {
	return s.polys.Values[s.branches[branchIndex].removalCDF]
}

// computeLeafProbability returns G − F.
func (s *branchSolver) computeLeafProbability(branchIndex int32) poly.Poly {
	return s.polys.Values[s.branches[branchIndex].leafCDF].Sub(s.getRemovalCDF(branchIndex))
}
