package stateengine

import (
	"math"
	"math/big"
	"math/bits"

	"tggsolve/internal/numeral"
)

// A division is how one integral of the states of one exit rate λ is evaluated. Most divisions by λ are exact.
// Where one is not, the sweep divides by a divisor of λ instead, and the rest of λ joins the denominator.
type division struct {
	divisor, reciprocal uint64 // the reciprocal is in units of 2^−64, and rounded down
	exitRate            uint32
	label               uint32 // identifies the factors among those of every worker
	factor              uint64 // the quotient is over factor times the denominator of the previous layer
}

// A divisionCache is direct-mapped by exit rate.
type divisionCache [divisionCacheLength]division

// divisionCacheLength exceeds every exit rate that unit weights give on a chain of practical size.
const divisionCacheLength = 256

// An exactWorker is one worker's state for a layer.
type exactWorker struct {
	format             limbFormat
	index, workerCount int

	divisions [2]divisionCache // by integral
	factors   [][2]uint64      // by label and integral
	sums      []uint64         // scratch: the inflows of a chunk

	maxBitLength     int // of the quotients
	hasAbsorbing     bool
	absorbingIndexes []int    // of values
	totalSum         big.Int  // of the last integral
	_                [64]byte // prevents false sharing between workers
}

func (w *exactWorker) startLayer(format limbFormat) {
	w.format = format
	for i := range w.divisions[0] {
		w.divisions[0][i].exitRate = uint32(i + 1) // a rate that belongs at another index, so every lookup misses
	}
	w.hasAbsorbing = false
	w.factors = w.factors[:0]
	w.maxBitLength = 0
	w.absorbingIndexes = w.absorbingIndexes[:0]
	w.totalSum.SetInt64(0)
}

// setDivisor changes the divisor of one integral. A change for τ₀ resets that of τ₁.
func (w *exactWorker) setDivisor(integral int, exitRate uint32, divisor uint64) {
	first, second := &w.divisions[0][exitRate%divisionCacheLength], &w.divisions[1][exitRate%divisionCacheLength]
	dividend, label := uint64(max(exitRate, 1)), uint32(len(w.factors)*w.workerCount+w.index)
	newDivision := func(divisor, previousFactor uint64) division {
		return division{
			divisor: divisor, reciprocal: math.MaxUint64 / divisor,
			exitRate: exitRate, label: label, factor: previousFactor * (dividend / divisor),
		}
	}
	if integral == 0 {
		*first = newDivision(divisor, 1)
		divisor = dividend
	}
	*second = newDivision(divisor, first.factor)
	w.factors = append(w.factors, [2]uint64{first.factor, second.factor})
	w.hasAbsorbing = w.hasAbsorbing || exitRate == 0
}

// adjustDivisor lets [divideStates] accept the inflow x at which it stopped.
func (w *exactWorker) adjustDivisor(integral int, exitRate uint32, x []uint64) {
	divisor := uint64(max(exitRate, 1))
	if d := &w.divisions[integral][exitRate%divisionCacheLength]; d.exitRate == exitRate {
		divisor = d.divisor
	}
	remainder := w.format.computeRemainder(x[:w.format.limbCount], divisor)
	w.setDivisor(integral, exitRate, numeral.ComputeGCD(divisor, remainder))
}

// resetSums returns length zeros for the caller to add inflows to. The first is 1 in the initial state.
func (w *exactWorker) resetSums(length int, isInitial bool) []uint64 {
	w.sums = append(w.sums[:0], make([]uint64, length)...)
	if isInitial {
		w.sums[0] = 1
	}
	return w.sums
}

// divideSums computes the quotients of some values from firstIndex on, and the label of their factors.
func (w *exactWorker) divideSums(firstIndex int, exitRates []uint32, quotients []uint64, labels []uint32) {
	f, width := w.format, len(w.sums)/len(exitRates)
	quotients, labels = quotients[firstIndex*width:][:len(w.sums)], labels[firstIndex:]
	for start := 0; start < len(exitRates); {
		z, x := quotients[start*width:], w.sums[start*width:]
		count := divideStates(f, z, x, width, exitRates[start:], labels[start:], &w.divisions[0])
		if width > f.limbCount {
			w.evaluateTau1(z, x, exitRates[start:][:count], labels[start:])
		}
		if start += count; start < len(exitRates) {
			w.adjustDivisor(0, exitRates[start], w.sums[start*width:])
		}
	}
	for i := 0; w.hasAbsorbing && i < len(exitRates); i++ {
		if exitRates[i] == 0 {
			w.absorbingIndexes = append(w.absorbingIndexes, firstIndex+i)
		}
	}
	w.maxBitLength = max(w.maxBitLength, f.boundBitLength(quotients))
}

// evaluateTau1 completes states whose τ₀ has the current factor of their exit rate. It overwrites their sums.
func (w *exactWorker) evaluateTau1(quotients, sums []uint64, exitRates, labels []uint32) {
	f, width := w.format, 2*w.format.limbCount
	for i, exitRate := range exitRates {
		if exitRate != 0 {
			factor := w.divisions[0][exitRate%divisionCacheLength].factor
			f.multiplyAndAdd(sums[i*width+f.limbCount:(i+1)*width], quotients[i*width:], factor)
		}
	}
	for start := 0; start < len(exitRates); {
		z, x := quotients[start*width+f.limbCount:], sums[start*width+f.limbCount:]
		start += divideStates(f, z, x, width, exitRates[start:], labels[start:], &w.divisions[1])
		if start < len(exitRates) {
			w.adjustDivisor(1, exitRates[start], sums[start*width+f.limbCount:])
		}
	}
}

// divideStates sets z = x/divisor for the integers at every stride words, and stores the label of each
// division. It stops at an exit rate that is not cached, or an inexact division, and returns its index.
//
// This is long division, in which a product with the reciprocal gives each limb of the quotient, or one less.
// A remainder is thus below twice the divisor, and the next limb makes up the difference.
func divideStates(f limbFormat, z, x []uint64, stride int, exitRates, labels []uint32, cache *divisionCache) int {
	z, labels = z[:len(x)], labels[:len(exitRates)]
	base := f.mask() + 1
	for state, exitRate := range exitRates {
		d, low := &cache[exitRate%divisionCacheLength], state*stride
		if d.exitRate != exitRate {
			return state
		}
		labels[state] = d.label
		divisor, reciprocal := d.divisor, d.reciprocal
		shiftedDivisor := divisor * base
		var dividend uint64
		for i := low + f.limbCount - 1; i > low; i-- {
			dividend += x[i]
			quotient, _ := bits.Mul64(reciprocal, dividend)
			z[i] = quotient
			dividend = dividend*base - quotient*shiftedDivisor // in this form, two products run at once
		}
		dividend += x[low]
		quotient, _ := bits.Mul64(dividend+divisor, reciprocal) // exact for a multiple of the divisor
		z[low] = quotient
		if quotient*divisor != dividend {
			return state
		}
	}
	return len(exitRates)
}
