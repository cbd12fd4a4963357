package treeengine

import (
	"math"
	"slices"

	"tggsolve/solve/internal/poly"
)

const (
	// density is the fraction of the monomials within its degrees that a polynomial has.
	density = 0.6
	// maxTrackedRates is the size above which a set of rates is replaced by a bound on its size.
	maxTrackedRates = 1 << 13
)

// A shape predicts the size of a polynomial from the tree and its rates alone.
type shape struct {
	tDegree, yDegree, vertexCount float64 // yDegree is also the greatest rate
	hasWeightRates                bool    // then no rate repeats, and the powers of y start at vertexCount
	hasFractions                  bool    // the rates are over a common denominator, so they need exponentials

	modeCount float64   // of distinct rates, if the polynomial is in exponentials; otherwise 0
	rates     []float64 // those rates, unless there are more than maxTrackedRates
}

func (s shape) hasModes() bool { return s.modeCount > 0 }

// toModes returns the shape of the same polynomial in exponentials.
func (s shape) toModes() shape {
	if s.hasModes() {
		return s
	}
	s.modeCount = s.yDegree + 1
	for rate := 0.0; rate < s.modeCount && s.modeCount <= maxTrackedRates; rate++ {
		s.rates = append(s.rates, rate)
	}
	return s
}

func (s *shape) setRates(rates []float64) {
	slices.Sort(rates)
	s.rates = slices.Compact(rates)
	s.modeCount = float64(len(s.rates))
	if s.modeCount > maxTrackedRates {
		s.rates = nil
	}
}

// multiply returns the shape of a product.
func (s shape) multiply(other shape) shape {
	if s.vertexCount == 0 {
		return other
	}
	product := shape{
		tDegree:        s.tDegree + other.tDegree,
		yDegree:        s.yDegree + other.yDegree,
		vertexCount:    s.vertexCount + other.vertexCount,
		hasWeightRates: other.hasWeightRates,
		hasFractions:   other.hasFractions,
	}
	if s.fitsPowersOf(other) && other.fitsPowersOf(s) {
		return product
	}
	a, b := s.toModes(), other.toModes()
	product.modeCount = min(a.modeCount*b.modeCount, product.yDegree+1)
	if pairCount := len(a.rates) * len(b.rates); pairCount > 0 && pairCount <= 16*maxTrackedRates {
		sums := make([]float64, 0, pairCount)
		for _, x := range a.rates {
			for _, y := range b.rates {
				sums = append(sums, x+y)
			}
		}
		product.setRates(sums)
	}
	return product
}

func (s shape) fitsPowersOf(other shape) bool {
	if other.hasModes() {
		other.yDegree = 0
	}
	return !s.hasModes() || !s.hasFractions && poly.FitsPowers(s.yDegree, other.yDegree)
}

// divide returns about the shape of the rest of the tree.
func (s shape) divide(part shape) shape {
	rest := shape{
		tDegree:        s.tDegree - part.tDegree,
		yDegree:        max(1, s.yDegree-part.yDegree),
		vertexCount:    s.vertexCount - part.vertexCount,
		hasWeightRates: s.hasWeightRates,
		hasFractions:   s.hasFractions,
	}
	if s.hasModes() {
		rest.modeCount = min(rest.yDegree+1, s.modeCount/part.toModes().modeCount+rest.vertexCount)
	}
	return rest
}

// applyDelay returns the shape of F for a G of shape s. A rate that G already has adds a power of t.
func (s shape) applyDelay(rate float64) shape {
	isRepeated := rate <= s.yDegree
	if s.hasModes() || s.hasFractions || !poly.FitsPowers(rate, s.yDegree) {
		s = s.toModes()
		s.modeCount++
		if s.rates != nil {
			_, isRepeated = slices.BinarySearch(s.rates, rate)
			s.setRates(append(slices.Clip(s.rates), rate))
		}
	}
	if isRepeated {
		s.tDegree++
	}
	s.yDegree = max(s.yDegree, rate)
	s.vertexCount++
	if s.hasModes() && !s.hasFractions && poly.ReturnsToPowers(s.yDegree, s.modeCount) {
		s.modeCount, s.rates = 0, nil
	}
	return s
}

// countMonomials estimates the size of a dense table within the degrees of s.
func (s shape) countMonomials() float64 { return 1 + density*(s.tDegree+1)*s.yDegree }

// estimateSize predicts the terms and a coefficient. Each power of t brings a factor of about
// lcm(1, …, yDegree) into the denominator, and a factorial. With few terms, each brings
// only one factor for each branching on a path, of which a solid shape has about √n.
func (s shape) estimateSize() poly.Size {
	size := poly.Size{Terms: s.countMonomials(), HasModes: s.hasModes()}
	rateBits := math.Log2(1 + s.yDegree)
	switch {
	case s.hasModes():
		// Most coefficients have a factor for each vertex. A few have one for each rate.
		size.Terms = s.modeCount * (1 + density*s.tDegree)
		size.Words = min(2*s.countDenseWords(), 2+rateBits*(s.vertexCount+s.modeCount/4)/64)
		return size
	case s.hasWeightRates:
		size.Terms = 1 + max(0, s.yDegree-s.vertexCount)
	}
	size.Words = min(s.countDenseWords(), 1+size.Terms*rateBits*math.Sqrt(s.vertexCount)/64)
	return size
}

func (s shape) countDenseWords() float64 {
	const lcmBitsPerDegree = 0.7
	lcmCount := s.tDegree + math.Log2(1+s.vertexCount)
	return 1 + (lcmCount*lcmBitsPerDegree*s.yDegree+s.tDegree*math.Log2(1+s.tDegree)/2)/64
}
