package stateengine

import (
	"context"
	"math"

	"tggsolve/ctmc"
	"tggsolve/internal/compiled"
	"tggsolve/internal/enumerator"
	"tggsolve/internal/limits"
	"tggsolve/internal/memory"
	"tggsolve/solve/internal/solution"
	"tggsolve/state/graph"
)

// A LumpedChain is the chain with one lump for each set of states that have the same
// signature. By induction over the layers, the states of a lump have the same P_S(t).
// This is exact lumping: it needs no arithmetic, and assumes nothing about the rules.
type LumpedChain struct {
	Size         ctmc.Size // of the original chain
	Layers       []LumpedLayer
	LeaderLumps  []int // by vertex: its lump in the layer of one survivor, or [graph.None]
	ListedStates []graph.State

	InitialSurvivorCount int
	TimeScale            uint32 // by which every rate is multiplied
	HasRoundedRates      bool   // each rate has passed through up to three roundings
}

// A LumpedLayer is the generator's columns for the lumps of one layer.
type LumpedLayer struct {
	ExitRates   []uint32 // see [LumpedLayer.DecodeRate]; 0 for an absorbing lump
	StateCounts []uint32
	ListedLumps []uint32 // of the layer's listed states

	arcOffsets []uint32
	arcs       []enumerator.Arc
	rates      []float64 // by code, if the rates exceed words
}

// DecodeRate returns the value of an exit rate, or of the rate of an arc.
func (l *LumpedLayer) DecodeRate(code uint32) float64 {
	if l.rates != nil {
		return l.rates[code]
	}
	return float64(code)
}

// Incoming returns the arcs into one state of lump c, from the lumps of the previous layer.
func (l *LumpedLayer) Incoming(c int) []enumerator.Arc {
	return l.arcs[l.arcOffsets[c]:l.arcOffsets[c+1]]
}

// CountEntries returns the number of lumps and arcs.
func (l *LumpedLayer) CountEntries() int { return len(l.ExitRates) + len(l.arcs) }

type lumpingSweep struct {
	signatureSweep
	request   solution.Request
	chain     LumpedChain
	byteCount float64
}

// LumpChain enumerates the chain and stores its lumped generator.
func LumpChain(ctx context.Context, election *compiled.Election, request solution.Request) (*LumpedChain, error) {
	return runAtAnyRates(election, func(e *compiled.Election, hasFractions bool) (*LumpedChain, error) {
		s := &lumpingSweep{sweep: newSweep(ctx, e, request.Options), request: request}
		s.chain = LumpedChain{TimeScale: e.TimeScale, HasRoundedRates: hasFractions}
		s.startLumper(hasFractions)
		return s.buildChain()
	})
}

func (s *lumpingSweep) buildChain() (*LumpedChain, error) {
	size, err := s.run(s.visitLayer)
	if err != nil {
		return nil, err
	}
	chain := s.chain
	chain.Size = size
	for _, index := range s.leaderIndexes {
		leaderLump := graph.None
		if index != graph.None {
			leaderLump = int(s.lumper.getLump(index))
		}
		chain.LeaderLumps = append(chain.LeaderLumps, leaderLump)
	}
	return &chain, nil
}

// visitLayer stores each signature as a lump.
func (s *lumpingSweep) visitLayer(layer *enumerator.Layer) error {
	signatures, err := s.lumper.listSignatures(layer)
	if err != nil {
		return err
	}
	arcCount := 0
	for i := range signatures {
		arcCount += len(signatures[i].inflows)
	}
	if err := s.checkLimits(layer, len(signatures), arcCount); err != nil {
		return err
	}
	lumped := LumpedLayer{
		ExitRates: make([]uint32, len(signatures)), StateCounts: make([]uint32, len(signatures)),
		arcOffsets: make([]uint32, len(signatures)+1), arcs: make([]enumerator.Arc, 0, arcCount),
	}
	for i, sig := range signatures {
		lumped.ExitRates[i] = sig.exitRate
		lumped.StateCounts[i] = uint32(sig.stateCount)
		lumped.arcs = append(lumped.arcs, sig.inflows...)
		lumped.arcOffsets[i+1] = uint32(len(lumped.arcs))
	}
	if lumped.rates, err = s.roundRates(); err != nil {
		return err
	}
	s.chain.InitialSurvivorCount = max(s.chain.InitialSurvivorCount, layer.SurvivorCount)
	s.lumper.assignLumps(func(index uint32) lump { return index })
	if s.request.ListsStates {
		for b, i := range layer.IterateStates() {
			s.chain.ListedStates = append(s.chain.ListedStates, b.State(i))
			lumped.ListedLumps = append(lumped.ListedLumps, s.lumper.getLump(b.Start+i))
		}
	}
	s.chain.Layers = append(s.chain.Layers, lumped)
	return nil
}

// roundRates returns the table of the current layer's rates, or nil if they are words.
func (s *lumpingSweep) roundRates() (rates []float64, err error) {
	const maxMagnitude = 1e100 // far from overflow and underflow
	if s.unlumped == nil {
		return nil, nil
	}
	magnitude := 1.0
	for code, rate := range s.unlumped.rates {
		rates = append(rates, rate.Float64())
		if code > 0 {
			magnitude = max(magnitude, rates[code], 1/rates[code])
		}
	}
	s.byteCount += 8 * float64(len(rates))
	const quantity = "a rate or its reciprocal in floating point"
	return rates, limits.Check(graph.Work, quantity, graph.Estimate, magnitude, maxMagnitude)
}

func (s *lumpingSweep) checkLimits(layer *enumerator.Layer, lumpCount, arcCount int) error {
	const bytesPerLump, bytesPerArc = 20, 8 // a lump has three words here, and a float in the solver
	if s.request.ListsStates {
		listedCount := float64(len(s.chain.ListedStates) + layer.StateCount)
		if err := s.request.CheckValueCount(s.election.Graph.Len(), listedCount); err != nil {
			return err
		}
	}
	err := limits.Check(graph.Size, "a layer's arc count", graph.ExactAmount, float64(arcCount), math.MaxUint32)
	if err != nil {
		return err
	}
	s.byteCount += float64(bytesPerLump*lumpCount + bytesPerArc*arcCount)
	return memory.CheckLimit("the memory for the generator", graph.LowerBound, s.byteCount, s.request.MemoryLimit)
}
