package compiled

import (
	"slices"

	"tggsolve/internal/numeral"
	"tggsolve/state/graph"
)

// BranchWeight returns the sum of the initial weights on u's side of the tree
// edge from u to v. That is the weight of u whenever it is a leaf attached to v.
func (e *Election) BranchWeight(u, v int) uint32 {
	switch {
	case e.weights == nil:
		return uint32(e.Tree.BranchSize(u, v))
	case int(e.Tree.Parent[u]) == v:
		return e.branchWeights[u]
	}
	return e.TotalWeight - e.branchWeights[v]
}

// LeafRate returns the removal rate of u as a leaf attached to v, multiplied by TimeScale.
// It requires a kind other than [graph.General].
func (e *Election) LeafRate(u, v int) uint32 {
	switch {
	case e.Rate == graph.WeightRate:
		return e.BranchWeight(u, v)
	case e.leafRates == nil:
		return 1
	case int(e.Tree.Parent[u]) == v:
		return e.leafRates[u][0]
	}
	return e.leafRates[v][1]
}

// compileRateLaw tabulates the rate of each directed tree edge. If no time scale makes
// those rates words, or if they depend on the degree, the kind becomes [graph.General].
func (e *Election) compileRateLaw() error {
	switch {
	case e.Transfer != nil && e.Rate.IsBuiltIn():
		e.MaxExitRate = e.TotalWeight
	case e.Rate.ReadsDegree():
		e.Kind = graph.General
	case e.Kind != graph.General:
		fits, err := e.tabulateLeafRates()
		if err != nil && e.Kind == graph.LeafRemoval { // otherwise the weight at which the law fails may never occur
			return err
		}
		if !fits {
			e.Kind = graph.General
		}
	}
	return nil
}

func (e *Election) tabulateLeafRates() (fits bool, err error) {
	tree := e.Tree
	rates := make([][2]graph.Fraction, len(tree.Order))
	timeScale := uint32(1)
	for _, v := range tree.Order[1:] {
		u, parent := int(v), int(tree.Parent[v])
		for direction, weight := range [...]uint32{e.BranchWeight(u, parent), e.BranchWeight(parent, u)} {
			rate, err := e.Rate.ApplyTo(graph.NewInteger(int64(weight)), 0)
			if err != nil {
				return false, err
			}
			if timeScale, fits = ExtendTimeScale(timeScale, rate); !fits {
				return false, nil
			}
			rates[v][direction] = rate
		}
	}
	leafRates := make([][2]uint32, len(rates))
	// maxRates[v] bounds the exit rate of the survivors in the branch of v, while its parent survives.
	maxRates := make([]uint64, len(rates))
	var maxExitRate uint64
	for _, v := range slices.Backward(tree.Order[1:]) {
		for direction, rate := range rates[v] {
			if leafRates[v][direction], fits = ScaleRate(rate, timeScale); !fits {
				return false, nil
			}
		}
		maxRates[v] = max(maxRates[v], uint64(leafRates[v][0]))
		maxRates[tree.Parent[v]] += maxRates[v]
		maxExitRate = max(maxExitRate, maxRates[v]+uint64(leafRates[v][1]), maxRates[tree.Parent[v]])
	}
	if maxExitRate > maxWordRate {
		return false, nil
	}
	e.leafRates, e.TimeScale, e.MaxExitRate = leafRates, timeScale, uint32(max(maxExitRate, 1))
	return true, nil
}

// ExtendTimeScale returns the least multiple of timeScale that makes rate an integer, if that is a word.
func ExtendTimeScale(timeScale uint32, rate graph.Fraction) (extended uint32, fits bool) {
	_, denominator, fits := rate.Words()
	if !fits || denominator > maxWordRate {
		return 0, false
	}
	multiple := uint64(timeScale) / numeral.ComputeGCD(uint64(timeScale), uint64(denominator)) * uint64(denominator)
	return uint32(multiple), multiple <= maxWordRate
}

// ScaleRate returns the positive rate times timeScale, if that is an integer and a word.
func ScaleRate(rate graph.Fraction, timeScale uint32) (scaled uint32, fits bool) {
	numerator, denominator, fits := rate.Words()
	if !fits || numerator|denominator > maxWordRate {
		return 0, false
	}
	if denominator != 1 {
		if timeScale%uint32(denominator) != 0 {
			return 0, false
		}
		timeScale /= uint32(denominator)
	}
	product := numerator * int64(timeScale)
	return uint32(product), product <= maxWordRate
}
