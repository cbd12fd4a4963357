package ranked

import (
	"errors"
	"math"

	"tggsolve/internal/subtrees"
	"tggsolve/state/graph"
)

// A count that exceeds its limit is still completed if that takes about a second: if its
// lower bound is at most maxBoundPastLimit, and it needs at most maxStepsPastLimit steps.
const maxBoundPastLimit, maxStepsPastLimit = 2e8, 1 << 21

// maxVerticesForLayerCount bounds the quadratic count of the subtrees in each layer. A larger
// tree is within the limit on states only if it is thin, and then so are its layers.
const maxVerticesForLayerCount = 2000

var errOverCountLimit = errors.New("the state count exceeds its limit")

// A Count is the size of a chain, or a lower bound on its states.
type Count struct {
	Size
	IsExact bool
	// The state counts of the widest layer, and of the widest two consecutive ones. They are 0 if unknown.
	MaxLayerSize, MaxPairSize int64
}

func newExactCount(size Size, layerSizes []uint64) Count {
	count := Count{Size: size, IsExact: true}
	for i := 1; i < len(layerSizes); i++ {
		count.MaxLayerSize = max(count.MaxLayerSize, int64(layerSizes[i]))
		count.MaxPairSize = max(count.MaxPairSize, int64(layerSizes[i-1]+layerSizes[i]))
	}
	return count
}

// CountStates counts the chain from its rows and columns, in a small fraction of the time
// of a sweep. It may stop at a lower bound above maxStates. It must precede [Enumerator.NextLayer].
func (e *Enumerator) CountStates(maxStates int64) (Count, error) {
	if tree := e.rule.Tree; e.rule.Kind == graph.LeafRemoval {
		states, transitions := subtrees.Count(tree)
		if !transitions.IsInt64() || states.Int64() > maxStates {
			return Count{States: min(maxStates, math.MaxInt64-1) + 1}, nil
		}
		size := Size{States: states.Int64(), Transitions: transitions.Int64()}
		if len(tree.Order) > maxVerticesForLayerCount {
			return newExactCount(size, nil), nil
		}
		return newExactCount(size, subtrees.CountBySize(tree)), nil
	}
	threshold := max(float64(maxStates), maxBoundPastLimit)
	if bound := e.rule.computeLowerBound(threshold); bound > threshold {
		return Count{States: int64(min(bound, math.MaxInt64/2))}, nil
	}
	e.countLimit = maxStates
	defer func() { e.countLimit, e.depth = 0, -1 }()
	layerSizes := make([]uint64, len(e.rule.Tree.Order)+1)
	for e.depth = 0; e.countLevel(layerSizes[e.depth:]) && e.err == nil; {
		e.depth++
	}
	if errors.Is(e.err, errOverCountLimit) {
		return Count{States: e.countKnownStates()}, nil
	}
	return newExactCount(e.size, layerSizes), e.err
}

// countLevel adds the rows at e.depth to the sizes of the layers from that depth on, and reports whether there are any.
func (e *Enumerator) countLevel(layerSizes []uint64) (hasRows bool) {
	if e.columns == nil {
		layerSizes[0] = uint64(e.nextUncutLayer().StateCount)
		return layerSizes[0] > 0
	}
	if e.expandLevel(e.depth) != nil {
		return false
	}
	for _, r := range e.level(e.depth).rows {
		for columnDepth, columns := range e.columns.sortColumns(r.closure.set) {
			if len(columns) > 0 {
				layerSizes[columnDepth] += uint64(len(columns))
			}
		}
	}
	return len(e.level(e.depth).rows) > 0
}

// countKnownStates returns a lower bound on the states. Every column belongs to one.
func (e *Enumerator) countKnownStates() int64 {
	if e.columns == nil {
		return e.size.States
	}
	return max(e.size.States, int64(e.columns.table.count))
}
