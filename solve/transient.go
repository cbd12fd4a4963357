package solve

import (
	"cmp"
	"context"
	"errors"
	"math/big"
	"slices"

	"tggsolve/ctmc"
	"tggsolve/internal/enumerator"
	"tggsolve/internal/numeral"
	"tggsolve/solve/internal/solution"
	"tggsolve/solve/internal/stateengine"
	"tggsolve/solve/internal/treeengine"
	"tggsolve/solve/internal/uniformization"
	"tggsolve/solve/poly"
	"tggsolve/state/graph"
)

// A Number is a non-negative real number, given to as many digits as are certified. Its
// method String returns a form such as "0.3946" or "1.25e-434294", and Float64 the nearest
// float. Where floating point shows only that it is very small, IsUpperBound is true, and
// String returns a form such as "<1e-280". The zero value is exactly 0.
type Number = numeral.Decimal

// A TransientResult is the solution of the forward equations.
type TransientResult struct {
	Method    Method // ODE or Formulas
	Engine    Engine // States or Tree
	ctmc.Size        // as in [Result]

	Points       []Snapshot     // one for each requested time
	Quantiles    []Number       // of the absorption time, one for each requested level
	Election     *ctmc.Election // which formats the labels of the listed states
	ListedStates []graph.State  // if requested, in the order of a [ctmc.Generator]

	// The method Formulas sets these.
	Finished      poly.Poly   // the distribution function of the absorption time
	Elected       []poly.Poly // by vertex: the probability of having been elected
	StateFormulas []poly.Poly // P_S(t), in the order of ListedStates

	// The method ODE sets these.
	Order      int     // of the series
	Tolerance  float64 // a bound on the relative error of every value
	MassDefect float64 // the largest distance from 1 of the total probability at one time
}

// A Snapshot is the election at one time.
type Snapshot struct {
	T        *big.Rat
	Finished Number   // the probability that the chain has been absorbed
	NoLeader Number   // the probability that it has been absorbed with several survivors
	Elected  []Number // by vertex

	// Survivors[k−1] is the probability of exactly k survivors. The tree engine gives it
	// only under leaf removal, up to [MaxVerticesForSurvivorDistribution].
	Survivors     []Number
	MeanSurvivors Number

	States []Number // in the order of [TransientResult.ListedStates]
}

// A result that has an upper bound instead of digits is computed again as formulas, within
// this limit on their operations.
const maxExactFallbackWork = 4e8

// Transient solves the forward equations of Proposition 5.3. A job that exceeds a limit is
// rejected with a [*graph.LimitError].
func Transient(ctx context.Context, m ctmc.Model, options TransientOptions) (*TransientResult, error) {
	if err := options.validate(); err != nil {
		return nil, err
	}
	p, err := newProblem(ctx, m, options.Options, options.Engine, options.States)
	if err != nil {
		return nil, err
	}
	request := solution.Request{
		Options: options.Options, Times: options.Times, Quantiles: options.Quantiles,
		SkipsSurvivors: options.SkipSurvivors,
		ListsStates:    options.States, DigitCount: cmp.Or(options.Digits, defaultTransientDigits),
	}
	if options.ChoosesTimes {
		request.Times = make([]*big.Rat, 1+cmp.Or(options.StepCount, maxRoundStepCount)) // for the estimates
		request.ChooseTimes = func(mean, variance float64) []*big.Rat {
			end, stepCount := roundTimeRange(mean, variance)
			return listEqualSteps(end, cmp.Or(options.StepCount, stepCount))
		}
	}
	listedCount := 0.0
	if options.States {
		lowerBound, _ := enumerator.ComputeStateLowerBound(p.election)
		listedCount, _ = lowerBound.Float64()
	}
	if err := request.CheckValueCount(p.modelVertexCount, listedCount); err != nil {
		return nil, err
	}
	var plans []plan[*TransientResult]
	if options.Method == ODE || options.Method == AutoMethod && options.Digits <= MaxAutoODEDigits && p.allowsStates() {
		plans = append(plans, p.newODEPlan(request, cmp.Or(options.Tolerance, DefaultTolerance)))
	}
	if options.Method != ODE {
		plans = append(plans, p.listFormulaPlans(request, 0)...)
	}
	result, err := runPlans(ctx, options.Options, p.addTrial(plans))
	if err == nil && options.States {
		result.Election = p.election
	}
	if err == nil && options.Method == AutoMethod && result.hasUpperBound() {
		result, err = p.replaceUpperBounds(ctx, request, result)
	}
	if err != nil {
		return nil, err
	}
	result.Elected = p.restoreVertices(result.Elected, newZero)
	for i := range result.Points {
		point := &result.Points[i]
		point.Elected = p.restoreVertices(point.Elected, newZero)
		if point.Survivors != nil {
			point.Survivors = append(point.Survivors, make([]Number, p.modelVertexCount-len(point.Survivors))...)
		}
	}
	return result, nil
}

