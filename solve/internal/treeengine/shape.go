package treeengine

import (
	"math"
	"slices"

	"tggsolve/internal/poly"
)

const (
	// density is the fraction of the monomials within its degrees that a polynomial has.
	density = 0.6
	// maxTrackedRates is the size above which a set of rates is replaced by a bound on its size.
	maxTrackedRates = 1 << 13
	// maxTrackedRatesInPowers is the same while the set only matters for a later change of form.
	maxTrackedRatesInPowers = 16
)

// A shape predicts the size of a polynomial from the tree and its rates alone.
type shape struct {
	tDegree, yDegree, vertexCount float64 // yDegree is also the greatest rate
	hasWeightRates                bool    // then no rate repeats, and the powers of y start at vertexCount
	hasFractions                  bool    // the rates are over a common denominator, so they need exponentials

	modeCount float64   // of distinct rates, if the polynomial is in exponentials; otherwise 0
	rates     []float64 // the rates in either form, unless there are too many to track
}

func (s shape) hasModes() bool { return s.modeCount > 0 }

// toModes returns the shape of the same polynomial in exponentials.
func (s shape) toModes() shape {
	if s.hasModes() {
		return s
	}
	if s.modeCount = float64(len(s.rates)); s.hasModes() {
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
		product.rates = addRates(s.rates, other.rates, maxTrackedRatesInPowers)
		return product
	}
	a, b := s.toModes(), other.toModes()
	product.modeCount = min(a.modeCount*b.modeCount, product.yDegree+1)
	if sums := addRates(a.rates, b.rates, 16*maxTrackedRates); sums != nil {
		product.setRates(sums)
	}
	return product
}

// addRates returns the distinct sums of a rate from each set, or nil if there are more than maxPairCount pairs.
func addRates(a, b []float64, maxPairCount int) (sums []float64) {
	if len(a)*len(b) > maxPairCount {
		return nil
	}
	for _, x := range a {
		for _, y := range b {
			sums = append(sums, x+y)
		}
	}
	slices.Sort(sums)
	return slices.Compact(sums)
}

// insertRate extends the tracked rates of a polynomial in powers of y, which are just 0 for the constant 1.
func insertRate(rates []float64, rate float64, isOne bool) []float64 {
	switch {
	case isOne:
		return []float64{0, rate}
	case len(rates) == 0 || len(rates) >= maxTrackedRatesInPowers:
		return nil
	case slices.Contains(rates, rate):
		return rates
	}
	return slices.Sorted(slices.Values(append(slices.Clip(rates), rate)))
}

func (s shape) fitsPowersOf(other shape) bool {
	return !s.hasModes() || s.yDegree <= other.computeCapacity()
}

// computeCapacity returns the greatest rate with which the polynomial can be combined in powers of y.
func (s shape) computeCapacity() float64 {
	switch {
	case s.hasFractions:
		return 0
	case s.hasModes():
		return poly.ComputeCapacity(0, 0)
	}
	return poly.ComputeCapacity(min(s.vertexCount, s.yDegree), s.yDegree)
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
	if s.hasModes() || rate > s.computeCapacity() {
		s = s.toModes()
		s.modeCount++
		if s.rates != nil {
			_, isRepeated = slices.BinarySearch(s.rates, rate)
			s.setRates(append(slices.Clip(s.rates), rate))
		}
	}
	if !s.hasModes() {
		s.rates = insertRate(s.rates, rate, s.vertexCount == 0)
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
