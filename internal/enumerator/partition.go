package enumerator

import (
	"context"
	"math/bits"
	"slices"

	"tggsolve/internal/arena"
	"tggsolve/internal/parallel"
	"tggsolve/state/graph"
)

// A layer is partitioned by which of a few chosen vertices, the splitters, are
// removed. The removal of a splitter leads to another partition, and every other
// removal to the partition with the same key. So the inflows of each partition of
// the next layer are known in advance, and it can be built independently.
//
// Splitters are added as the layers grow. They do not depend on the worker count,
// so neither does the order of the states.
type partition struct {
	key        uint64 // the sum of the hashes of the removed splitters
	stateCount int
	records    []uint64
	active     []uint64 // the vertices that have a move in some state of the partition
	columns    []uint64 // for each of those: a bit for each state, set if the vertex has a move

	moves     []storedMove
	fractions []graph.Fraction
}

// groupSize is the number of states for each word of a column.
const groupSize = 64

func countGroups(stateCount int) int { return (stateCount + groupSize - 1) / groupSize }

const (
	// The target size of a partition is its layer's size over partitionsPerLayer,
	// within these bounds. The upper one keeps a builder's tables in the L2 cache.
	minPartitionStates, maxPartitionStates = 256, 4096
	partitionsPerLayer                     = 16
	// splitterSampleSize is the number of pairs of states from which a splitter is chosen.
	splitterSampleSize = 256
)

// newPartition indexes the records by active vertex, in the storage of a.
func newPartition(c *codec, key uint64, records []uint64, a *arena.Arena[uint64]) partition {
	stride := c.stride
	p := partition{key: key, stateCount: len(records) / stride, records: records}
	p.active = a.Allocate(stride - c.activeOffset)
	columnCount := 0
	for word := range p.active {
		var active uint64
		for offset := c.activeOffset + word; uint(offset) < uint(len(records)); offset += stride {
			active |= records[offset]
		}
		p.active[word] = active
		columnCount += bits.OnesCount64(active)
	}
	groupCount := countGroups(p.stateCount)
	p.columns = a.Allocate(columnCount * groupCount)
	columns := p.columns
	var transposed [64]uint64
	for word, active := range p.active {
		for group := 0; group < groupCount && active != 0; group++ {
			groupEnd := min(len(records), (group+1)*groupSize*stride)
			transposeBits(&transposed, records[group*groupSize*stride+c.activeOffset+word:groupEnd], stride)
			index := group
			for remaining := active; remaining != 0; remaining &= remaining - 1 {
				column := &transposed[bits.TrailingZeros64(remaining)]
				columns[index] = *column
				*column = 0
				index += groupCount
			}
		}
		columns = columns[bits.OnesCount64(active)*groupCount:]
	}
	return p
}

// transposeBits sets bit i of columns[j] wherever bit j of words[i*stride] is set.
func transposeBits(columns *[64]uint64, words []uint64, stride int) {
	stateBit := uint64(1)
	for offset := 0; uint(offset) < uint(len(words)); offset += stride {
		for word := words[offset]; word != 0; word &= word - 1 {
			columns[bits.TrailingZeros64(word)&63] |= stateBit
		}
		stateBit <<= 1
	}
}

// An inflow is the moves of some vertices, from every state of a partition.
type inflow struct {
	source      *partition
	word        int    // of source.active
	mask        uint64 // the vertices in that word
	firstColumn int    // of that word
}

// A target is a partition of the next layer that has yet to be built.
type target struct {
	key     uint64
	inflows []inflow
}

// planTargets lists the targets that the current layer leads to.
func (h *hasher) planTargets() {
	h.targets = h.targets[:0]
	clear(h.targetIndexes)
	for index := range h.partitions {
		p := &h.partitions[index]
		in := inflow{source: p}
		for i, active := range p.active {
			in.word = i
			in.mask = active &^ h.splitters[i]
			if in.mask != 0 {
				h.addInflow(p.key, in)
			}
			for remaining := active & h.splitters[i]; remaining != 0; remaining &= remaining - 1 {
				in.mask = remaining & -remaining
				h.addInflow(p.key+hashVertex(int32(64*i+bits.TrailingZeros64(remaining))), in)
			}
			in.firstColumn += bits.OnesCount64(active)
		}
	}
}

