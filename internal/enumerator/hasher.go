package enumerator

import (
	"cmp"
	"context"
	"math"
	"slices"

	"tggsolve/internal/limits"
	"tggsolve/internal/parallel"
	"tggsolve/internal/ranked"
	"tggsolve/internal/work"
	"tggsolve/state/graph"
)

// minStatesPerWorker is the layer size below which another worker costs more than it saves.
const minStatesPerWorker = 256

// A hasher enumerates states with their labels, on all cores and with two layers in memory.
type hasher struct {
	options  Options
	codec    codec
	builders []builder
	usage    *usage

	transitionCount int64
	layerSize       int

	chunks           []Chunk     // the current layer
	partitions       []partition // the same states, indexed by transition
	sourcePartitions []partition // the previous layer
	hasSplitters     bool
	splitters        graph.Set
	targets          []target
	targetIndexes    map[uint64]int
}

func newHasher(options Options, workerCount int) hasher {
	return hasher{
		options: options, codec: codec{keyMultiplier: keyMultiplier},
		usage:    &usage{maxStates: options.MaxStates, memoryLimit: options.MemoryLimit},
		builders: make([]builder, workerCount), targetIndexes: map[uint64]int{},
	}
}

func (h *hasher) reset(d decoder) {
	h.codec.compile(d, h.options.Literal)
	for i := range h.builders {
		h.builders[i].reset(&h.codec, h.usage)
	}
	h.usage.stateCount.Store(0)
	h.usage.removalCount.Store(0)
	h.transitionCount, h.layerSize = 0, 0
	h.hasSplitters = false
	h.splitters = resizeSlice(h.splitters, h.codec.stride-h.codec.activeOffset)
	clear(h.splitters)
	h.targets = resizeSlice(h.targets, 1)
	h.targets[0] = target{inflows: h.targets[0].inflows[:0]}
}

// buildNextLayer replaces the current layer by its successors, or starts with the initial state.
func (h *hasher) buildNextLayer(ctx context.Context, survivorCount int) (summary ranked.Summary, _ []Chunk, _ error) {
	if h.layerSize > 0 {
		if err := h.balancePartitions(ctx, h.layerSize); err != nil {
			return summary, nil, err
		}
		h.planTargets()
	}
	h.usage.startLayer(h.codec.computeDepth(survivorCount))
	for i := range h.builders {
		h.builders[i].startLayer(ctx, survivorCount)
	}
	h.partitions, h.sourcePartitions = resizeSlice(h.sourcePartitions, len(h.targets)), h.partitions
	h.chunks = resizeSlice(h.chunks, len(h.targets))
	workerCount := min(len(h.builders), 1+h.layerSize/minStatesPerWorker)
	if err := parallel.RunTasks(ctx, workerCount, len(h.targets), h.buildPartition); err != nil {
		return summary, nil, err
	}
	for i := range h.chunks {
		b := &h.chunks[i]
		b.Index, b.Start, b.SurvivorCount = i, summary.StateCount, survivorCount
		for r := range slices.Chunk(b.records, h.codec.stride) {
			r[indexOffset] = uint64(summary.StateCount)
			summary.StateCount++
		}
		summary.ArcCount += int64(len(b.arcs))
	}
	for i := range h.builders {
		summary.MaxInDegree = max(summary.MaxInDegree, h.builders[i].maxInDegree)
		summary.MaxRateSum = max(summary.MaxRateSum, h.builders[i].maxRateSum)
	}
	h.layerSize = summary.StateCount
	h.transitionCount += summary.ArcCount
	return summary, h.chunks, checkLayerSize(float64(summary.StateCount))
}

// buildPartition builds target i of the layer.
func (h *hasher) buildPartition(worker, i int) error {
	b := &h.builders[worker]
	b.buildChunk(h.targets[i].inflows)
	arcCapacity := float64(len(b.entries) * b.arcsPerState)
	limitErr := limits.Check(graph.Size, "a chunk's arc count", graph.ExactAmount, arcCapacity, maxChunkArcs)
	if err := cmp.Or(b.err, limitErr); err != nil {
		return err
	}
	chunk := &h.chunks[i]
	b.storeChunk(chunk)
	h.partitions[i] = newPartition(&h.codec, h.targets[i].key, chunk.records, b.currentArena)
	h.partitions[i].moves, h.partitions[i].fractions = chunk.moves, chunk.fractions
	return cmp.Or(b.reportUsage(), work.Charge(b.ctx, float64(operationsPerArc*len(chunk.arcs))))
}

func checkLayerSize(stateCount float64) error {
	return limits.Check(graph.Size, "the size of a layer", graph.ExactAmount, stateCount, math.MaxInt32)
}
