package stateengine

import (
	"context"
	"encoding/binary"

	"tggsolve/ctmc"
	"tggsolve/internal/enumerator"
	"tggsolve/internal/memory"
	"tggsolve/state/graph"
)

// A sweep is what every solver of this package has: an enumerator, and the states of the last layer.
type sweep struct {
	ctx             context.Context
	election        *graph.Election
	enumerator      *enumerator.Enumerator
	memoryLimit     int64
	hasGrowingWidth bool
	leaderIndexes   []int // by vertex: the index of the state that elects it, or [graph.None]
}

func newSweep(ctx context.Context, election *graph.Election, options ctmc.Options) sweep {
	return sweep{
		ctx: ctx, election: election, enumerator: enumerator.New(enumerator.Options(options)),
		memoryLimit: options.MemoryLimit,
	}
}

func (s *sweep) run(visitLayer func(*enumerator.Layer) error) (ctmc.Size, error) {
	s.leaderIndexes = s.leaderIndexes[:0]
	for range s.election.Graph.Len() {
		s.leaderIndexes = append(s.leaderIndexes, graph.None)
	}
	size, err := s.enumerator.Run(s.ctx, s.election, func(layer *enumerator.Layer) error {
		if layer.SurvivorCount == 1 {
			for b, i := range layer.IterateStates() {
				s.leaderIndexes[b.FindFirstSurvivor(i)] = b.Start + i
			}
		}
		return visitLayer(layer)
	})
	return ctmc.Size(size), err
}

// countIntegrals returns how many of τ₀ and τ₁ a sweep computes.
func countIntegrals(skipsMoments bool) int {
	if skipsMoments {
		return 1
	}
	return 2
}

// resizeValues gives *values width elements of undefined content for each of count values, unless
// those and otherBytes would exceed the memory limit.
func resizeValues[T uint32 | uint64 | float64](s *sweep, values *[]T, count, width, otherBytes int) error {
	const quantity = "the memory for the values of two layers"
	// Layers and widths grow, and a reserved page costs nothing until it is written. It does count towards the limit.
	const smallLength, smallReserveFactor, maxReserveFactor = 1 << 22, 16, 4
	length := count * width
	if length > cap(*values) {
		elementSize := binary.Size(T(0))
		byteCount := float64(elementSize*length + otherBytes)
		if err := memory.CheckLimit(quantity, graph.LowerBound, byteCount, s.memoryLimit); err != nil {
			return err
		}
		capacity := max(length+length/2, min(smallReserveFactor*length, smallLength))
		if widest := s.enumerator.MaxLayerSize() * width; widest > 0 && !s.hasGrowingWidth {
			capacity = max(length, widest)
		} else if widest > 0 {
			capacity = max(length, min(max(capacity, min(widest, maxReserveFactor*length)), maxReserveFactor*widest))
		}
		if memory.CheckLimit(quantity, graph.LowerBound, float64(3*elementSize*capacity), s.memoryLimit) != nil {
			capacity = length
		}
		*values = nil // so that the collector can free it first
		*values = make([]T, capacity)
	}
	*values = (*values)[:length]
	return nil
}
