package solve

import (
	"context"
	"errors"
	"math/big"

	"tggsolve/ctmc"
	"tggsolve/internal/enumerator"
	"tggsolve/internal/work"
	"tggsolve/solve/internal/solution"
	"tggsolve/solve/internal/stateengine"
	"tggsolve/solve/poly"
	"tggsolve/state/graph"
)

// A StateVisit is a state, with the probability that the chain visits it.
type StateVisit struct {
	State            graph.State
	Election         *ctmc.Election // which formats the labels
	ExitRate         graph.Fraction // λ
	Transitions      []graph.Transition
	VisitProbability *big.Rat
}

// Large weights give each state a fraction of thousands of digits, whose reduction costs far more than the state.
// The limit on that work is in proportion to the limit on states, and is a few seconds for a million or fewer.
const reductionWorkPerState, minStatesForReductionLimit = 1500, 1_000_000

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
	ctx, stopMonitor := work.StartMonitor(ctx, options.Monitor)
	defer stopMonitor()
	ctx = work.WithDefaultLimit(ctx, "the operation count of the states engine", computeMaxStateWork(options))
	maxReductionWork := reductionWorkPerState * float64(max(resolveMaxStates(options), minStatesForReductionLimit))
	evaluator := election.NewEvaluator()
	visitState := func(b *enumerator.Chunk, i int, p *big.Rat) (err error) {
		v := StateVisit{
			State: b.State(i), Election: election, ExitRate: b.DecodeRate(b.ExitRate(i)),
			VisitProbability: new(big.Rat).Set(p),
		}
		if err := evaluator.Load(v.State); err != nil {
			return err
		}
		if v.Transitions, err = evaluator.ListTransitions(); err != nil {
			return err
		}
		return visit(v)
	}
	var absorption *solution.Absorption
	if election.HasWordRates() && election.TimeScale == 1 {
		absorption, err = stateengine.VisitExactly(ctx, election, options, maxReductionWork, visitState)
	} else { // a new time scale would visit the first states again
		absorption, err = stateengine.SolveInFractions(ctx, election, options, false, visitState)
	}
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
	ctx, stopMonitor := work.StartMonitor(ctx, options.Monitor)
	defer stopMonitor()
	ctx = work.WithDefaultLimit(ctx, "the operation count of the formulas", defaultMaxWork)
	return stateengine.VisitFormulas(ctx, election, options, visit)
}
