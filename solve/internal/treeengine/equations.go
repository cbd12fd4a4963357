package treeengine

import (
	"cmp"
	"hash/maphash"
	"slices"

	"tggsolve/internal/intern"
	"tggsolve/internal/poly"
	"tggsolve/state/graph"
)

// An inflow is a rate times the polynomial at an index.
type inflow struct {
	source polyIndex
	rate   graph.Fraction
}

// mergeInflows sorts inflows by source, and adds the rates of each source. It overwrites them.
func mergeInflows(inflows []inflow) []inflow {
	slices.SortFunc(inflows, func(a, b inflow) int { return cmp.Compare(a.source, b.source) })
	merged := inflows[:0]
	for _, in := range inflows {
		if last := len(merged) - 1; last >= 0 && merged[last].source == in.source {
			merged[last].rate = merged[last].rate.Add(in.rate)
		} else {
			merged = append(merged, in)
		}
	}
	return merged
}

func sumInflows(c *poly.Calculator, sources []poly.Poly, inflows []inflow) poly.Poly {
	summands := make([]poly.ScaledPoly, len(inflows))
	for i, in := range inflows {
		summands[i] = poly.NewSummand(in.rate, sources[in.source])
	}
	return c.Sum(summands...)
}

type inflowsHasher struct{}

func (inflowsHasher) Hash(hash *maphash.Hash, inflows []inflow) {
	var digest uint64
	for _, in := range inflows {
		numerator, denominator, _ := in.rate.Words()
		digest = intern.MixWords(digest, uint64(in.source), uint64(numerator), uint64(denominator))
	}
	maphash.WriteComparable(hash, digest)
}

func (inflowsHasher) Equal(a, b []inflow) bool { return slices.Equal(a, b) }

// An equationSolver solves each distinct forward equation once.
type equationSolver struct {
	*formulaPool
	equations   *intern.Pool[[]inflow] // the inflows, and then the moment order and the exit rate
	solutions   []polyIndex            // by equation
	derivatives map[polyIndex]polyIndex
}

func newEquationSolver(pool *formulaPool) *equationSolver {
	return &equationSolver{
		formulaPool: pool, equations: intern.NewPool[[]inflow](inflowsHasher{}), derivatives: map[polyIndex]polyIndex{},
	}
}

// allMoments is the momentOrder of a solution that must be right as a function.
const allMoments = -1

// solveEquation returns the P with P' = −exitRate·P + Σ inflows and P(0) = 0. Unless momentOrder is allMoments,
// only the integrals of P against the powers of t up to that order are right. It takes ownership of inflows.
func (s *equationSolver) solveEquation(exitRate graph.Fraction, inflows []inflow, momentOrder int) polyIndex {
	inflows = mergeInflows(inflows)
	index := s.equations.Intern(append(inflows, inflow{source: polyIndex(momentOrder), rate: exitRate}))
	if int(index) < len(s.solutions) {
		return s.solutions[index]
	}
	var p poly.Poly
	if momentOrder == allMoments {
		p = s.calculator.Solve(exitRate.Rat(), s.sumInflows(inflows))
	} else {
		p = s.calculator.SolveForMoments(exitRate.Rat(), s.sumInflows(inflows), momentOrder)
	}
	s.solutions = append(s.solutions, s.intern(p))
	return s.solutions[index]
}

func (s *equationSolver) sumInflows(inflows []inflow) poly.Poly {
	return sumInflows(s.calculator, s.polys.Values, inflows)
}

func (s *equationSolver) differentiate(p polyIndex) polyIndex {
	derivative, exists := s.derivatives[p]
	if !exists {
		derivative = s.intern(s.polys.Values[p].Differentiate())
		s.derivatives[p] = derivative
	}
	return derivative
}
