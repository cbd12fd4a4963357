package solution

import (
	"context"
	"math/big"
	"slices"

	"tggsolve/ctmc"
	"tggsolve/internal/interval"
	"tggsolve/internal/limits"
	"tggsolve/internal/numeral"
	"tggsolve/internal/parallel"
	"tggsolve/internal/poly"
	"tggsolve/solve/internal/certify"
	"tggsolve/state/graph"
)

// Formulas is the exact solution of the forward equations, as exponential polynomials.
type Formulas struct {
	Size                              ctmc.Size
	Finished, NoLeader, MeanSurvivors poly.Poly
	Elected                           PolyList // by vertex

	// EvaluateSurvivors returns the probabilities of 1 to n survivors. It is nil if they are skipped.
	EvaluateSurvivors func(*poly.TimePoint) []interval.Interval

	ListedStates []graph.State
	States       PolyList // by listed state
}

// A PolyList is a list of polynomials in which each distinct one is stored once.
type PolyList struct {
	Distinct []poly.Poly
	Indexes  []uint32 // into Distinct
}

// Expand returns the list with its repetitions.
func (l PolyList) Expand() []poly.Poly { return Gather(l.Distinct, l.Indexes) }

// Sum returns the sum of the list.
func (l PolyList) Sum(c *poly.Calculator) poly.Poly {
	summands := make([]poly.ScaledPoly, len(l.Distinct))
	for _, index := range l.Indexes {
		summands[index].Coefficient++
		summands[index].Poly = l.Distinct[index]
	}
	return c.Sum(summands...)
}

// EvaluateSnapshots rounds every formula at every time of the request.
func (f *Formulas) EvaluateSnapshots(ctx context.Context, request Request) ([]Snapshot, error) {
	totals := []poly.Poly{f.Finished, f.NoLeader, f.MeanSurvivors}
	var evaluators []poly.Evaluator
	for _, p := range slices.Concat(totals, f.Elected.Distinct, f.States.Distinct) {
		evaluators = append(evaluators, poly.NewEvaluator(p))
	}
	if err := f.checkExponent(request.Times); err != nil {
		return nil, err
	}
	snapshots := make([]Snapshot, len(request.Times))
	evaluateSnapshot := func(_, i int) error {
		evaluate := func(p interval.Precision) ([]interval.Interval, error) {
			return f.encloseValues(ctx, evaluators, poly.NewTimePoint(request.Times[i], p))
		}
		values, err := certify.EvaluateAdaptively(ctx, request.DigitCount, evaluate)
		if err != nil {
			return err
		}
		snapshots[i] = Snapshot{
			T: request.Times[i], Finished: values[0], NoLeader: values[1], MeanSurvivors: values[2],
			Elected:   Gather(values[len(totals):], f.Elected.Indexes),
			States:    Gather(values[len(totals)+len(f.Elected.Distinct):], f.States.Indexes),
			Survivors: append([]numeral.Decimal(nil), values[len(evaluators):]...),
		}
		return nil
	}
	workerCount := parallel.ResolveWorkerCount(request.Workers)
	return snapshots, parallel.RunTasks(ctx, workerCount, len(snapshots), evaluateSnapshot)
}

// checkExponent rejects a time at which an exponential is too small for an interval.
func (f *Formulas) checkExponent(times []*big.Rat) error {
	if len(times) == 0 {
		return nil
	}
	exponent, _ := new(big.Rat).Mul(f.MeanSurvivors.MaxRate(), slices.MaxFunc(times, (*big.Rat).Cmp)).Float64()
	const quantity = "the greatest rate times the time"
	return limits.Check(graph.Size, quantity, graph.ExactAmount, exponent, poly.MaxExponent)
}

func (f *Formulas) encloseValues(
	ctx context.Context, evaluators []poly.Evaluator, point *poly.TimePoint,
) ([]interval.Interval, error) {
	values := make([]interval.Interval, len(evaluators))
	for i, evaluator := range evaluators {
		if ctx.Err() != nil {
			return nil, context.Cause(ctx)
		}
		values[i] = evaluator.Evaluate(point)
	}
	if f.EvaluateSurvivors != nil {
		values = append(values, f.EvaluateSurvivors(point)...)
	}
	return values, nil
}

// ComputeQuantiles returns the time at which Finished reaches each level of the request.
func (f *Formulas) ComputeQuantiles(ctx context.Context, request Request) ([]numeral.Decimal, error) {
	quantiles := make([]numeral.Decimal, len(request.Quantiles))
	if len(quantiles) == 0 || f.Finished.EvaluateAtZero().Sign() != 0 { // the initial state is absorbing
		return quantiles, nil
	}
	finished := poly.NewEvaluator(f.Finished)
	workerCount := parallel.ResolveWorkerCount(request.Workers)
	return quantiles, parallel.RunTasks(ctx, workerCount, len(quantiles), func(_, i int) (err error) {
		quantiles[i], err = computeQuantile(ctx, finished, request.Quantiles[i], request.DigitCount)
		return err
	})
}

func computeQuantile(ctx context.Context, cdf poly.Evaluator, level *big.Rat, digitCount int) (numeral.Decimal, error) {
	// The secant step needs a few bits of each difference, and the bracket fewer than the working precision.
	const minDifferenceBits, unusedBits = 16, 64
	p := interval.Precision(certify.ConvertDigitsToBits(digitCount) + certify.GuardBits)
	subtractLevel := func(t *big.Rat) *big.Float {
		for ; ; p *= 2 {
			difference := p.Add(cdf.Evaluate(poly.NewTimePoint(t, p)), p.EncloseRat(level).Neg())
			if difference.Sign() != 0 && difference.CountAccurateBits() > minDifferenceBits {
				mantissa, exponent := difference.LowerBound()
				x := new(big.Float).SetInt(mantissa)
				return x.SetMantExp(x, int(exponent))
			}
		}
	}
	encloseRoot := func(target interval.Precision) ([]interval.Interval, error) {
		lo, hi, err := certify.BracketRoot(ctx, uint(target-unusedBits), subtractLevel)
		if err != nil {
			return nil, err
		}
		return []interval.Interval{target.ComputeHull(target.EncloseRat(lo), target.EncloseRat(hi))}, nil
	}
	times, err := certify.EvaluateAdaptively(ctx, digitCount, encloseRoot)
	if err != nil {
		return numeral.Decimal{}, err
	}
	return times[0], nil
}
