package proofs

import (
	"context"
	"math/big"

	"tggsolve/ctmc"
	"tggsolve/internal/numeral"
	"tggsolve/solve"
	"tggsolve/solve/batch"
	"tggsolve/state/graph"
)

// A censusWorker solves graphs on one goroutine, and counts them in its own census for each plan.
type censusWorker struct {
	censuses []*Census
	solver   *batch.Solver
	options  solve.Options // for the graphs that are too large for solver

	outcomes                                []numberedResult[censusOutcome]
	probabilities                           []*big.Rat
	uniformProbability, distance, deviation big.Rat
}

func newCensusWorker(plans []CensusPlan, options ctmc.Options) *censusWorker {
	options.Workers = 1
	options.Progress = nil
	worker := &censusWorker{solver: new(batch.Solver), options: solve.Options{Options: options, SkipMoments: true}}
	for _, plan := range plans {
		worker.censuses = append(worker.censuses, newCensus(plan))
	}
	return worker
}

// A censusOutcome is what a census keeps of one model.
type censusOutcome struct {
	deviation                  *big.Rat // nil if the election is uniform
	canDeadlock, canDisconnect bool
}

func (w *censusWorker) solveGraph(ctx context.Context, g graph.Graph) (err error) {
	for _, c := range w.censuses {
		solveModel := func(model ctmc.Model) (censusOutcome, error) { return w.solveModel(ctx, c, model) }
		w.outcomes, err = solveNumberings(w.outcomes[:0], &c.CensusPlan, g, solveModel)
		if err != nil {
			return err
		}
		c.growTo(g.Len())
		c.Sizes[g.Len()-1].addGraph(w.outcomes)
	}
	return nil
}

// addGraph counts a graph under each heading that one of its numberings falls under.
func (s *SizeSummary) addGraph(outcomes []numberedResult[censusOutcome]) {
	var isNonUniform, canDeadlock, canDisconnect bool
	for _, outcome := range outcomes {
		canDeadlock = canDeadlock || outcome.result.canDeadlock
		canDisconnect = canDisconnect || outcome.result.canDisconnect
		if outcome.result.deviation == nil {
			continue
		}
		if !isNonUniform {
			s.addWitness(outcome.witness)
		}
		isNonUniform = true
		s.addDeviation(outcome.result.deviation, outcome.witness)
	}
	s.Graphs++
	incrementIf(isNonUniform, &s.NonUniform)
	incrementIf(canDeadlock, &s.Deadlocks)
	incrementIf(canDisconnect, &s.Disconnections)
	incrementIf(len(outcomes) > 1, &s.Renumbered)
}

func incrementIf(condition bool, count *int64) {
	if condition {
		*count++
	}
}

func (w *censusWorker) solveModel(ctx context.Context, c *Census, model ctmc.Model) (censusOutcome, error) {
	var detector *cutDetector
	if findScript(model.Rules) != "" {
		detector = newCutDetector(model.Graph)
		model.Rules = observedRules{RuleSet: model.Rules, observe: detector.observeMove}
	}
	if err := w.computeProbabilities(ctx, c, model); err != nil {
		return censusOutcome{}, err
	}
	outcome := censusOutcome{canDisconnect: detector != nil && detector.hasCut}
	if deviation := w.computeDeviation(); deviation.Sign() > 0 {
		outcome.deviation = new(big.Rat).Set(deviation)
		outcome.canDeadlock = w.canDeadlock()
	}
	return outcome, nil
}

// computeProbabilities sets w.probabilities.
func (w *censusWorker) computeProbabilities(ctx context.Context, c *Census, model ctmc.Model) (err error) {
	// The batch solver enumerates the states. Generated graphs have few, but a graph of a stream may have 2^n.
	const maxBatchVertexCount = 12
	if c.Stream == nil || model.Graph.Len() <= maxBatchVertexCount {
		w.probabilities, err = w.solver.AppendProbabilities(ctx, model, w.probabilities[:0])
		return err
	}
	result, err := solve.Exact(ctx, model, w.options)
	if err == nil {
		w.probabilities = result.Probabilities
	}
	return err
}

// canDeadlock reports whether w.probabilities sum to less than 1.
func (w *censusWorker) canDeadlock() bool {
	var sum numeral.FractionSum
	for _, p := range w.probabilities {
		sum.Add(p.Num(), p.Denom())
	}
	return sum.ToRat(1).Cmp(big.NewRat(1, 1)) < 0
}

// computeDeviation returns the largest distance of w.probabilities from 1/n. The next call overwrites it.
func (w *censusWorker) computeDeviation() *big.Rat {
	vertexCount := int64(len(w.probabilities))
	w.deviation.SetInt64(0)
	for _, p := range w.probabilities {
		// Most probabilities are 1/n, and this test needs no multiplication.
		if p.Num().BitLen() == 1 && p.Denom().IsInt64() && p.Denom().Int64() == vertexCount {
			continue
		}
		w.distance.Sub(p, w.uniformProbability.SetFrac64(1, vertexCount))
		if w.distance.Abs(&w.distance).Cmp(&w.deviation) > 0 {
			w.deviation.Set(&w.distance)
		}
	}
	return &w.deviation
}
