package stateengine

import (
	"cmp"
	"slices"

	"tggsolve/internal/enumerator"
)

// operationsPerClassifiedArc is the cost of listing an arc and adding it to a signature, from BenchmarkODE.
const operationsPerClassifiedArc = 6

// A classifier labels the states of a layer by signature. Its user computes a value
// for each signature, and tells it which of those values are equal.
type classifier struct {
	sweep     *sweep
	tables    []signatureTable // by worker
	merged    signatureTable
	hashClass func(class) uint32

	// A label identifies a signature in the table of one worker.
	stateLabels  []uint32
	sources      []source // by state
	classSources []source // by class
	indexes      []uint32 // by label: its index in merged
	labels       []uint32
}

func newClassifier(s *sweep) *classifier {
	s.enumerator.BytesPerState = 6
	s.enumerator.OperationsPerTransition = operationsPerClassifiedArc
	c := &classifier{sweep: s, tables: make([]signatureTable, s.enumerator.WorkerCount()), hashClass: hashClass}
	c.merged.maxArcRate = computeMaxArcRate(s.election)
	for i := range c.tables {
		c.tables[i].maxArcRate = c.merged.maxArcRate
		c.tables[i].reset(0)
	}
	return c
}

func (c *classifier) labelBlock(worker int, b *enumerator.Block) error {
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

func (c *classifier) signatureOf(label uint32) *signature {
	workerCount := uint32(len(c.tables))
	return &c.tables[label%workerCount].signatures[label/workerCount]
}

// listSignatures returns the distinct signatures of the layer in order of first
// occurrence, which does not depend on the worker count.
func (c *classifier) listSignatures(layer *enumerator.Layer) ([]signature, error) {
	if err := resizeValues(c.sweep, &c.stateLabels, layer.StateCount, 1, 8*len(c.sources)); err != nil {
		return nil, err
	}
	operations := operationsPerClassifiedArc * float64(layer.ArcCount)
	if err := layer.VisitBlocks(c.sweep.ctx, operations, c.labelBlock); err != nil {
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
		return cmp.Compare(c.signatureOf(a).position, c.signatureOf(b).position)
	})
	c.indexes = slices.Grow(c.indexes[:0], labelCount)[:labelCount]
	c.merged.reset(len(c.classSources))
	for _, label := range c.labels {
		s := c.signatureOf(label)
		index := c.merged.intern(s.exitRate, s.inflows, c.classSources)
		c.merged.signatures[index].stateCount += s.stateCount
		c.indexes[label] = uint32(index)
	}
	return c.merged.signatures, nil
}

// assignClasses ends the layer. classOf maps the index of a merged signature to a
// class, which must be less than the number of signatures.
func (c *classifier) assignClasses(classOf func(index uint32) class) {
	classCount := len(c.merged.signatures)
	for next := class(len(c.classSources)); int(next) < classCount; next++ {
		c.classSources = append(c.classSources, source{class: next, hash: c.hashClass(next)})
	}
	labelSources := make([]source, len(c.indexes))
	for _, label := range c.labels {
		labelSources[label] = c.classSources[classOf(c.indexes[label])]
	}
	if len(c.stateLabels) > cap(c.sources) {
		c.sources = make([]source, cap(c.stateLabels))
	}
	c.sources = c.sources[:len(c.stateLabels)]
	for i, label := range c.stateLabels {
		c.sources[i] = labelSources[label]
	}
	for i := range c.tables {
		c.tables[i].reset(classCount)
	}
}

// classOf returns the class of a state of the layer that ended last.
func (c *classifier) classOf(index int) class { return c.sources[index].class }