func (h *hasher) addInflow(key uint64, in inflow) {
	index, exists := 0, len(h.targets) > 0 // without splitters there is one target, and no map
	if h.hasSplitters {
		index, exists = h.targetIndexes[key]
	}
	if !exists {
		index = len(h.targets)
		if h.hasSplitters {
			h.targetIndexes[key] = index
		}
		h.targets = slices.Grow(h.targets, 1)[:index+1]
		h.targets[index] = target{key: key, inflows: h.targets[index].inflows[:0]}
	}
	h.targets[index].inflows = append(h.targets[index].inflows, in)
}

// balancePartitions adds splitters until the partition of an average state is
// small enough to be built in the cache, and to occupy every worker.
func (h *hasher) balancePartitions(ctx context.Context, stateCount int) error {
	targetSize := min(max(stateCount/partitionsPerLayer, minPartitionStates), maxPartitionStates)
	for stateCount > targetSize {
		meanSize := 0.0
		for _, p := range h.partitions {
			size := float64(p.stateCount)
			meanSize += size * size / float64(stateCount)
		}
		if meanSize <= float64(targetSize) {
			break
		}
		v, isUseful := h.chooseSplitter(stateCount)
		if !isUseful {
			break
		}
		if err := h.splitPartitions(ctx, v); err != nil {
			return err
		}
	}
	return nil
}

// chooseSplitter samples pairs of states that share a partition, and returns the
// vertex that distinguishes the most pairs.
func (h *hasher) chooseSplitter(stateCount int) (v int32, isUseful bool) {
	c := &h.codec
	differenceCounts := make([]int, c.vertexCount)
	pairIndex, cumulativeSize := 0, 0
	for _, p := range h.partitions {
		size := p.stateCount
		cumulativeSize += size
		for ; pairIndex*stateCount < cumulativeSize*splitterSampleSize; pairIndex++ {
			random := hashVertex(int32(pairIndex))
			first := c.getSurvivors(p.records[int(random>>33)%size*c.stride:])
			second := c.getSurvivors(p.records[int(random<<33>>33)%size*c.stride:])
			for i := range first {
				for difference := first[i] ^ second[i]; difference != 0; difference &= difference - 1 {
					differenceCounts[64*i+bits.TrailingZeros64(difference)]++
				}
			}
		}
	}
	maxCount := slices.Max(differenceCounts)
	return int32(slices.Index(differenceCounts, maxCount)), maxCount >= splitterSampleSize/8
}

// splitPartitions splits every partition, in place, by whether v survives.
func (h *hasher) splitPartitions(ctx context.Context, v int32) error {
	c, oldCount := &h.codec, len(h.partitions)
	h.hasSplitters = true
	h.splitters[v>>6] |= 1 << (v & 63)
	h.partitions = append(h.partitions, make([]partition, oldCount)...)
	err := parallel.RunTasks(ctx, len(h.builders), oldCount, func(worker, i int) error {
		surviving, removed := &h.partitions[i], &h.partitions[oldCount+i]
		records, scratch := surviving.records, h.builders[worker].scratch
		boundary := 0
		for r := range slices.Chunk(records, c.stride) {
			if c.getSurvivors(r).Has(int(v)) {
				copy(scratch, r)
				copy(r, records[boundary:])
				boundary += copy(records[boundary:], scratch)
			}
		}
		a := h.builders[worker].currentArena
		moves, fractions := surviving.moves, surviving.fractions
		*removed = newPartition(c, surviving.key+hashVertex(v), records[boundary:], a)
		*surviving = newPartition(c, surviving.key, records[:boundary], a)
		removed.moves, removed.fractions = moves, fractions
		surviving.moves, surviving.fractions = moves, fractions
		return nil
	})
	h.partitions = slices.DeleteFunc(h.partitions, func(p partition) bool { return len(p.records) == 0 })
	return err
}
