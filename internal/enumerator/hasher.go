package enumerator

import (
	"cmp"
	"context"
	"math"
	"math/big"
	"slices"
	"sync/atomic"

	"tggsolve/internal/limits"
	"tggsolve/internal/memory"
	"tggsolve/internal/parallel"
	"tggsolve/internal/ranked"
	"tggsolve/internal/work"
	"tggsolve/state/graph"
)

// minStatesPerWorker is the layer size below which another worker costs more than it saves.
const minStatesPerWorker = 256

// A hasher enumerates states with their labels, on all cores and with two layers in memory.
type hasher struct {
	options    Options
	codec      codec
	builders   []builder
	arenaBytes atomic.Int64

	stateCount, transitionCount int64
	layerSize                   int

	blocks           []Block     // the current layer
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
		builders: make([]builder, workerCount), targetIndexes: map[uint64]int{},
	}
}

func (h *hasher) reset(d decoder) {
	h.codec.compile(d, h.options.Literal)
	for i := range h.builders {
		h.builders[i].reset(&h.codec)
	}
	h.stateCount, h.transitionCount, h.layerSize = 0, 0, 0
	h.hasSplitters = false
	h.splitters = resizeSlice(h.splitters, h.codec.stride-h.codec.activeOffset)
	clear(h.splitters)
	h.targets = resizeSlice(h.targets, 1)
	h.targets[0] = target{inflows: h.targets[0].inflows[:0]}
}

// buildNextLayer replaces the current layer by its successors, or starts with the initial state.
func (h *hasher) buildNextLayer(ctx context.Context, survivorCount int) (summary ranked.Summary, _ []Block, _ error) {
	if h.stateCount > 0 {
		if err := h.balancePartitions(ctx, h.layerSize); err != nil {
			return summary, nil, err
		}
		h.planTargets()
	}
	for i := range h.builders {
		h.builders[i].startLayer(ctx, survivorCount)
	}
	h.partitions, h.sourcePartitions = resizeSlice(h.sourcePartitions, len(h.targets)), h.partitions
	h.blocks = resizeSlice(h.blocks, len(h.targets))
	workerCount := min(len(h.builders), 1+h.layerSize/minStatesPerWorker)
	if err := parallel.RunTasks(ctx, workerCount, len(h.targets), h.buildPartition); err != nil {
		return summary, nil, err
	}
	for i := range h.blocks {
		b := &h.blocks[i]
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
	h.stateCount += int64(summary.StateCount)
	h.transitionCount += summary.ArcCount
	if h.stateCount > h.options.MaxStates {
		return summary, nil, CheckStateCount(big.NewInt(h.stateCount), graph.LowerBound, h.options.MaxStates)
	}
	return summary, h.blocks, checkLayerSize(float64(summary.StateCount))
}

// buildPartition builds target i of the layer.
func (h *hasher) buildPartition(worker, i int) error {
	const operationsPerArc, operationsPerMove = 20, 60
	b := &h.builders[worker]
	b.buildBlock(h.targets[i].inflows)
	arcCapacity := float64(len(b.entries) * b.rowWidth)
	limitErr := limits.Check(graph.Size, "a block's arc count", graph.ExactAmount, arcCapacity, maxBlockArcs)
	if err := cmp.Or(b.err, limitErr); err != nil {
		return err
	}
	block := &h.blocks[i]
	b.storeBlock(block)
	h.partitions[i] = newPartition(&h.codec, h.targets[i].key, block.records, b.currentArena)
	h.partitions[i].moves, h.partitions[i].fractions = block.moves, block.fractions
	operations := operationsPerArc*len(block.arcs) + operationsPerMove*len(block.moves) + len(block.records)
	return cmp.Or(h.checkArenas(b), work.Charge(b.ctx, float64(operations)))
}

// checkArenas stops a layer that exceeds the memory limit while it is built.
func (h *hasher) checkArenas(b *builder) error {
	growth := b.countBytes() - b.reportedBytes
	if growth == 0 {
		return nil
	}
	b.reportedBytes += growth
	return checkLayerMemory(float64(h.arenaBytes.Add(int64(growth))), h.options.MemoryLimit)
}

func checkLayerMemory(byteCount float64, limit int64) error {
	return memory.CheckLimit("the memory for two layers of states", graph.LowerBound, byteCount, limit)
}

func checkLayerSize(stateCount float64) error {
	return limits.Check(graph.Size, "the size of a layer", graph.ExactAmount, stateCount, math.MaxInt32)
}
