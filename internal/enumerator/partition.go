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
	enabled    []uint64 // the transitions that some state of the partition enables
	columns    []uint64 // for each of those: a bit for each state, set if it enables the transition

	moves     []storedMove // if labels are stored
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

// newPartition indexes the records by transition, in the storage of a. It also counts their transitions.
func newPartition(c *codec, key uint64, records []uint64, a *arena.Arena[uint64]) (p partition, transitionCount int) {
	stride := c.stride
	p = partition{key: key, stateCount: len(records) / stride, records: records}
	p.enabled = a.Allocate(stride - c.transitionsOffset)
	columnCount := 0
	for word := range p.enabled {
		var enabled uint64
		for offset := c.transitionsOffset + word; uint(offset) < uint(len(records)); offset += stride {
			enabled |= records[offset]
		}
		p.enabled[word] = enabled
		columnCount += bits.OnesCount64(enabled)
	}
	groupCount := countGroups(p.stateCount)
	p.columns = a.Allocate(columnCount * groupCount)
	columns := p.columns
	var transposed [64]uint64
	for word, enabled := range p.enabled {
		for group := 0; group < groupCount && enabled != 0; group++ {
			groupEnd := min(len(records), (group+1)*groupSize*stride)
			transposeBits(&transposed, records[group*groupSize*stride+c.transitionsOffset+word:groupEnd], stride)
			index := group
			for remaining := enabled; remaining != 0; remaining &= remaining - 1 {
				column := &transposed[bits.TrailingZeros64(remaining)]
				columns[index] = *column
				transitionCount += bits.OnesCount64(*column)
				*column = 0
				index += groupCount
			}
		}
		columns = columns[bits.OnesCount64(enabled)*groupCount:]
	}
	return p, transitionCount
}

// transposeBits sets bit i of columns[j] wherever bit j of rows[i*stride] is set.
func transposeBits(columns *[64]uint64, rows []uint64, stride int) {
	rowBit := uint64(1)
	for offset := 0; uint(offset) < uint(len(rows)); offset += stride {
		for row := rows[offset]; row != 0; row &= row - 1 {
			columns[bits.TrailingZeros64(row)&63] |= rowBit
		}
		rowBit <<= 1
	}
}

// An inflow is some transitions, applied to every state of a partition that enables them.
type inflow struct {
	source      *partition
	word        int    // of source.enabled
	mask        uint64 // the transitions in that word
	firstColumn int    // of that word
}

// A target is a partition of the next layer that has yet to be built.
type target struct {
	key     uint64
	inflows []inflow
}

// planTargets lists the targets that the current layer leads to.
func (e *Enumerator) planTargets() {
	c := &e.codec
	e.targets = e.targets[:0]
	clear(e.targetIndexes)
	for index := range e.partitions {
		p := &e.partitions[index]
		in := inflow{source: p}
		for i, enabled := range p.enabled {
			in.word = i
			in.mask = enabled &^ e.splitterMask[i]
			if in.mask != 0 {
				e.addInflow(p.key, in)
			}
			for remaining := enabled & e.splitterMask[i]; remaining != 0; {
				v := c.transitions[64*i+bits.TrailingZeros64(remaining)].vertex
				in.mask = remaining & c.vertices[v].mask
				e.addInflow(p.key+hashVertex(v), in)
				remaining &^= in.mask
			}
			in.firstColumn += bits.OnesCount64(enabled)
		}
	}
}

func (e *Enumerator) addInflow(key uint64, in inflow) {
	index, exists := 0, len(e.targets) > 0 // without splitters there is one target, and no map
	if e.hasSplitters {
		index, exists = e.targetIndexes[key]
	}
	if !exists {
		index = len(e.targets)
		if e.hasSplitters {
			e.targetIndexes[key] = index
		}
		e.targets = slices.Grow(e.targets, 1)[:index+1]
		e.targets[index] = target{key: key, inflows: e.targets[index].inflows[:0]}
	}
	e.targets[index].inflows = append(e.targets[index].inflows, in)
}

// balancePartitions adds splitters until the partition of an average state is
// small enough to be built in the cache, and to occupy every worker.
func (e *Enumerator) balancePartitions(ctx context.Context, stateCount int) error {
	targetSize := min(max(stateCount/partitionsPerLayer, minPartitionStates), maxPartitionStates)
	for stateCount > targetSize {
		meanSize := 0.0
		for _, p := range e.partitions {
			size := float64(p.stateCount)
			meanSize += size * size / float64(stateCount)
		}
		if meanSize <= float64(targetSize) {
			break
		}
		v, isUseful := e.chooseSplitter(stateCount)
		if !isUseful {
			break
		}
		if err := e.splitPartitions(ctx, v); err != nil {
			return err
		}
	}
	return nil
}

// chooseSplitter samples pairs of states that share a partition, and returns the
// vertex that distinguishes the most pairs.
func (e *Enumerator) chooseSplitter(stateCount int) (v int32, isUseful bool) {
	c := &e.codec
	differenceCounts := make([]int, c.vertexCount)
	pairIndex, cumulativeSize := 0, 0
	for _, p := range e.partitions {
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
func (e *Enumerator) splitPartitions(ctx context.Context, v int32) error {
	c, oldCount := &e.codec, len(e.partitions)
	e.hasSplitters = true
	for word := c.vertices[v].firstWord; word < c.vertices[v].endWord; word++ {
		e.splitterMask[int(word)-c.transitionsOffset] |= c.vertices[v].mask
	}
	e.partitions = append(e.partitions, make([]partition, oldCount)...)
	err := parallel.RunTasks(ctx, len(e.builders), oldCount, func(worker, i int) error {
		surviving, removed := &e.partitions[i], &e.partitions[oldCount+i]
		records, scratch := surviving.records, e.builders[worker].scratch
		boundary := 0
		for r := range slices.Chunk(records, c.stride) {
			if c.getSurvivors(r).Has(int(v)) {
				copy(scratch, r)
				copy(r, records[boundary:])
				boundary += copy(records[boundary:], scratch)
			}
		}
		a := e.builders[worker].currentArena
		moves, fractions := surviving.moves, surviving.fractions
		*removed, _ = newPartition(c, surviving.key+hashVertex(v), records[boundary:], a)
		*surviving, _ = newPartition(c, surviving.key, records[:boundary], a)
		removed.moves, removed.fractions = moves, fractions
		surviving.moves, surviving.fractions = moves, fractions
		return nil
	})
	e.partitions = slices.DeleteFunc(e.partitions, func(p partition) bool { return len(p.records) == 0 })
	return err
}
