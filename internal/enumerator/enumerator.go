// Package enumerator generates the state space of an election, one layer at a time. Under full
// or partial leaf removal it uses package ranked. Otherwise it hashes the states with their labels.
package enumerator

import (
	"context"
	"iter"
	"math/big"

	"tggsolve/internal/compiled"
	"tggsolve/internal/parallel"
	"tggsolve/internal/ranked"
	"tggsolve/internal/work"
	"tggsolve/state/graph"
)

// DefaultMaxStates is the default limit on the state count. The ranked enumerator handles that many in about a minute.
const DefaultMaxStates = 4_000_000_000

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

// An Enumerator keeps its tables from one run to the next, so reuse one for many
// small graphs. It is not safe for concurrent use.
type Enumerator struct {
	// AcceptsFractions says that the visitor reads rates only through [Chunk.DecodeRate], or compares an exit
	// rate with 0. Otherwise Run can fail with an error that [RunWithTimeScale] handles.
	AcceptsFractions bool
	// The visitor needs at least BytesPerState for each state of two layers, and OperationsPerTransition.
	// Run counts both towards their limits, before the first layer if the chain's size is known.
	BytesPerState, OperationsPerTransition float64

	options Options
	count   ranked.Count // zero unless it is known in advance
	layer   Layer
	decoder decoder
	ranker  ranked.Enumerator
	views   []Chunk // of ranked chunks, by worker
	hasher  hasher
}

// A Layer is the states that have the same number of survivors. It is valid until the visitor returns.
type Layer struct {
	SurvivorCount int
	ranked.Summary

	enumerator   *Enumerator
	rankedChunks []ranked.Chunk
	hashedChunks []Chunk
}

// New returns an enumerator.
func New(options Options) *Enumerator {
	if options.MaxStates <= 0 {
		options.MaxStates = DefaultMaxStates
	}
	workerCount := parallel.ResolveWorkerCount(options.Workers)
	return &Enumerator{
		options: options, ranker: ranked.Enumerator{MemoryLimit: options.MemoryLimit},
		views: make([]Chunk, workerCount), hasher: newHasher(options, workerCount),
	}
}

// WorkerCount returns the bound on the worker indexes of [Layer.VisitChunks].
func (e *Enumerator) WorkerCount() int { return len(e.views) }

// KnownStateCount returns a lower bound on the state count of the current run.
func (e *Enumerator) KnownStateCount() int64 { return e.count.States }

// MaxLayerSize returns the state count of the widest layer of the current run, or 0 if it is unknown.
func (e *Enumerator) MaxLayerSize() int { return int(e.count.MaxLayerSize) }

// Run passes each layer of the election's reachable states to visit, unless that is nil. The
// order of chunks, states and arcs depends only on the election. A chain that exceeds
// MaxStates, MemoryLimit or the work limit of ctx is rejected with a [*graph.LimitError].
func (e *Enumerator) Run(ctx context.Context, election *compiled.Election, visit func(*Layer) error) (Size, error) {
	isRanked := election.Kind != graph.General && !e.options.Literal
	if err := e.checkLimits(ctx, election, isRanked); err != nil {
		return Size{}, err
	}
	e.decoder = decoder{Election: election}
	if !isRanked {
		e.decoder.layout = election.NewEvaluator()
		e.decoder.hasFractions = e.AcceptsFractions && !election.HasWordRates()
		e.hasher.reset(e.decoder)
	}
	var stateCount int64
	layer := &e.layer
	for survivorCount := election.Graph.Len() - len(election.History); survivorCount > 0; survivorCount-- {
		*layer = Layer{SurvivorCount: survivorCount, enumerator: e}
		var err error
		if isRanked {
			layer.Summary, layer.rankedChunks, err = e.ranker.NextLayer()
		} else {
			layer.Summary, layer.hashedChunks, err = e.hasher.buildNextLayer(ctx, survivorCount)
		}
		if err != nil {
			return Size{}, err
		}
		if layer.StateCount == 0 {
			break
		}
		stateCount += int64(layer.StateCount)
		if err := e.visitLayer(ctx, visit); err != nil {
			return Size{}, err
		}
		if e.options.Progress != nil {
			e.options.Progress(stateCount, e.count.States)
		}
	}
	transitionCount := e.hasher.transitionCount
	if isRanked {
		transitionCount = e.ranker.Size().Transitions
	}
	return Size{States: big.NewInt(stateCount), Transitions: big.NewInt(transitionCount)}, nil
}

func (e *Enumerator) visitLayer(ctx context.Context, visit func(*Layer) error) error {
	operations := 0.0
	if !e.count.IsExact {
		operations = e.OperationsPerTransition * float64(e.layer.ArcCount)
	}
	if err := work.Charge(ctx, operations); err != nil || visit == nil {
		return err
	}
	return visit(&e.layer)
}

// ChunkCount returns the number of chunks.
func (l *Layer) ChunkCount() int { return len(l.rankedChunks) + len(l.hashedChunks) }

// loadChunk returns a chunk that is valid until the next call for the same worker.
func (l *Layer) loadChunk(worker, index int) *Chunk {
	if l.hashedChunks != nil {
		return &l.hashedChunks[index]
	}
	b, chunk := &l.enumerator.views[worker], &l.rankedChunks[index]
	b.Index, b.Start, b.SurvivorCount = index, chunk.Start, l.SurvivorCount
	b.decoder, b.rankedChunk, b.hasArcLists = &l.enumerator.decoder, chunk, false
	b.exitRates = chunk.AppendExitRates(b.exitRates[:0])
	return b
}

// VisitChunks calls visit for each chunk, from as many workers at once as its estimated operations justify.
func (l *Layer) VisitChunks(ctx context.Context, operations float64, visit func(worker int, b *Chunk) error) error {
	workerCount := parallel.LimitWorkerCount(l.enumerator.WorkerCount(), operations)
	return parallel.RunTasks(ctx, workerCount, l.ChunkCount(), func(worker, index int) error {
		return visit(worker, l.loadChunk(worker, index))
	})
}

// IterateStates yields each state as a chunk and an index into it, in the chain's order.
func (l *Layer) IterateStates() iter.Seq2[*Chunk, int] {
	return func(yield func(*Chunk, int) bool) {
		for index := range l.ChunkCount() {
			b := l.loadChunk(0, index)
			for i := range b.Len() {
				if !yield(b, i) {
					return
				}
			}
		}
	}
}
