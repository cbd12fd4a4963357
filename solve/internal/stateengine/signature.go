package stateengine

import (
	"math"
	"slices"

	"tggsolve/internal/compiled"
	"tggsolve/internal/enumerator"
)

// A lump is the index of one exact value, shared by all the states that have it.
type lump = uint32

// A signature is all that a state's value depends on: its exit rate, and the sum of
// the rates into it from each lump. Millions of states often have few signatures,
// and the arithmetic is done once for each.
type signature struct {
	exitRate   uint32
	inflows    []enumerator.Arc // from lumps; empty for the initial state
	stateCount int64
	position   int // the index of its first state in the layer

	rateSum, hash uint64
}

// A source is what is known of a state of the previous layer.
type source struct {
	lump lump
	hash uint32 // of the lump
}

const goldenRatioMultiplier = 0x9e3779b97f4a7c15

func hashLump(c lump) uint32 {
	z := (uint64(c) + 1) * goldenRatioMultiplier
	return uint32((z ^ z>>31) * 0xbf58476d1ce4e5b9 >> 32)
}

// computeMaxArcRate returns a bound on the rate of any arc of a chunk or of a signature.
func computeMaxArcRate(e *compiled.Election) uint64 {
	const headroom = 16 // the rates into a state seldom sum to more than this many single rates
	return min(headroom*uint64(e.MaxExitRate), math.MaxUint32)
}

// A signatureTable interns signatures. It is specialised, because it runs once for each state.
type signatureTable struct {
	signatures []signature
	slots      []uint32         // open addressing by hash: 1 + an index into signatures
	inflows    []enumerator.Arc // storage for those of the signatures
	lumpRates  []uint32         // by lump; all 0 between calls
	maxArcRate uint64
	_          [64]byte // prevents false sharing between workers
}

const minSlotCount = 64

// reset empties t for a layer whose predecessors have lumpCount lumps.
func (t *signatureTable) reset(lumpCount int) {
	const maxSlotsPerSignature = 16 // above which clearing costs more than growing again
	if len(t.slots) == 0 || len(t.slots) > minSlotCount+maxSlotsPerSignature*len(t.signatures) {
		t.slots = make([]uint32, minSlotCount)
	}
	clear(t.slots)
	t.signatures = t.signatures[:0]
	t.inflows = t.inflows[:0]
	t.reserveLumps(lumpCount)
}

func (t *signatureTable) reserveLumps(lumpCount int) {
	if missingCount := lumpCount - len(t.lumpRates); missingCount > 0 {
		t.lumpRates = append(t.lumpRates, make([]uint32, missingCount)...)
	}
}

// intern returns the index of a state's signature. A new one has a stateCount of 0.
// The hash is linear in the rates, so the arcs need no sorting.
func (t *signatureTable) intern(exitRate uint32, arcs []enumerator.Arc, sources []source) int {
	lumpRates := t.lumpRates
	hash := uint64(exitRate) << 40
	var rateSum uint64
	for _, arc := range arcs {
		s := sources[arc.Source]
		hash += uint64(s.hash) * uint64(arc.Rate)
		lumpRates[s.lump] += arc.Rate
		rateSum += uint64(arc.Rate)
	}
	hash *= goldenRatioMultiplier
	for slot := hash >> 32; ; slot++ {
		entry := &t.slots[slot&uint64(len(t.slots)-1)]
		if *entry == 0 {
			*entry = uint32(len(t.signatures) + 1)
			t.appendSignature(signature{exitRate: exitRate, rateSum: rateSum, hash: hash}, arcs, sources)
			return len(t.signatures) - 1
		}
		s := &t.signatures[*entry-1]
		if s.hash == hash && s.exitRate == exitRate && s.rateSum == rateSum && t.consumeLumpRates(s) {
			return int(*entry - 1)
		}
	}
}

// consumeLumpRates confirms what equal hashes suggest, and then leaves every lump rate 0.
// The sums are equal, so no lump outside s has a rate. If it fails, it changes nothing.
func (t *signatureTable) consumeLumpRates(s *signature) bool {
	lumpRates := t.lumpRates
	var difference uint32
	for _, inflow := range s.inflows {
		remainder := lumpRates[inflow.Source] - inflow.Rate
		lumpRates[inflow.Source] = remainder
		difference |= remainder
	}
	if difference == 0 && s.rateSum <= t.maxArcRate {
		return true
	}
	for _, inflow := range s.inflows {
		lumpRates[inflow.Source] += inflow.Rate
	}
	return false
}

func (t *signatureTable) appendSignature(s signature, arcs []enumerator.Arc, sources []source) {
	if len(t.inflows)+len(arcs) > cap(t.inflows) { // earlier signatures keep the old storage
		t.inflows = make([]enumerator.Arc, 0, 2*cap(t.inflows)+len(arcs))
	}
	start := len(t.inflows)
	for _, arc := range arcs {
		c := sources[arc.Source].lump
		if s.rateSum <= t.maxArcRate { // otherwise a sum could overflow, so the arcs stay separate
			arc.Rate = t.lumpRates[c]
		}
		if arc.Rate != 0 {
			t.inflows = append(t.inflows, enumerator.Arc{Source: c, Rate: arc.Rate})
		}
		t.lumpRates[c] = 0
	}
	s.inflows = t.inflows[start:]
	t.signatures = append(t.signatures, s)
	if 2*len(t.signatures) > len(t.slots) {
		t.growSlots()
	}
}

func (t *signatureTable) growSlots() {
	t.slots = make([]uint32, 4*len(t.slots))
	t.signatures = slices.Grow(t.signatures, len(t.slots)/2+1-len(t.signatures))
	mask := len(t.slots) - 1
	for i := range t.signatures {
		slot := int(t.signatures[i].hash >> 32)
		for t.slots[slot&mask] != 0 {
			slot++
		}
		t.slots[slot&mask] = uint32(i + 1)
	}
}
