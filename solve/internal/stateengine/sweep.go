package stateengine

import (
	"context"
	"encoding/binary"

	"tggsolve/ctmc"
	"tggsolve/internal/compiled"
	"tggsolve/internal/enumerator"
	"tggsolve/internal/memory"
	"tggsolve/state/graph"
)

// A sweep is what every solver of this package has: an enumerator, and the states of the last layer.
type sweep struct {
	ctx             context.Context
	election        *compiled.Election
	enumerator      *enumerator.Enumerator
	memoryLimit     int64
	hasGrowingWidth bool
	leaderIndexes   []int // by vertex: the index of the state that elects it, or [graph.None]
}

func newSweep(ctx context.Context, election *compiled.Election, options ctmc.Options) sweep {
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

// Moments says which moments of the absorption time a sweep computes.
type Moments uint8

// Each value includes the earlier ones.
const (
	NoMoments Moments = iota
	Mean
	MeanAndVariance
)

// countIntegrals returns how many of τ₀ and τ₁ a sweep computes.
func (m Moments) countIntegrals() int {
	if m == MeanAndVariance {
		return 2
	}
	return 1
}

// resizeValues gives *values width elements of undefined content for each of count values, unless
// those and otherBytes would exceed the memory limit.
func resizeValues[T uint32 | uint64 | float64](s *sweep, values *[]T, count, width, otherBytes int) error {
	const quantity = "the memory for the values of two layers"
	length, elementSize := count*width, float64(binary.Size(T(0)))
	if length > cap(*values) {
		byteCount := elementSize*float64(length) + float64(otherBytes)
		if err := memory.CheckLimit(quantity, graph.LowerBound, byteCount, s.memoryLimit); err != nil {
			return err
		}
		// Spare capacity saves copies in later layers. The heap monitor counts it even before it is written,
		// so it is reserved only if all three arrays of a sweep could have that size within the limit.
		capacity := max(length, s.predictLength(count, width))
		if memory.CheckLimit(quantity, graph.LowerBound, 3*elementSize*float64(capacity), s.memoryLimit) != nil {
			capacity = length
		}
		*values = nil // so that the collector can free it first
		*values = make([]T, capacity)
	}
	*values = (*values)[:length]
	return nil
}

// predictLength returns a length that the values of many later layers will fit.
func (s *sweep) predictLength(count, width int) int {
	const layerGrowth, widthGrowth = 16, 2
	switch widest := s.enumerator.MaxLayerSize(); {
	case widest == 0:
		return (count + count/2) * width
	case s.hasGrowingWidth:
		return min(layerGrowth*count, widthGrowth*widest) * width
	default:
		return widest * width
	}
}
