package treeengine

import (
	"slices"

	"tggsolve/internal/interval"
	"tggsolve/internal/poly"
)

// prepareSurvivorDistribution returns a function that sums P_S(t) over the subtrees S of each size.
//
// P_S is a product: G − F for each leaf of S, and F for each removed branch attached to
// an inner vertex. The sum is built from the leaves up, in generating functions whose
// k-th coefficient is for k survivors. Nothing is subtracted, so nothing cancels.
func (s *branchSolver) prepareSurvivorDistribution(finished poly.Poly) func(*poly.TimePoint) []interval.Interval {
	removalCDFs := make([]poly.Evaluator, len(s.branches))
	leafProbabilities := make([]poly.Evaluator, len(s.branches))
	for i := range int32(len(s.branches)) {
		removalCDFs[i] = poly.NewEvaluator(s.findRemovalCDF(i))
		leafProbabilities[i] = poly.NewEvaluator(s.computeLeafProbability(i))
	}
	oneSurvivor := poly.NewEvaluator(finished)
	return func(point *poly.TimePoint) []interval.Interval {
		a := seriesArithmetic{point.Precision}
		evaluate := func(e poly.Evaluator) series { return series{e.Evaluate(point)} }
		removals, leaves := make([]series, len(s.branches)), make([]series, len(s.branches))
		for i := range s.branches {
			removals[i], leaves[i] = evaluate(removalCDFs[i]), evaluate(leafProbabilities[i])
		}
		total := evaluate(oneSurvivor).shiftDegree()
		branchSeries := make([]series, len(s.up)) // the branch of v, given that v and its parent survive
		for _, v := range slices.Backward(s.tree.Order) {
			// The children's branches, by how many of the children survive.
			noChild := series{interval.FromInt64(1)}
			var oneChild, severalChildren series
			var rootedAtV series // the subtrees rooted at v, not counting v
			for _, child := range s.tree.Children(v) {
				removed, surviving := removals[s.up[child]], branchSeries[child]
				branchSeries[child] = nil
				severalChildren = a.add(a.mul(severalChildren, a.add(removed, surviving)), a.mul(oneChild, surviving))
				oneChild = a.add(a.mul(oneChild, removed), a.mul(noChild, surviving))
				noChild = a.mul(noChild, removed)
				rootedAtV = a.add(rootedAtV, a.mul(surviving, leaves[s.down[child]]))
			}
			if v == 0 {
				rootedAtV = a.add(rootedAtV, severalChildren)
			} else {
				rootedAtV = a.add(rootedAtV, a.mul(severalChildren, removals[s.down[v]]))
				withChildren := a.add(oneChild, severalChildren)
				branchSeries[v] = a.add(leaves[s.up[v]], withChildren).shiftDegree()
			}
			total = a.add(total, rootedAtV.shiftDegree())
		}
		return total[1:]
	}
}

// A series is the coefficients of a generating function.
type series []interval.Interval

func (s series) shiftDegree() series { return append(series{interval.FromInt64(0)}, s...) }

type seriesArithmetic struct{ interval.Precision }

func (p seriesArithmetic) add(a, b series) series {
	if len(a) < len(b) {
		a, b = b, a
	}
	sum := slices.Clone(a)
	for k := range b {
		sum[k] = p.Add(a[k], b[k])
	}
	return sum
}

func (p seriesArithmetic) mul(a, b series) series {
	var product series
	for i := range a {
		for j := range b {
			if term := p.Mul(a[i], b[j]); i+j == len(product) {
				product = append(product, term)
			} else {
				product[i+j] = p.Add(product[i+j], term)
			}
		}
	}
	return product
}
