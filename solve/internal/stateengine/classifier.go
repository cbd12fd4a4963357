package stateengine

import (
	"cmp"
	"context"
	"slices"

	"tggsolve/ctmc"
	"tggsolve/internal/enumerator"
	"tggsolve/state/graph"
)

// A sweep is what every visitor of this package has: an enumerator, and the labels of the last layer.
type sweep struct {
	election     *graph.Election
	enumerator   *enumerator.Enumerator
	leaderLabels []enumerator.Label // by vertex: 1 + the label of the state that elects it, or 0
}

func newSweep(election *graph.Election, options ctmc.Options) sweep {
	return sweep{election: election, enumerator: enumerator.New(enumerator.Options(options))}
}

func (s *sweep) run(ctx context.Context, visitor enumerator.Visitor) (ctmc.Size, error) {
	s.leaderLabels = append(s.leaderLabels[:0], make([]enumerator.Label, s.election.Graph.Len())...)
	size, err := s.enumerator.Run(ctx, s.election, visitor)
	return ctmc.Size(size), err
}

// recordLeaders notes the labels of b if it belongs to the last layer.
func (s *sweep) recordLeaders(b *enumerator.Block) {
	for i := 0; b.SurvivorCount == 1 && i < b.Len(); i++ {
		s.leaderLabels[b.FindFirstSurvivor(i)] = b.Label(i) + 1
	}
}

// findLeaderLabel returns the label of the state that elects v, if it is reachable.
func (s *sweep) findLeaderLabel(v int) (label enumerator.Label, isReachable bool) {
	return s.leaderLabels[v] - 1, s.leaderLabels[v] != 0
}

// A classifier labels the states of a layer by signature. Its user computes a value
// for each signature, and tells it which of those values are equal.
type classifier struct {
	tables    []signatureTable // by worker
	merged    signatureTable
	hashClass func(class) uint32

	sources      []source // by label
	classSources []source // by class
	indexes      []uint32 // by label: its index in merged
	labels       []enumerator.Label
}

func newClassifier(s *sweep) *classifier {
	c := &classifier{tables: make([]signatureTable, s.enumerator.WorkerCount()), hashClass: hashClass}
	c.merged.maxArcRate = getMaxArcRate(s.election)
	for i := range c.tables {
		c.tables[i].maxArcRate = c.merged.maxArcRate
		c.tables[i].reset(0)
	}
	return c
}

func (c *classifier) labelBlock(worker int, b *enumerator.Block) {
	table, workerCount := &c.tables[worker], len(c.tables)
	for i := range b.Len() {
		index := table.intern(b.ExitRate(i), b.Incoming(i), c.sources)
		s := &table.signatures[index]
		if s.stateCount == 0 {
			s.position = uint64(b.Index)<<32 | uint64(i)
		}
		s.stateCount++
		b.SetLabel(i, enumerator.Label(index*workerCount+worker))
	}
}

func (c *classifier) getSignature(label enumerator.Label) *signature {
	workerCount := enumerator.Label(len(c.tables))
	return &c.tables[label%workerCount].signatures[label/workerCount]
}

// mergeSignatures returns the distinct signatures of the layer in order of first
// occurrence, which does not depend on the worker count.
func (c *classifier) mergeSignatures() []signature {
	c.labels = c.labels[:0]
	labelCount := 0
	for worker := range c.tables {
		labelCount = max(labelCount, len(c.tables[worker].signatures)*len(c.tables))
		for index := range c.tables[worker].signatures {
			c.labels = append(c.labels, enumerator.Label(index*len(c.tables)+worker))
		}
	}
	slices.SortFunc(c.labels, func(a, b enumerator.Label) int {
		return cmp.Compare(c.getSignature(a).position, c.getSignature(b).position)
	})
	c.indexes = slices.Grow(c.indexes[:0], labelCount)[:labelCount]
	c.merged.reset(len(c.classSources))
	for _, label := range c.labels {
		s := c.getSignature(label)
		index := c.merged.intern(s.exitRate, s.inflows, c.classSources)
		c.merged.signatures[index].stateCount += s.stateCount
		c.indexes[label] = uint32(index)
	}
	return c.merged.signatures
}

// assignClasses ends the layer. getClass maps the index of a merged signature to a
// class, which must be less than the number of signatures.
func (c *classifier) assignClasses(getClass func(index uint32) class) {
	classCount := len(c.merged.signatures)
	for next := class(len(c.classSources)); int(next) < classCount; next++ {
		c.classSources = append(c.classSources, source{class: next, hash: c.hashClass(next)})
	}
	c.sources = slices.Grow(c.sources[:0], len(c.indexes))[:len(c.indexes)]
	for _, label := range c.labels {
		c.sources[label] = c.classSources[getClass(c.indexes[label])]
	}
	for i := range c.tables {
		c.tables[i].reset(classCount)
	}
}

// getClass returns the class of a label of the layer that ended last.
func (c *classifier) getClass(label enumerator.Label) class { return c.sources[label].class }
