package solve

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"

	"tggsolve/ctmc"
	"tggsolve/internal/enum"
	"tggsolve/internal/enumerator"
	"tggsolve/solve/internal/treeengine"
	"tggsolve/state/graph"
)

// An Engine is a way to solve a model exactly.
type Engine uint8

const (
	// Auto takes the engine with the lower estimated cost, and the other if that exceeds
	// a limit. It prefers States on chains that take a fraction of a second.
	Auto Engine = iota
	// States enumerates the chain.
	States
	// Tree solves an equation for each edge of the spanning tree. It needs [graph.LeafRemoval].
	// Under the rule sets of package chordal, it solves one for each block of the graph.
	Tree
)

// String returns "auto", "states" or "tree".
func (e Engine) String() string { return enum.Format(e, "auto", "states", "tree") }

// ErrNotLeafRemoval is the reason why the tree engine rejects a model.
var ErrNotLeafRemoval = errors.New(
	"the tree engine needs leaf removal on a spanning tree, or a built-in rule set for chordal graphs")

// defaultMaxWork is the default limit on the operations of one engine, which is some minutes.
const defaultMaxWork = 3e11

// The costs of the states engine for each transition under leaf removal, from BenchmarkStates and BenchmarkODE.
const (
	floatOperations   = 3
	lumpingOperations = 15
	// unlumpedOperations is for storing a transition and for the shortest series, where few states are alike.
	unlumpedOperations = 150
	// sweepMargin is the factor by which these estimates can exceed the count. They guess the length of a value.
	sweepMargin = 10
)

// A problem is a compiled model, with what the planner knows of its chain.
type problem struct {
	election *ctmc.Election
	rules    graph.RuleSet
	options  ctmc.Options
	engine   Engine

	// If election is the remainder of the model's election after a history,
	// vertices has the model's index of each of its vertices.
	vertices         []int
	modelVertexCount int

	hasSize                     bool
	size                        ctmc.Size
	stateCount, transitionCount float64
}

// newProblem compiles m. Unless keepsVertices is set, it may drop the vertices that the history of m removes.
func newProblem(
	ctx context.Context, m ctmc.Model, options ctmc.Options, engine Engine, keepsVertices bool,
) (*problem, error) {
	if engine > Tree {
		return nil, fmt.Errorf("invalid engine %v", engine)
	}
	election, err := m.Compile()
	if err != nil {
		return nil, err
	}
	p := &problem{
		election: election, rules: m.ResolveRules(), options: options, engine: engine,
		modelVertexCount: election.Graph.Len(),
	}
	if !keepsVertices && !options.Literal {
		remainder, vertices, err := election.ExtractRemainder()
		if err != nil {
			return nil, err
		}
		election = cmp.Or(remainder, election)
		p.election, p.vertices = election, vertices
	}
	if engine == Tree && !p.allowsTree() {
		return nil, fmt.Errorf("%w, but the kind of the rule set %q on this graph is %v",
			ErrNotLeafRemoval, election.RulesName, election.Kind)
	}
	p.size, p.hasSize = ctmc.PredictSize(election)
	if election.Kind == graph.PartialLeafRemoval && p.hasUnequalBranches() {
		// The arithmetic can then cost far more than the states, so a count is worth its time.
		size, err := enumerator.New(enumerator.Options(options)).CountStates(ctx, election)
		if err != nil {
			return nil, err
		}
		p.size, p.hasSize = ctmc.Size(size), true
	}
	if p.hasSize {
		p.stateCount, _ = p.size.States.Float64()
		p.transitionCount, _ = p.size.Transitions.Float64()
	}
	return p, nil
}

// restoreVertices converts values by vertex of p.election to values by vertex of the model. newZero gives the others.
func (p *problem) restoreVertices[T any](values []T, newZero func() T) []T {
	if p.vertices == nil || values == nil {
		return values
	}
	restored := make([]T, p.modelVertexCount)
	for v := range restored {
		restored[v] = newZero()
	}
	for index, v := range p.vertices {
		restored[v] = values[index]
	}
	return restored
}

func newZero[T any]() (zero T) { return zero }

func (p *problem) allowsStates() bool { return p.engine != Tree }

func (p *problem) allowsTree() bool {
	return p.engine != States && (p.election.Kind == graph.LeafRemoval || p.election.Twins != nil)
}

