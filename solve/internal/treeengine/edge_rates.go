package treeengine

import (
	"math/big"

	"tggsolve/internal/compiled"
	"tggsolve/internal/numeral"
	"tggsolve/state/graph"
)

// edgeRates gives the rate of each directed tree edge, as an integer over timeScale.
type edgeRates struct {
	election           *compiled.Election
	divisor, timeScale uint32
}

// newTrueRates returns the rates in real time.
func newTrueRates(election *compiled.Election) edgeRates {
	return edgeRates{election: election, divisor: 1, timeScale: election.TimeScale}
}

// newReducedRates returns the rates as coprime integers, and the real length of their unit of time.
// The probabilities of election are the same, and the polynomials are shorter.
func newReducedRates(election *compiled.Election) (rates edgeRates, timeUnit *big.Rat) {
	var divisor uint32
	for _, v := range election.Tree.Order[1:] {
		u, parent := int(v), int(election.Tree.Parent[v])
		for _, rate := range [...]uint32{election.LeafRate(u, parent), election.LeafRate(parent, u)} {
			divisor = uint32(numeral.ComputeGCD(uint64(divisor), uint64(rate)))
		}
		if divisor == 1 {
			break
		}
	}
	rates = edgeRates{election: election, divisor: max(divisor, 1), timeScale: 1}
	return rates, big.NewRat(int64(election.TimeScale), int64(rates.divisor))
}

// leafRate returns the numerator of the rate of u as a leaf attached to v.
func (r edgeRates) leafRate(u, v int) uint32 { return r.election.LeafRate(u, v) / r.divisor }

func (r edgeRates) toFraction(numerator uint32) graph.Fraction {
	rate := graph.NewInteger(int64(numerator))
	if r.timeScale == 1 {
		return rate
	}
	return rate.Quo(graph.NewInteger(int64(r.timeScale)))
}

// expectsSparseFormulas reports whether each rate is the size of its branch, so that each F is likely to have one term.
func (r edgeRates) expectsSparseFormulas() bool {
	tree := r.election.Tree
	if r.election.Rate == graph.WeightRate && r.election.HasUnitWeights() {
		return true
	}
	for _, v := range tree.Order[1:] {
		u, parent := int(v), int(tree.Parent[v])
		if r.timeScale != 1 || int(r.leafRate(u, parent)) != tree.BranchSize(u, parent) ||
			int(r.leafRate(parent, u)) != tree.BranchSize(parent, u) {
			return false
		}
	}
	return true
}
