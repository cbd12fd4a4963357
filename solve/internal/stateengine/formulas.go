package stateengine

import (
	"context"
	"slices"

	"tggsolve/ctmc"
	"tggsolve/internal/compiled"
	"tggsolve/internal/enumerator"
	"tggsolve/internal/intern"
	"tggsolve/internal/interval"
	"tggsolve/internal/parallel"
	"tggsolve/internal/poly"
	"tggsolve/solve/internal/solution"
	"tggsolve/state/graph"
)

// A formulaSweep computes each P_S(t) as an exponential polynomial.
type formulaSweep struct {
	signatureSweep
	calculator *poly.Calculator
	visit      func(graph.State, poly.Poly) error

	sumsLayers bool // only a snapshot has the survivors

	formulas            []poly.Poly       // by lump
	layerSums, noLeader []poly.ScaledPoly // the coefficient of a layer's sum is its survivor count
}

func newFormulaSweep(
	ctx context.Context, election *compiled.Election, hasFractions bool, options ctmc.Options,
	visit func(graph.State, poly.Poly) error,
) *formulaSweep {
	s := &formulaSweep{sweep: newSweep(ctx, election, options), visit: visit}
	s.calculator = poly.NewCalculator(ctx, options.MemoryLimit)
	s.startLumper(hasFractions)
	return s
}

// VisitFormulas calls visit with P_S(t) for every state, in the chain's order.
func VisitFormulas(
	ctx context.Context, election *compiled.Election, options ctmc.Options, visit func(graph.State, poly.Poly) error,
) error {
	_, err := runAtAnyRates(election, func(e *compiled.Election, hasFractions bool) (ctmc.Size, error) {
		if !e.HasWordRates() && !hasFractions { // a run that needs another time scale must not call visit
			if _, err := enumerator.New(enumerator.Options(options)).Run(ctx, e, nil); err != nil {
				return ctmc.Size{}, err
			}
		}
		s := newFormulaSweep(ctx, e, hasFractions, options, visit)
		return s.run(s.visitLayer)
	})
	return err
}

// FindFormulas solves the forward equations exactly.
func FindFormulas(
	ctx context.Context, election *compiled.Election, request solution.Request,
) (*solution.Formulas, error) {
	return runAtAnyRates(election, func(e *compiled.Election, hasFractions bool) (*solution.Formulas, error) {
		return sweepFormulas(ctx, e, hasFractions, request)
	})
}

func sweepFormulas(
	ctx context.Context, election *compiled.Election, hasFractions bool, request solution.Request,
) (*solution.Formulas, error) {
	vertexCount := election.Graph.Len()
	result := new(solution.Formulas)
	statePool := intern.NewPool[poly.Poly](poly.Hasher{})
	var listState func(graph.State, poly.Poly) error
	if request.ListsStates {
		listState = func(state graph.State, formula poly.Poly) error {
			result.ListedStates = append(result.ListedStates, state)
			result.States.Indexes = append(result.States.Indexes, statePool.Intern(formula))
			return request.CheckValueCount(vertexCount, float64(len(result.ListedStates)))
		}
	}
	s := newFormulaSweep(ctx, election, hasFractions, request.Options, listState)
	s.sumsLayers = len(request.Times) > 0
	size, err := s.run(s.visitLayer)
	if err != nil {
		return nil, err
	}
	result.Size = size
	result.States.Distinct = statePool.Values
	result.Elected = s.listLeaderFormulas()
	result.NoLeader = s.calculator.Sum(s.noLeader...)
	result.Finished = result.Elected.Sum(s.calculator).Add(result.NoLeader)
	result.MeanSurvivors = s.calculator.Sum(s.layerSums...)
	layers := make([]poly.Evaluator, vertexCount)
	for _, sum := range s.layerSums {
		layers[sum.Coefficient-1] = poly.NewEvaluator(sum.Poly)
	}
	result.EvaluateSurvivors = func(point *poly.TimePoint) []interval.Interval {
		probabilities := make([]interval.Interval, vertexCount)
		for i, layer := range layers {
			probabilities[i] = layer.Evaluate(point)
		}
		return probabilities
	}
	return result, s.calculator.Err()
}

func (s *formulaSweep) listLeaderFormulas() (list solution.PolyList) {
	pool := intern.NewPool[poly.Poly](poly.Hasher{})
	for _, index := range s.leaderIndexes {
		var formula poly.Poly
		if index != graph.None {
			formula = s.formulas[s.lumper.getLump(index)]
		}
		list.Indexes = append(list.Indexes, pool.Intern(formula))
	}
	list.Distinct = pool.Values
	return list
}

// visitLayer solves the equation of each signature.
func (s *formulaSweep) visitLayer(layer *enumerator.Layer) error {
	const signaturesPerTask = 16
	signatures, err := s.lumper.listSignatures(layer)
	if err != nil {
		return err
	}
	summands := make([]poly.ScaledPoly, len(signatures))
	workerCount := s.enumerator.WorkerCount()
	err = parallel.RunRanges(s.ctx, workerCount, len(signatures), signaturesPerTask, func(_, lo, hi int) error {
		for i := lo; i < hi; i++ {
			summands[i] = poly.ScaledPoly{Coefficient: signatures[i].stateCount, Poly: s.solveEquation(&signatures[i])}
		}
		return s.calculator.Err()
	})
	if err != nil {
		return err
	}
	pool := intern.NewPool[poly.Poly](poly.Hasher{})
	lumps := make([]lump, len(signatures))
	for i, summand := range summands {
		lumps[i] = pool.Intern(summand.Poly)
		if signatures[i].exitRate == 0 && layer.SurvivorCount > 1 {
			s.noLeader = append(s.noLeader, summand)
		}
	}
	s.formulas = slices.Clip(pool.Values)
	s.lumper.assignLumps(func(index uint32) lump { return lumps[index] })
	if s.sumsLayers {
		layerSum := poly.ScaledPoly{Coefficient: int64(layer.SurvivorCount), Poly: s.calculator.Sum(summands...)}
		s.layerSums = append(s.layerSums, layerSum)
	}
	if s.visit == nil {
		return nil
	}
	for b, i := range layer.IterateStates() {
		if err := s.visit(b.State(i), s.formulas[s.lumper.getLump(b.Start+i)]); err != nil {
			return err
		}
	}
	return nil
}

func (s *formulaSweep) solveEquation(sig *signature) poly.Poly {
	exitRate := s.decodeRate(sig.exitRate).Rat()
	if len(sig.inflows) == 0 {
		return poly.DecayRat(exitRate)
	}
	summands := make([]poly.ScaledPoly, len(sig.inflows))
	for i, inflow := range sig.inflows {
		summands[i] = poly.NewSummand(s.decodeRate(inflow.Rate), s.formulas[inflow.Source])
	}
	return s.calculator.Solve(exitRate, s.calculator.Sum(summands...))
}
