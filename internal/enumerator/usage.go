package enumerator

import (
	"cmp"
	"math/bits"
	"slices"
	"sync/atomic"
	"unsafe"

	"tggsolve/internal/memory"
	"tggsolve/internal/work"
	"tggsolve/state/graph"
)

// A usage is what the builders of a hasher have used together. One layer can be hundreds of times
// as large as the last, so each builder reports its use, and checks the limits, while it builds a chunk.
type usage struct {
	maxStates, memoryLimit int64
	stateCount, byteCount  atomic.Int64
	// removalCount counts pairs of a survivor set of the current layer and a vertex that can be removed from it.
	removalCount atomic.Int64
	// minStateCount is a lower bound on stateCount at the end of the current layer.
	minStateCount int64
}

// A usageReport is the part of a builder's use that it has added to the total.
type usageReport struct {
	stateCount, operations int // of the current chunk
	byteCount              int // of the builder, whose arenas outlast a run
}

// The costs of building a chunk, in operations.
const operationsPerArc, operationsPerMove, operationsPerEvaluation = 20, 60, 100

// operationsPerReport is the work after which a builder checks the limits again.
const operationsPerReport = 1 << 18

// countOperations returns the work on the current chunk so far, apart from its arcs and its rule.
func (b *builder) countOperations() int {
	return operationsPerMove*len(b.moves) + operationsPerEvaluation*b.evaluationCount + len(b.records)
}

// startLayer begins the layer whose states lack depth vertices.
func (u *usage) startLayer(depth int) {
	u.minStateCount = u.stateCount.Load() + u.removalCount.Swap(0)/int64(max(depth, 1))
}

// reportUsage adds to the total what b has used since its last report, and checks every limit. Each check
// includes the states that are certain to follow, so a chain that cannot fit is rejected before they are built.
func (b *builder) reportUsage() error {
	current := usageReport{stateCount: len(b.entries) - 1, operations: b.countOperations(), byteCount: b.countBytes()}
	previous := b.reported
	b.reported = current
	operations := work.GetCount(b.ctx) // first, so that it includes no state that is pending below
	stateCount := b.usage.stateCount.Add(int64(current.stateCount - previous.stateCount))
	pendingCount := max(0, b.usage.minStateCount-stateCount) + b.boundNextLayer(previous.stateCount)
	pendingWords := float64(pendingCount) * float64(b.stride)
	var stateErr, memoryErr error
	if stateCount+pendingCount > b.usage.maxStates {
		// The count at which concurrent workers stop varies, so the error omits it.
		stateErr = &graph.LimitError{
			Resource: graph.States, Quantity: stateCountName, Limit: float64(b.usage.maxStates),
		}
	}
	if growth := current.byteCount - previous.byteCount; growth != 0 {
		byteCount := float64(b.usage.byteCount.Add(int64(growth)))
		memoryErr = checkLayerMemory(max(byteCount, 8*pendingWords), b.usage.memoryLimit)
	}
	chargeErr := work.Charge(b.ctx, float64(current.operations-previous.operations))
	return cmp.Or(stateErr, memoryErr, chargeErr, work.CheckCount(b.ctx, operations+pendingWords))
}

// boundNextLayer returns a lower bound on the size of the next layer, given the states that have been built.
// It adds those of the current chunk from firstIndex on, unless they have too few moves for the layers to grow fast.
//
// The removals from one survivor set lead to different sets, and a set that lacks d vertices
// results from at most d removals. No survivor set occurs in two chunks.
func (b *builder) boundNextLayer(firstIndex int) int64 {
	const minGrowth = 4
	nextDepth, removalCount := b.computeDepth(b.survivorCount)+1, 0
	for r := range slices.Chunk(b.records[firstIndex*b.stride:], b.stride) {
		activeCount := 0
		for _, word := range r[b.activeOffset:] {
			activeCount += bits.OnesCount64(word)
		}
		if activeCount >= minGrowth*nextDepth && !b.countedKeys[r[keyOffset]] {
			b.countedKeys[r[keyOffset]] = true
			removalCount += activeCount
		}
	}
	return b.usage.removalCount.Add(int64(removalCount)) / int64(nextDepth)
}

// countBytes returns the size of the arenas, and of the tables in which b builds a chunk. Their
// content counts twice, because it is copied whenever a table grows, and to the arenas at the end.
func (b *builder) countBytes() int {
	const moveBytes, fractionBytes = int(unsafe.Sizeof(storedMove{})), int(unsafe.Sizeof(graph.Fraction{}))
	arenaBytes := 8*(b.arenas[0].Capacity()+b.arenas[1].Capacity()+b.arcArena.Capacity()) + 4*b.wordArena.Capacity() +
		moveBytes*(b.moveArenas[0].Capacity()+b.moveArenas[1].Capacity())
	tableBytes := 8*(cap(b.records)+cap(b.arcs)) + 16*cap(b.entries) + 4*cap(b.slots) +
		moveBytes*cap(b.moves) + fractionBytes*cap(b.fractions)
	contentBytes := 8*len(b.records) + moveBytes*len(b.moves) + fractionBytes*len(b.fractions)
	return arenaBytes + tableBytes + contentBytes
}

func checkLayerMemory(byteCount float64, limit int64) error {
	return memory.CheckLimit("the memory for two layers of states", graph.LowerBound, byteCount, limit)
}
