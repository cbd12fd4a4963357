// Package enumerator generates the state space of an election, one layer at a
// time and on all cores, with two layers in memory.
package enumerator

import (
	"cmp"
	"context"
	"iter"
	"math/big"
	"slices"
	"sync/atomic"

	"tggsolve/internal/parallel"
	"tggsolve/internal/work"
	"tggsolve/state/graph"
)

// DefaultMaxStates is the default limit on the state count.
const DefaultMaxStates = 1_000_000_000

// minStatesPerWorker is the layer size below which another worker costs more than it saves.
const minStatesPerWorker = 256

// Options has the fields of ctmc.Options, which documents them and converts to it.
type Options struct {
	Workers     int
	MaxStates   int64
	MemoryLimit int64
	Literal     bool
	Progress    func(done, total int64)
	Monitor     func(context.Context) (context.Context, context.CancelFunc)
}

// A Size counts the states of a chain, including the absorbing ones, and its transitions.
type Size struct{ States, Transitions *big.Int }

// A Visitor receives the chain, one layer at a time.
type Visitor interface {
	// VisitBlock is called for each block of a layer, from several workers at once. It labels the states.
	VisitBlock(worker int, b *Block)
	// VisitLayer is called after VisitBlock has returned for every block of the layer.
	VisitLayer(l Layer) error
}

// A Layer is the states that have the same number of survivors.
type Layer struct {
	SurvivorCount int
	StateCount    int

	enumerator *Enumerator
}

// IterateStates yields each state as a block and an index into it, in the chain's
// order. It yields nothing unless [Enumerator.RetainsBlocks] is set.
func (l Layer) IterateStates() iter.Seq2[*Block, int] {
	return func(yield func(*Block, int) bool) {
		for _, b := range l.enumerator.retainedBlocks {
			for i := range b.Len() {
				if !yield(b, i) {
					return
				}
			}
		}
	}
}

// LabelByIndex labels each state with its index in the layer.
func (l Layer) LabelByIndex() {
	var index Label
	for _, p := range l.enumerator.partitions {
		for r := range slices.Chunk(p.records, l.enumerator.codec.stride) {
			setLabel(r, index)
			index++
		}
	}
}

// An Enumerator keeps its tables from one run to the next, so reuse one for many
// small graphs. It is not safe for concurrent use.
type Enumerator struct {
	// RetainsBlocks keeps a copy of the current layer's blocks for [Layer.IterateStates].
	RetainsBlocks bool
	// AcceptsFractions says that the visitor reads rates only through [Block.DecodeRate], or compares an exit
	// rate with 0. Otherwise Run can fail with an error that [RunWithTimeScale] handles.
	AcceptsFractions bool

	options    Options
	codec      codec
	builders   []builder
	arenaWords atomic.Int64
	// parallelArcCount counts the moves that were merged with another between the same two states.
	parallelArcCount int64

	partitions       []partition // the current layer
	sourcePartitions []partition // the previous layer
	retainedBlocks   []*Block
	hasSplitters     bool
	splitterMask     []uint64 // the transitions of the splitters
	targets          []target
	targetIndexes    map[uint64]int
}

// New returns an enumerator.
func New(options Options) *Enumerator {
	if options.MaxStates <= 0 {
		options.MaxStates = DefaultMaxStates
	}
	return &Enumerator{
		options:       options,
		codec:         codec{hashVertex: hashVertex, labelMultiplier: keyMultiplier},
		builders:      make([]builder, parallel.ResolveWorkerCount(options.Workers)),
		targetIndexes: map[uint64]int{},
	}
}

// WorkerCount returns the bound on the worker indexes that a visitor receives.
func (e *Enumerator) WorkerCount() int { return len(e.builders) }

// Run passes every reachable state of the election to visitor, in time linear in
// the transitions. The order of blocks, states and arcs depends only on the election.
// A chain that exceeds MaxStates or MemoryLimit is rejected with a [*graph.LimitError].
func (e *Enumerator) Run(ctx context.Context, election *graph.Election, visitor Visitor) (Size, error) {
	expectedStateCount, err := e.prepareRun(election)
	if err != nil {
		return Size{}, err
	}
	var stateCount, transitionCount int64
	needsSampling := expectedStateCount == 0 && !e.codec.storesLabels
	layer := Layer{SurvivorCount: election.Graph.Len() - len(election.History), enumerator: e}
	// One closure serves every layer, because a census has millions of them.
	buildTask := func(worker, i int) error { return e.buildPartition(ctx, worker, i, layer.SurvivorCount, visitor) }
	for ; len(e.targets) > 0; layer.SurvivorCount-- {
		outgoingCount, err := e.buildLayer(ctx, &layer, buildTask)
		if err != nil {
			return Size{}, err
		}
		if err := visitor.VisitLayer(layer); err != nil {
			return Size{}, err
		}
		stateCount += int64(layer.StateCount)
		transitionCount += outgoingCount
		if e.options.Progress != nil {
			e.options.Progress(stateCount, expectedStateCount)
		}
		if needsSampling && stateCount*int64(e.codec.stride) > samplingThresholdWords {
			needsSampling = false
			if err := e.checkStateLimitBySampling(); err != nil {
				return Size{}, err
			}
		}
		if err := e.checkNextLayer(stateCount, layer, outgoingCount); err != nil {
			return Size{}, err
		}
		if err := e.balancePartitions(ctx, layer.StateCount); err != nil {
			return Size{}, err
		}
		e.planTargets()
	}
	return Size{States: big.NewInt(stateCount), Transitions: big.NewInt(transitionCount - e.parallelArcCount)}, nil
}

