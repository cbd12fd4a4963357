package solve

import (
	"context"
	"errors"
	"math/big"

	"tggsolve/ctmc"
	"tggsolve/internal/enumerator"
	"tggsolve/internal/work"
	"tggsolve/solve/internal/stateengine"
	"tggsolve/solve/poly"
	"tggsolve/state/graph"
)

// A StateVisit is a state, with the probability that the chain visits it.
type StateVisit struct {
	State            graph.State
	ExitRate         uint32 // λ
	Transitions      []graph.Transition
	VisitProbability *big.Rat
}

var errNilVisit = errors.New("the function visit is nil")

// VisitStates is [Exact] by the states engine. It also calls visit for every state, in the
// order of a [ctmc.Generator], until visit returns an error. It holds two layers at a time.
func VisitStates(
	ctx context.Context,
	m ctmc.Model,
	options ctmc.Options,
	visit func(StateVisit) error,
) (*Result, error) {
	if visit == nil {
		return nil, errNilVisit
	}
	election, err := m.Compile()
	if err != nil {
		return nil, err
	}
	ctx, stopMonitor := options.StartMonitor(ctx)
	defer stopMonitor()
	visitState := func(b *enumerator.Block, i int, p *big.Rat) error {
		return visit(StateVisit{
			State: b.State(i), ExitRate: b.ExitRate(i), Transitions: b.Transitions(i),
			VisitProbability: new(big.Rat).Set(p),
		})
	}
	absorption, err := stateengine.SolveExactly(ctx, election, options, visitState)
	if err != nil {
		return nil, err
	}
	return newResult(ctx, States, absorption, options)
}

// VisitStateFormulas calls visit with P_S(t) for every state, in the order of a
// [ctmc.Generator], until visit returns an error.
func VisitStateFormulas(
	ctx context.Context, m ctmc.Model, options ctmc.Options, visit func(graph.State, poly.Poly) error,
) error {
	if visit == nil {
		return errNilVisit
	}
	election, err := m.Compile()
	if err != nil {
		return err
	}
	ctx, stopMonitor := options.StartMonitor(ctx)
	defer stopMonitor()
	ctx = work.WithLimit(ctx, "the operation count of the formulas", maxFormulaWork)
	return stateengine.VisitFormulas(ctx, election, options, visit)
}
