package ctmc

import (
	"context"
	"math"

	"gonum.org/v1/gonum/mat"

	"tggsolve/internal/enumerator"
	"tggsolve/internal/memory"
	"tggsolve/internal/work"
	"tggsolve/state/graph"
)

// A Generator is the infinitesimal generator Q of the chain, as a sparse matrix in
// compressed column form. Q[i][j] is the rate from state i to state j, and Q[i][i]
// is −λ. State 0 is the initial state and the layers follow in order, so Q is upper
// triangular. It takes 16 bytes for each state and 12 for each transition. A rate that
// is not an integer is rounded; [IterateStates] gives exact ones.
type Generator struct {
	exitRates  []float64
	arcOffsets []int     // the arcs into state j run from arcOffsets[j] to arcOffsets[j+1]
	sources    []uint32  // by arc
	rates      []float64 // by arc
	states     enumerator.StateList
}

var _ mat.Matrix = (*Generator)(nil)

// NewGenerator enumerates the chain and stores it. If storeStates is set, it also
// stores the states, for [Generator.State].
func NewGenerator(ctx context.Context, m Model, options Options, storeStates bool) (*Generator, error) {
	election, err := m.Compile()
	if err != nil {
		return nil, err
	}
	if options.MaxStates <= 0 {
		options.MaxStates = DefaultMaxStates
	}
	options.MaxStates = min(options.MaxStates, math.MaxUint32)
	g := &Generator{arcOffsets: []int{0}}
	if election.Kind != graph.General && !options.Literal {
		if err := g.reserveStorage(ctx, m, options); err != nil {
			return nil, err
		}
	}
	ctx, stopMonitor := work.StartMonitor(ctx, options.Monitor)
	defer stopMonitor()
	var limitErr error
	err = yieldStates(ctx, election, options, func(node Node, _ error) bool {
		for _, arc := range node.Incoming {
			g.sources = append(g.sources, uint32(arc.Source))
			g.rates = append(g.rates, arc.Rate.Float64())
		}
		g.arcOffsets = append(g.arcOffsets, len(g.rates))
		g.exitRates = append(g.exitRates, node.ExitRate)
		if storeStates {
			g.states.AppendState(node.chunk, node.indexInChunk)
		}
		if node.indexInChunk == 0 {
			limitErr = checkGeneratorMemory(float64(node.Index), float64(len(g.rates)), options)
		}
		return limitErr == nil
	})
	if limitErr != nil {
		return nil, limitErr
	}
	if err != nil {
		return nil, err
	}
	return g, nil
}

func (g *Generator) reserveStorage(ctx context.Context, m Model, options Options) error {
	size, err := CountStates(ctx, m, options)
	if err != nil {
		return err
	}
	if err := enumerator.CheckStateCount(size.States, graph.ExactAmount, options.MaxStates); err != nil {
		return err
	}
	stateCount, arcCount := size.States.Int64(), size.Transitions.Int64()
	if err := checkGeneratorMemory(float64(stateCount), float64(arcCount), options); err != nil {
		return err
	}
	g.exitRates = make([]float64, 0, stateCount)
	g.arcOffsets = make([]int, 1, stateCount+1)
	g.sources = make([]uint32, 0, arcCount)
	g.rates = make([]float64, 0, arcCount)
	return nil
}

func checkGeneratorMemory(stateCount, arcCount float64, options Options) error {
	requiredBytes := 16*stateCount + 12*arcCount
	return memory.CheckLimit("the memory for the generator", graph.LowerBound, requiredBytes, options.MemoryLimit)
}

// Dims returns the number of states, twice.
func (g *Generator) Dims() (rowCount, columnCount int) { return len(g.exitRates), len(g.exitRates) }

// T returns the transpose, without copying.
func (g *Generator) T() mat.Matrix { return mat.Transpose{Matrix: g} }

// At returns Q[i][j]. As [mat.Matrix] requires, it panics if an index is out of range.
func (g *Generator) At(i, j int) float64 {
	if min(i, j) < 0 || max(i, j) >= len(g.exitRates) {
		panic(mat.ErrIndexOutOfRange)
	}
	var entry float64
	g.DoColNonZero(j, func(row, _ int, value float64) {
		if row == i {
			entry = value
		}
	})
	return entry
}

// DoColNonZero calls fn for each non-zero entry of column j.
func (g *Generator) DoColNonZero(j int, fn func(i, j int, value float64)) {
	for arc := g.arcOffsets[j]; arc < g.arcOffsets[j+1]; arc++ {
		fn(int(g.sources[arc]), j, g.rates[arc])
	}
	if exitRate := g.exitRates[j]; exitRate != 0 {
		fn(j, j, -exitRate)
	}
}

// DoNonZero calls fn for each non-zero entry, column by column.
func (g *Generator) DoNonZero(fn func(i, j int, value float64)) {
	for j := range g.exitRates {
		g.DoColNonZero(j, fn)
	}
}

// State returns the state at index, or nil if there is none or the states were not stored.
func (g *Generator) State(index int) graph.State { return g.states.State(index) }