func resolveMaxStates(options ctmc.Options) int64 {
	return cmp.Or(max(options.MaxStates, 0), ctmc.DefaultMaxStates)
}

// computeMaxStateWork returns the default limit on the operations of the states engine.
// A user who raises the limit on states accepts their work.
func computeMaxStateWork(options ctmc.Options) float64 {
	return defaultMaxWork * max(1, float64(resolveMaxStates(options))/ctmc.DefaultMaxStates)
}

// newStatePlan returns a plan, without its function, that enumerates the chain
// and spends perTransition operations. A maxWork of 0 selects the default.
func (p *problem) newStatePlan[R any](perTransition, bytes, maxWork float64) plan[R] {
	result := plan[R]{engine: States, operations: math.Inf(1), enumerates: true}
	result.setMaxWork(maxWork, computeMaxStateWork(p.options), sweepMargin)
	if !p.hasSize {
		return result
	}
	result.operations = p.transitionCount * perTransition
	const thinOutDegree, operationsPerThinState, operationsPerVertex = 3, 80, 0.25
	if p.transitionCount < thinOutDegree*p.stateCount { // a path-like tree gains little from ranking
		perState := operationsPerThinState + operationsPerVertex*float64(p.election.Graph.Len())
		result.operations += p.stateCount * perState
	}
	result.limitErr = enumerator.CheckStateCount(p.size.States, graph.ExactAmount, resolveMaxStates(p.options))
	result.checkEstimate(bytes, p.options)
	return result
}

// newTreePlan returns a plan without its function.
func (p *problem) newTreePlan[R any](cost treeengine.Cost, maxWork float64) plan[R] {
	result := plan[R]{engine: Tree, operations: cost.Operations}
	result.setMaxWork(maxWork, defaultMaxWork, cost.Margin)
	result.checkEstimate(cost.Bytes, p.options)
	return result
}

// hasUnequalBranches reports whether branches of one shape can have different rates, so that few states are alike.
func (p *problem) hasUnequalBranches() bool {
	return !p.election.HasUnitWeights() && p.election.Rate != graph.ConstantRate
}

// estimateExactSweep returns the operations of the exact sweep for each transition, and its memory.
// The denominator gains about two bits a layer for each doubling of the mean out-degree,
// and a factor for each distinct exit rate.
func (p *problem) estimateExactSweep(skipsMoments bool) (operations, bytes float64) {
	const sparseBitsPerLayer, operationsPerWord = 1.5, 1.2
	if !p.hasSize || math.IsInf(p.transitionCount, 1) || p.transitionCount == 0 {
		return floatOperations, 0
	}
	layerCount, outDegree := float64(p.election.Graph.Len()), p.transitionCount/p.stateCount
	bitCount := layerCount * sparseBitsPerLayer
	if !treeengine.ExpectsSparseFormulas(p.election) {
		rateCount, maxRate := treeengine.EstimateExitRates(p.election, p.stateCount)
		bitCount = 2*layerCount*math.Log2(1+outDegree) + min(rateCount*math.Log2(1+maxRate)/2, 2*maxRate)
	}
	wordCount := 1 + bitCount/64
	rescaling := wordCount / layerCount / outDegree // each state is multiplied by the factors of one layer
	if !skipsMoments {
		wordCount *= 2
	}
	if p.hasUnequalBranches() { // two layers of the mean size, which is a fraction of the greatest
		bytes = 2 * p.stateCount / layerCount * 8 * wordCount
	}
	return floatOperations + wordCount*(operationsPerWord+rescaling), bytes
}

// estimateODE returns the operations of uniformization for each transition. The
// cost of a longer series is known once the chain is lumped.
func (p *problem) estimateODE() float64 {
	if p.hasUnequalBranches() {
		return unlumpedOperations
	}
	return lumpingOperations
}

// estimateFormulaSweep returns the operations of the formula sweep for each transition.
func (p *problem) estimateFormulaSweep() float64 {
	if !p.hasSize || treeengine.ExpectsSparseFormulas(p.election) {
		return lumpingOperations
	}
	unsolvedFraction := 0.1 // of the transitions, that lead to a formula not yet solved
	if p.hasUnequalBranches() {
		unsolvedFraction = 2 // a sum and a solution
	}
	return lumpingOperations + unsolvedFraction*treeengine.EstimateStateFormula(p.election, p.stateCount).EstimatePass()
}