// replaceUpperBounds returns the result of the formulas at the same times, or result itself if they cost too much.
func (p *problem) replaceUpperBounds(
	ctx context.Context, request solution.Request, result *TransientResult,
) (*TransientResult, error) {
	request.ChooseTimes, request.Times = nil, nil
	for _, point := range result.Points {
		request.Times = append(request.Times, point.T)
	}
	transitionCount, _ := result.Transitions.Float64()
	plans := p.listFormulaPlans(request, maxExactFallbackWork)
	plans = slices.DeleteFunc(plans, func(formulas plan[*TransientResult]) bool {
		if formulas.engine == Tree {
			return !p.hasSize // the blocks would lose the distribution of the survivors
		}
		return transitionCount*lumpingOperations > maxExactFallbackWork
	})
	if len(plans) == 0 {
		return result, nil
	}
	exactResult, err := runPlans(ctx, request.Options, plans)
	if _, isLimit := errors.AsType[*graph.LimitError](err); isLimit {
		return result, nil
	}
	if err == nil {
		exactResult.Election = result.Election
	}
	return exactResult, err
}

func (p *problem) newODEPlan(request solution.Request, tolerance float64) plan[*TransientResult] {
	ode := p.newStatePlan[*TransientResult](p.estimateODE(), 0, 0)
	ode.run = func(ctx context.Context, budget float64) (*TransientResult, error) {
		r, err := uniformization.Solve(ctx, p.election, request, tolerance, min(budget, defaultMaxWork))
		if err != nil {
			return nil, err
		}
		return &TransientResult{
			Method:       ODE,
			Engine:       States,
			Size:         r.Chain.Size,
			Points:       convertSnapshots(r.Snapshots),
			Quantiles:    r.Quantiles,
			ListedStates: r.Chain.ListedStates,
			Order:        r.Order,
			Tolerance:    tolerance,
			MassDefect:   r.MassDefect,
		}, nil
	}
	return ode
}

func (p *problem) listFormulaPlans(request solution.Request, maxWork float64) (plans []plan[*TransientResult]) {
	if p.allowsStates() {
		states := p.newStatePlan[*TransientResult](p.estimateFormulaSweep(), 0, maxWork)
		states.run = func(ctx context.Context, _ float64) (*TransientResult, error) {
			formulas, err := stateengine.FindFormulas(ctx, p.election, request)
			if err != nil {
				return nil, err
			}
			return evaluateFormulas(ctx, States, formulas, request)
		}
		plans = append(plans, states)
	}
	if p.allowsTree() && !request.ListsStates {
		cost := treeengine.EstimateFormulaCost(p.election, len(request.Times))
		tree := p.newTreePlan[*TransientResult](cost, maxWork)
		tree.run = func(ctx context.Context, _ float64) (*TransientResult, error) {
			formulas, err := treeengine.FindFormulas(ctx, p.election, request)
			if err != nil {
				return nil, err
			}
			formulas.Size = p.size
			return evaluateFormulas(ctx, Tree, formulas, request)
		}
		plans = append(plans, tree)
	}
	return plans
}

func evaluateFormulas(
	ctx context.Context, engine Engine, formulas *solution.Formulas, request solution.Request,
) (*TransientResult, error) {
	if request.ChooseTimes != nil {
		mean, variance, err := solution.ComputeTimeMoments(
			ctx, formulas.Finished, big.NewRat(1, 1), rangeDigitCount, request.Options)
		if err != nil {
			return nil, err
		}
		request.Times = request.ChooseTimes(convertToFloat(mean), convertToFloat(variance))
	}
	if request.SkipsSurvivors {
		formulas.EvaluateSurvivors = nil
	}
	snapshots, err := formulas.EvaluateSnapshots(ctx, request)
	if err != nil {
		return nil, err
	}
	quantiles, err := formulas.ComputeQuantiles(ctx, request)
	if err != nil {
		return nil, err
	}
	return &TransientResult{
		Method:        Formulas,
		Engine:        engine,
		Size:          formulas.Size,
		Points:        convertSnapshots(snapshots),
		Quantiles:     quantiles,
		ListedStates:  formulas.ListedStates,
		Finished:      formulas.Finished,
		Elected:       formulas.Elected.Expand(),
		StateFormulas: formulas.States.Expand(),
	}, nil
}

func convertSnapshots(snapshots []solution.Snapshot) []Snapshot {
	converted := make([]Snapshot, len(snapshots))
	for i, snapshot := range snapshots {
		converted[i] = Snapshot(snapshot)
	}
	return converted
}

func (r *TransientResult) hasUpperBound() bool {
	for _, point := range r.Points {
		totals := []Number{point.Finished, point.NoLeader}
		for _, numbers := range [...][]Number{totals, point.Elected, point.Survivors, point.States} {
			if r.Method == ODE && slices.ContainsFunc(numbers, Number.IsUpperBound) {
				return true
			}
		}
	}
	return false
}
