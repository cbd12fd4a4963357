package enumerator

import (
	"context"
	"math/bits"
	"slices"

	"tggsolve/internal/arena"
)

// A builder builds one chunk at a time, in tables that fit the cache. Each worker
// has its own, so there are no locks.
type builder struct {
	*codec
	chunkTable
	moveLinker
	err     error // the last violation of a rule's contract
	scratch record

	arenas       [2]arena.Arena[uint64] // for even and odd layers
	currentArena *arena.Arena[uint64]
	moveArenas   [2]arena.Arena[storedMove]
	arcArena     arena.Arena[Arc] // for the current layer only, as is wordArena
	wordArena    arena.Arena[uint32]

	usage       *usage
	reported    usageReport
	countedKeys map[uint64]bool // of the survivor sets of the current chunk that boundNextLayer has counted

	maxInDegree int // in the current layer
	maxRateSum  uint64
	_           [64]byte // prevents false sharing between workers
}

func (b *builder) reset(c *codec, total *usage) {
	b.codec, b.usage = c, total
	b.recordLength = c.stride
	b.err = nil
	if b.countedKeys == nil {
		b.countedKeys = map[uint64]bool{}
	}
	b.scratch = resizeSlice(b.scratch, c.stride)
	b.rule = nil
}

func (b *builder) startLayer(ctx context.Context, survivorCount int) {
	b.ctx, b.survivorCount = ctx, survivorCount
	b.maxInDegree, b.maxRateSum = 0, 0
	b.currentArena = &b.arenas[survivorCount%2]
	b.currentArena.Reset()
	b.moveArenas[survivorCount%2].Reset()
	b.arcArena.Reset()
	b.wordArena.Reset()
}

// buildChunk builds the chunk that the inflows lead to, or the initial state if there are none.
func (b *builder) buildChunk(inflows []inflow) {
	maxSourceCount := 0
	for _, in := range inflows {
		maxSourceCount = max(maxSourceCount, in.source.stateCount)
	}
	b.resetTable(maxSourceCount)
	b.reserveStates(1)
	b.startChunk()
	clear(b.countedKeys)
	b.reported.stateCount, b.reported.operations = 0, 0
	if b.err != nil {
		return
	}
	b.err = b.rule.Guard(func() error {
		if len(inflows) == 0 {
			copy(b.isAffected, b.rule.Survivors())
			return b.fillRecord(b.appendState(&b.slots[0], 0), 0, nil, nil)
		}
		for _, in := range inflows {
			b.linkInflow(in)
		}
		return b.err
	})
}

// linkInflow removes each vertex from a group of sources at a time. The group stays in the
// L1 cache, and repeats of one removal take the same branches.
func (b *builder) linkInflow(in inflow) {
	p := in.source
	groupCount := countGroups(p.stateCount)
	for group := range groupCount {
		records := p.records[group*groupSize*b.stride:]
		for remaining := in.mask; remaining != 0; remaining &= remaining - 1 {
			bit := bits.TrailingZeros64(remaining)
			column := in.firstColumn + bits.OnesCount64(p.active[in.word]&(1<<bit-1))
			if sources := p.columns[column*groupCount+group]; sources != 0 {
				b.linkMoves(int32(64*in.word+bit), p, records, sources)
			}
		}
	}
}

// storeChunk copies the completed chunk to the arenas.
func (b *builder) storeChunk(chunk *Chunk) {
	entries, arcCount := b.entries[1:], 0
	for i, e := range entries {
		arcCount += int(e.nextArc) - i*b.arcsPerState
	}
	*chunk = Chunk{
		decoder: &b.decoder, codec: b.codec, fractions: slices.Clone(b.fractions),
		records: copyToArena(b.currentArena, b.records), exitRates: copyToArena(&b.wordArena, b.exitRates),
		moves: copyToArena(&b.moveArenas[b.survivorCount%2], b.moves),
		arcs:  b.arcArena.Allocate(arcCount)[:0], arcOffsets: append(b.wordArena.Allocate(len(entries) + 1)[:0], 0),
	}
	for i, e := range entries {
		var rateSum uint64
		for _, arc := range b.arcs[i*b.arcsPerState : e.nextArc] {
			chunk.arcs = append(chunk.arcs, arc)
			rateSum += uint64(arc.Rate)
		}
		chunk.arcOffsets = append(chunk.arcOffsets, uint32(len(chunk.arcs)))
		b.maxInDegree = max(b.maxInDegree, int(e.nextArc)-i*b.arcsPerState)
		b.maxRateSum = max(b.maxRateSum, rateSum, uint64(b.exitRates[i]))
	}
}

func copyToArena[T any](a *arena.Arena[T], s []T) []T { return append(a.Allocate(len(s))[:0], s...) }