// prepareRun returns the number of states if it is known in advance, and otherwise 0.
func (e *Enumerator) prepareRun(election *graph.Election) (expectedStateCount int64, err error) {
	expectedStateCount, err = e.checkStateLimit(election)
	if err != nil {
		return 0, err
	}
	c := &e.codec
	c.compile(election, e.options.Literal)
	c.hasFractions = e.AcceptsFractions && !election.HasWordRates()
	for i := range e.builders {
		e.builders[i].reset(c)
	}
	e.parallelArcCount = 0
	e.hasSplitters = false
	e.splitterMask = resizeSlice(e.splitterMask, c.stride-c.transitionsOffset)
	clear(e.splitterMask)
	e.targets = resizeSlice(e.targets, 1)
	e.targets[0] = target{inflows: e.targets[0].inflows[:0]}
	return expectedStateCount, e.checkWidestLayers(expectedStateCount)
}

// buildLayer replaces the current layer by the targets, and counts the transitions out of it.
func (e *Enumerator) buildLayer(
	ctx context.Context, layer *Layer, buildTask func(worker, i int) error,
) (transitionCount int64, err error) {
	for i := range e.builders {
		b := &e.builders[i]
		b.currentArena = &b.arenas[layer.SurvivorCount%2]
		b.currentArena.Reset()
		b.moveArenas[layer.SurvivorCount%2].Reset()
		b.survivorCount = layer.SurvivorCount
		b.transitionCount = 0
		b.parallelArcCount = 0
	}
	e.partitions, e.sourcePartitions = resizeSlice(e.sourcePartitions, len(e.targets)), e.partitions
	if e.RetainsBlocks {
		e.retainedBlocks = make([]*Block, len(e.targets))
	}
	workerCount := min(len(e.builders), 1+layer.StateCount/minStatesPerWorker)
	err = parallel.RunTasks(ctx, workerCount, len(e.targets), buildTask)
	layer.StateCount = 0
	for _, p := range e.partitions {
		layer.StateCount += p.stateCount
	}
	for i := range e.builders {
		transitionCount += e.builders[i].transitionCount
		e.parallelArcCount += e.builders[i].parallelArcCount
	}
	return transitionCount, err
}

// buildPartition builds target i of the layer, and passes it to visitor.
func (e *Enumerator) buildPartition(ctx context.Context, worker, i, survivorCount int, visitor Visitor) error {
	b := &e.builders[worker]
	b.ctx = ctx
	b.buildBlock(e.targets[i].inflows)
	if b.err != nil {
		return b.err
	}
	arcCount := float64(b.block.Len() * b.block.rowWidth)
	err := graph.CheckLimit(graph.Size, "a block's arc count", graph.ExactAmount, arcCount, maxBlockArcs)
	if err != nil {
		return err
	}
	b.block.Index = i
	b.block.SurvivorCount = survivorCount
	visitor.VisitBlock(worker, &b.block)
	if e.RetainsBlocks {
		e.retainedBlocks[i] = b.block.clone()
	}
	records := b.currentArena.Allocate(len(b.block.records))
	copy(records, b.block.records)
	p, outgoingCount := newPartition(&e.codec, e.targets[i].key, records, b.currentArena)
	if e.codec.storesLabels {
		p.moves = b.moveArenas[survivorCount%2].Allocate(len(b.block.moves))
		outgoingCount = copy(p.moves, b.block.moves)
		p.fractions = slices.Clone(b.block.fractions)
	}
	e.partitions[i] = p
	b.transitionCount += int64(outgoingCount)
	const operationsPerTransition, operationsPerMove = 20, 60
	operations := operationsPerTransition*outgoingCount + operationsPerMove*len(b.block.moves) + len(records)
	return cmp.Or(e.checkArenas(b), work.Charge(ctx, float64(operations)))
}

// A LayerFunc is a [Visitor] that ignores the blocks.
type LayerFunc func(Layer) error

// VisitBlock does nothing.
func (LayerFunc) VisitBlock(int, *Block) {}

// VisitLayer calls f.
func (f LayerFunc) VisitLayer(l Layer) error { return f(l) }
