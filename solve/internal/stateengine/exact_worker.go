package stateengine

import (
	"math/big"

	"tggsolve/internal/enumerator"
)

// A division is how the states of one exit rate λ are evaluated. Most divisions by λ are exact. Where one
// is not, the sweep divides by a divisor of λ instead, and the rest of λ joins the layer's denominator.
type division struct {
	exitRate uint32
	label    uint32     // identifies the factors among those of every worker
	divisors [2]divisor // for τ₀ and τ₁
	// The quotient for τ_k is over factors[k] times the denominator of the previous layer.
	factors [2]uint64
}

// divisionCacheLength exceeds every exit rate that unit weights give on a chain of practical size.
const divisionCacheLength = 256

// An exactWorker is one worker's state for a layer.
type exactWorker struct {
	format             limbFormat
	index, workerCount int

	divisions [divisionCacheLength]division // direct-mapped by exit rate
	factors   [][2]uint64                   // of each division that the layer has used
	sums      []uint64                      // scratch: the inflows of a block

	maxBitLength     int   // of the quotients
	absorbingIndexes []int // in the layer
	tau1Sum          big.Int
	_                [64]byte // prevents false sharing between workers
}

func (w *exactWorker) startLayer(format limbFormat) {
	w.format = format
	for i := range w.divisions {
		w.divisions[i].exitRate = uint32(i + 1) // which maps to another entry
	}
	w.factors = w.factors[:0]
	w.maxBitLength = 0
	w.absorbingIndexes = w.absorbingIndexes[:0]
	w.tau1Sum.SetInt64(0)
}

// setDivisors gives d new divisors, and a new label.
func (w *exactWorker) setDivisors(d *division, exitRate uint32, first, second divisor) {
	dividend := uint64(max(exitRate, 1))
	factor := dividend / first.value()
	*d = division{
		exitRate: exitRate, label: uint32(len(w.factors)*w.workerCount + w.index),
		divisors: [2]divisor{first, second}, factors: [2]uint64{factor, factor * (dividend / second.value())},
	}
	w.factors = append(w.factors, d.factors)
}

// evaluateBlock computes the quotients of each state of b, and the label of their factors.
func (w *exactWorker) evaluateBlock(b *enumerator.Block, quotients []uint64, labels []uint32, previous []uint64) {
	f, width := w.format, len(quotients)/b.Len()
	w.sums = append(w.sums[:0], make([]uint64, len(quotients))...)
	if previous == nil {
		w.sums[0] = 1
	}
	enumerator.AddInflows(b, w.sums, previous, width)
	for i, exitRate := range b.ExitRates() {
		d := &w.divisions[exitRate%divisionCacheLength]
		if d.exitRate != exitRate {
			whole := f.newDivisor(max(exitRate, 1))
			w.setDivisors(d, exitRate, whole, whole)
		}
		z, x := quotients[i*width:][:width], w.sums[i*width:][:width]
		if remainder, isExact := f.divide(z, x[:f.limbCount], &d.divisors[0]); !isExact {
			w.setDivisors(d, exitRate, f.findCommonDivisor(x, &d.divisors[0], remainder), f.newDivisor(exitRate))
			f.divide(z, x[:f.limbCount], &d.divisors[0])
		}
		if width > f.limbCount {
			w.evaluateTau1(d, z[:f.limbCount], z[f.limbCount:], x[f.limbCount:])
		}
		if exitRate == 0 {
			w.absorbingIndexes = append(w.absorbingIndexes, b.Start+i)
		}
		labels[i] = d.label
	}
	w.maxBitLength = max(w.maxBitLength, f.findMaxBitLength(quotients))
}

// evaluateTau1 sets tau1 from tau0 and the inflow x, which it overwrites.
func (w *exactWorker) evaluateTau1(d *division, tau0, tau1, x []uint64) {
	f := w.format
	if d.factors[0] != 1 {
		f.propagateCarries(x)
	}
	if d.exitRate != 0 {
		for i, limb := range tau0[:len(x)] {
			x[i] = d.factors[0]*x[i] + limb
		}
	}
	if remainder, isExact := f.divide(tau1, x, &d.divisors[1]); !isExact {
		w.setDivisors(d, d.exitRate, d.divisors[0], f.findCommonDivisor(x, &d.divisors[1], remainder))
		f.divide(tau1, x, &d.divisors[1])
	}
}
