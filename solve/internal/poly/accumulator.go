package poly

import (
	"math/big"
	"slices"
)

// A termAccumulator adds like terms. It finds them by linear search if there are few, in a table
// if they are dense within their bounds, and otherwise in a map.
type termAccumulator struct {
	terms   []term
	numbers []smallInt // storage for the next numerators

	bounds  powerBounds
	table   []int32 // by power within the bounds: 1 + an index into terms, or 0
	indexes map[Power]int
}

// A smallInt is a number with room for its first words, which saves an allocation.
type smallInt struct {
	big.Int
	words [2]big.Word
}

func (x *smallInt) set(value *big.Int) *big.Int { return x.SetBits(x.words[:0]).Set(value) }

// powerBounds contain the powers from t^0·y^minY to t^maxT·y^maxY.
type powerBounds struct{ minY, maxY, maxT int32 }

// findBounds requires terms.
func (p Poly) findBounds() powerBounds {
	bounds := powerBounds{minY: p.terms[0].Y, maxT: p.timeDegree()}
	for _, t := range p.terms {
		bounds.minY, bounds.maxY = min(bounds.minY, t.Y), max(bounds.maxY, t.Y)
	}
	return bounds
}

func (b powerBounds) union(other powerBounds) powerBounds {
	return powerBounds{minY: min(b.minY, other.minY), maxY: max(b.maxY, other.maxY), maxT: max(b.maxT, other.maxT)}
}

func (b powerBounds) countPowers() int { return int(b.maxT+1) * int(b.maxY-b.minY+1) }

const maxAdditionsForLinearSearch, maxTableEntriesPerAddition = 16, 8

func newTermAccumulator(additionCount int, bounds powerBounds) termAccumulator {
	powerCount := bounds.countPowers()
	switch {
	case additionCount <= maxAdditionsForLinearSearch:
		termCount := min(additionCount, powerCount)
		return termAccumulator{terms: make([]term, 0, termCount), numbers: make([]smallInt, termCount)}
	case powerCount <= maxTableEntriesPerAddition*additionCount:
		return termAccumulator{bounds: bounds, table: make([]int32, powerCount)}
	}
	return termAccumulator{indexes: map[Power]int{}}
}

func (s *termAccumulator) addTerm(power Power, numerator *big.Int) {
	if index := s.findIndex(power); index < len(s.terms) {
		s.terms[index].numerator.Add(s.terms[index].numerator, numerator)
		return
	}
	if len(s.numbers) == 0 {
		s.numbers = make([]smallInt, maxAdditionsForLinearSearch)
	}
	s.terms = append(s.terms, term{Power: power, numerator: s.numbers[0].set(numerator)})
	s.numbers = s.numbers[1:]
}

// findIndex returns the index of a power in s.terms. A new one gets the next index.
func (s *termAccumulator) findIndex(power Power) int {
	switch {
	case s.table != nil:
		entry := &s.table[int(power.Y-s.bounds.minY)*int(s.bounds.maxT+1)+int(power.T)]
		if *entry == 0 {
			*entry = int32(len(s.terms) + 1)
		}
		return int(*entry - 1)
	case s.indexes != nil:
		if index, exists := s.indexes[power]; exists {
			return index
		}
		s.indexes[power] = len(s.terms)
	default:
		for i := range s.terms {
			if s.terms[i].Power == power {
				return i
			}
		}
	}
	return len(s.terms)
}

func (s *termAccumulator) buildPoly(denominator *big.Int) Poly {
	sortTerms(s.terms)
	return newReducedPoly(s.terms, denominator)
}

func sortTerms(terms []term) {
	slices.SortFunc(terms, func(a, b term) int { return a.compare(b.Power) })
}
