package stateengine

import (
	"cmp"
	"slices"

	"tggsolve/internal/enumerator"
)

// operationsPerLumpedArc is the cost of listing an arc and adding it to a signature, from BenchmarkODE.
const operationsPerLumpedArc = 6

// A lumper labels the states of a layer by signature. Its user computes a value
// for each signature, and tells it which of those values are equal.
type lumper struct {
	sweep    *sweep
	tables   []signatureTable // by worker
	merged   signatureTable
	hashLump func(lump) uint32

	// A label identifies a signature in the table of one worker.
	stateLabels []uint32
	sources     []source // by state
	lumpSources []source // by lump
	indexes     []uint32 // by label: its index in merged
	labels      []uint32
}

func newLumper(s *sweep) *lumper {
	s.enumerator.BytesPerState = 6
	s.enumerator.OperationsPerTransition = operationsPerLumpedArc
	c := &lumper{sweep: s, tables: make([]signatureTable, s.enumerator.WorkerCount()), hashLump: hashLump}
	c.merged.maxArcRate = computeMaxArcRate(s.election)
	for i := range c.tables {
		c.tables[i].maxArcRate = c.merged.maxArcRate
		c.tables[i].reset(0)
	}
	return c
}

func (c *lumper) labelChunk(worker int, b *enumerator.Chunk) error {
	table, workerCount := &c.tables[worker], len(c.tables)
	for i := range b.Len() {
		index := table.intern(b.ExitRate(i), b.Incoming(i), c.sources)
		s := &table.signatures[index]
		if s.stateCount == 0 {
			s.position = b.Start + i
		}
		s.stateCount++
		c.stateLabels[b.Start+i] = uint32(index*workerCount + worker)
	}
	return nil
}

func (c *lumper) getSignature(label uint32) *signature {
	workerCount := uint32(len(c.tables))
	return &c.tables[label%workerCount].signatures[label/workerCount]
}

// listSignatures returns the distinct signatures of the layer in order of first
// occurrence, which does not depend on the worker count.
func (c *lumper) listSignatures(layer *enumerator.Layer) ([]signature, error) {
	if err := resizeValues(c.sweep, &c.stateLabels, layer.StateCount, 1, 8*len(c.sources)); err != nil {
		return nil, err
	}
	operations := operationsPerLumpedArc * float64(layer.ArcCount)
	if err := layer.VisitChunks(c.sweep.ctx, operations, c.labelChunk); err != nil {
		return nil, err
	}
	c.labels = c.labels[:0]
	labelCount := 0
	for worker := range c.tables {
		labelCount = max(labelCount, len(c.tables[worker].signatures)*len(c.tables))
		for index := range c.tables[worker].signatures {
			c.labels = append(c.labels, uint32(index*len(c.tables)+worker))
		}
	}
	slices.SortFunc(c.labels, func(a, b uint32) int {
		return cmp.Compare(c.getSignature(a).position, c.getSignature(b).position)
	})
	c.indexes = slices.Grow(c.indexes[:0], labelCount)[:labelCount]
	c.merged.reset(len(c.lumpSources))
	for _, label := range c.labels {
		s := c.getSignature(label)
		index := c.merged.intern(s.exitRate, s.inflows, c.lumpSources)
		c.merged.signatures[index].stateCount += s.stateCount
		c.indexes[label] = uint32(index)
	}
	return c.merged.signatures, nil
}

// assignLumps ends the layer. getLump maps the index of a merged signature to a
// lump, which must be less than the number of signatures.
func (c *lumper) assignLumps(getLump func(index uint32) lump) {
	lumpCount := len(c.merged.signatures)
	for next := lump(len(c.lumpSources)); int(next) < lumpCount; next++ {
		c.lumpSources = append(c.lumpSources, source{lump: next, hash: c.hashLump(next)})
	}
	labelSources := make([]source, len(c.indexes))
	for _, label := range c.labels {
		labelSources[label] = c.lumpSources[getLump(c.indexes[label])]
	}
	if len(c.stateLabels) > cap(c.sources) {
		c.sources = make([]source, cap(c.stateLabels))
	}
	c.sources = c.sources[:len(c.stateLabels)]
	for i, label := range c.stateLabels {
		c.sources[i] = labelSources[label]
	}
	for i := range c.tables {
		c.tables[i].reset(lumpCount)
	}
}

// getLump returns the lump of a state of the layer that ended last.
func (c *lumper) getLump(index int) lump { return c.sources[index].lump }
