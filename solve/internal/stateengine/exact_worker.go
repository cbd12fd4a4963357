package stateengine

import "math/big"

// A division is how one integral of the states of one exit rate λ is evaluated. Most divisions by λ are exact.
// Where one is not, the sweep divides by a divisor of λ instead, and the rest of λ joins the denominator.
type division struct {
	divisor
	exitRate uint32
	label    uint32 // identifies the factors among those of every worker
	factor   uint64 // the quotient is over factor times the denominator of the previous layer
	_        uint64 // makes the size a power of two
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
func (w *exactWorker) setDivisor(integral int, exitRate uint32, d divisor) {
	first, second := &w.divisions[0][exitRate%divisionCacheLength], &w.divisions[1][exitRate%divisionCacheLength]
	dividend, label := max(exitRate, 1), uint32(len(w.factors)*w.workerCount+w.index)
	if integral == 0 {
		*first = division{divisor: d, exitRate: exitRate, label: label, factor: uint64(dividend) / d.value()}
		d = w.format.newDivisor(dividend)
	}
	factor := first.factor * (uint64(dividend) / d.value())
	*second = division{divisor: d, exitRate: exitRate, label: label, factor: factor}
	w.factors = append(w.factors, [2]uint64{first.factor, second.factor})
	w.hasAbsorbing = w.hasAbsorbing || exitRate == 0
}

// adjustDivisor lets [divideStates] accept the inflow x at which it stopped.
func (w *exactWorker) adjustDivisor(integral int, exitRate uint32, x []uint64) {
	d := w.divisions[integral][exitRate%divisionCacheLength]
	if d.exitRate != exitRate {
		d.divisor = w.format.newDivisor(max(exitRate, 1))
	}
	w.setDivisor(integral, exitRate, w.format.findCommonDivisor(x[:w.format.limbCount], &d.divisor))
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
	w.maxBitLength = max(w.maxBitLength, f.findMaxBitLength(quotients))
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
// Hensel division needs no trial quotients, and propagates the carries of x on the way.
func divideStates(f limbFormat, z, x []uint64, stride int, exitRates, labels []uint32, cache *divisionCache) int {
	z, labels = z[:len(x)], labels[:len(exitRates)]
	limbBits, mask := f.limbBits&63, f.mask()
	if stride == 1 {
		x, z = x[:len(exitRates)], z[:len(exitRates)]
		for i, exitRate := range exitRates {
			d := &cache[exitRate%divisionCacheLength]
			quotient := x[i] >> (d.shift & 63) * d.inverse & mask
			if d.exitRate != exitRate || quotient*d.odd<<(d.shift&63) != x[i] {
				return i
			}
			z[i], labels[i] = quotient, d.label
		}
		return len(exitRates)
	}
	for state, exitRate := range exitRates {
		d, i := &cache[exitRate%divisionCacheLength], state*stride
		limb := x[i]
		if uint64(d.exitRate^exitRate)|limb&d.lowMask != 0 {
			return state
		}
		labels[state] = d.label
		limb >>= d.shift & 63
		for end := i + f.limbCount - 1; i < end; i++ {
			next := x[i+1]
			limb += next * d.lowWeight & mask
			quotient := limb * d.inverse & mask
			z[i] = quotient
			limb = uint64(int64(limb-quotient*d.odd)>>limbBits) + next>>(d.shift&63)
		}
		quotient := limb * d.inverse & mask
		z[i] = quotient
		if quotient*d.odd != limb {
			return state
		}
	}
	return len(exitRates)
}
