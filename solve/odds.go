package solve

import (
	"context"
	"fmt"
	"math/big"
	"slices"

	"tggsolve/ctmc"
	"tggsolve/internal/numeral"
	"tggsolve/internal/parallel"
	"tggsolve/internal/work"
)

// maxOddsWork is the limit on the operations of [ComputeOdds], unless the options raise the limit on states.
const maxOddsWork = 1e10

// Odds are each vertex's probability of election from one state.
type Odds struct {
	numerators  []big.Int // by vertex
	denominator big.Int
}

// Probability returns that of vertex v.
func (o *Odds) Probability(v int) *big.Rat {
	return new(big.Rat).SetFrac(&o.numerators[v], &o.denominator)
}

// ComputeOdds returns the odds from each state of a result of [ListStates]. It sweeps the list
// backwards: the odds from a state are those from its targets, weighted by rate/λ.
func ComputeOdds(ctx context.Context, states []ListedState, options ctmc.Options) ([]Odds, error) {
	const statesPerWorkLimit = 1e6
	limit := maxOddsWork * max(1, float64(options.MaxStates)/statesPerWorkLimit)
	ctx, stopMonitor := work.StartMonitor(ctx, options.Monitor)
	defer stopMonitor()
	ctx = work.WithDefaultLimit(ctx, "the operation count of the odds", limit)
	for i, state := range states {
		isInvalid := func(target int) bool { return target <= i || target >= len(states) }
		if len(state.Targets) != len(state.Transitions) || slices.ContainsFunc(state.Targets, isInvalid) {
			return nil, fmt.Errorf("state %d has invalid targets; expected a result of ListStates", i)
		}
	}
	odds, workerCount := make([]Odds, len(states)), parallel.ResolveWorkerCount(options.Workers)
	for end := len(states); end > 0; {
		start := findIndependentSuffix(states[:end])
		err := parallel.RunTasks(ctx, workerCount, end-start, func(_, task int) error {
			i := start + task
			odds[i].setFromTargets(states[i], odds)
			return work.Charge(ctx, odds[i].estimateWork(len(states[i].Targets)))
		})
		if err != nil {
			return nil, err
		}
		end = start
	}
	return odds, nil
}

// findIndependentSuffix returns the first index from which no state has a target among these states.
func findIndependentSuffix(states []ListedState) int {
	isListed := func(target int) bool { return target < len(states) }
	start := len(states)
	for start > 0 && !slices.ContainsFunc(states[start-1].Targets, isListed) {
		start--
	}
	return start
}

func (o *Odds) setFromTargets(state ListedState, all []Odds) {
	o.numerators = make([]big.Int, len(state.State))
	o.denominator.SetInt64(1)
	if survivors := state.State.ListSurvivors(); len(survivors) == 1 {
		o.numerators[survivors[0]].SetInt64(1)
	}
	// A target's numerators count with the weight rate/(λ·its denominator).
	weights := make([]struct{ numerator, denominator big.Int }, len(state.Targets))
	for k, target := range state.Targets {
		probability := state.Transitions[k].Rate.Quo(state.ExitRate).Rat()
		weights[k].numerator.Set(probability.Num())
		weights[k].denominator.Mul(probability.Denom(), &all[target].denominator)
		o.denominator.Set(numeral.ComputeLCM(&o.denominator, &weights[k].denominator))
	}
	var factor, term big.Int
	for k, target := range state.Targets {
		factor.Quo(&o.denominator, &weights[k].denominator)
		factor.Mul(&factor, &weights[k].numerator)
		for v := range all[target].numerators {
			if numerator := &all[target].numerators[v]; numerator.Sign() != 0 {
				o.numerators[v].Add(&o.numerators[v], term.Mul(&factor, numerator))
			}
		}
	}
	o.reduce()
}

// reduce divides by the factors that all the numerators share with the denominator.
func (o *Odds) reduce() {
	divisor := new(big.Int).Set(&o.denominator)
	for v := 0; v < len(o.numerators) && divisor.BitLen() > 1; v++ {
		divisor.GCD(nil, nil, divisor, &o.numerators[v])
	}
	for v := range o.numerators {
		o.numerators[v].Quo(&o.numerators[v], divisor)
	}
	o.denominator.Quo(&o.denominator, divisor)
}

// estimateWork counts a product for each target and vertex, and the reduction of each probability.
func (o *Odds) estimateWork(targetCount int) float64 {
	const operationsPerProduct, operationsPerReduction = 20, 300
	wordCount := float64(len(o.denominator.Bits()))
	perVertex := float64(targetCount)*(operationsPerProduct+wordCount*wordCount) +
		wordCount*(operationsPerReduction+4*wordCount)
	return float64(len(o.numerators)) * perVertex
}
