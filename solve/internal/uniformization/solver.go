// Package uniformization solves p' = p·Q in floating point, with a rigorous error bound,
// by uniformization (Jensen's method):
//
//	p(t) = Σ w_k·v_k,   w_k = e^(−Λt)·(Λt)^k/k!,   v_k = p(0)·(I + Q/Λ)^k.
//
// Every term is non-negative, so each value keeps its relative accuracy however small it
// is, and the same v_k serve every time. The order increases until the omitted terms are
// provably negligible for every requested value: absorbed mass stays where it is, and no
// more than the transient mass of the earlier layers can join it.
package uniformization

import (
	"context"
	"math"
	"math/big"
	"slices"

	"gonum.org/v1/gonum/blas"
	"gonum.org/v1/gonum/blas/blas64"
	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"tggsolve/internal/compiled"
	"tggsolve/internal/limits"
	"tggsolve/internal/numeral"
	"tggsolve/internal/parallel"
	"tggsolve/internal/work"
	"tggsolve/solve/internal/solution"
	"tggsolve/solve/internal/stateengine"
	"tggsolve/state/graph"
)

const (
	// underflowBound bounds the total effect of underflow on a scaled sum.
	underflowBound = 1e-290
	// truncationShare is the part of the tolerance that is spent on omitted terms.
	// More terms are cheap, and a smaller error certifies more digits.
	truncationShare = 1e-3
)

// A Result is the solution at the requested times.
type Result struct {
	Chain      *stateengine.LumpedChain
	Snapshots  []solution.Snapshot
	Quantiles  []numeral.Decimal
	Order      int
	MassDefect float64
}

type solver struct {
	*powerIterator
	chain     *stateengine.LumpedChain
	request   solution.Request
	tolerance float64

	minExitRates   []float64 // by layer, over its transient states
	weights        []poissonWeights
	isLate         []bool // by time: the transient mass is provably below underflowBound
	latestTime     int    // the index of the greatest time that is not late, or −1
	accumulators   []layerAccumulator
	fixedRoundings float64

	absorbedMasses, transientMasses []float64 // of each v_k

	batchWeights  []scaledFloat // by time, then by k
	scaledWeights *mat.Dense
}

// The columns of a layer's masses. Its lumps follow them.
const (
	transientColumn = iota
	absorbedColumn
	massColumnCount
)

// A layerAccumulator holds the partial sums of one layer. Each time has a row, in units
// of 2^exponent, so that deep layers do not underflow at early times.
type layerAccumulator struct {
	exponents  []int64
	masses     *mat.Dense
	lumps      *mat.Dense // nil unless the layer's states are needed individually
	lastMasses [massColumnCount]float64
	hasStates  [massColumnCount]bool
}

// Solve computes the request to a relative error of tolerance. It rejects a series that
// needs more than maxWork operations, before the first term.
func Solve(
	ctx context.Context, election *compiled.Election, request solution.Request, tolerance, maxWork float64,
) (*Result, error) {
	if err := checkTolerance(tolerance, lumpsPerTask); err != nil {
		return nil, err
	}
	chain, err := stateengine.LumpChain(ctx, election, request)
	if err != nil {
		return nil, err
	}
	if request.ChooseTimes != nil {
		request.Times = request.ChooseTimes(estimateMoments(chain))
	}
	s := newSolver(chain, request, tolerance)
	expectedOrder := s.estimateOrder()
	operationCount := expectedOrder * s.estimateWorkPerOrder()
	const quantity = "the operation count of uniformization"
	if err := limits.Check(graph.Work, quantity, graph.Estimate, operationCount, maxWork); err != nil {
		return nil, err
	}
	for !s.hasConverged() {
		if err := checkTolerance(tolerance, s.countRoundings(max(expectedOrder/2, float64(s.order)))); err != nil {
			return nil, err
		}
		if err := s.increaseOrder(ctx); err != nil {
			return nil, err
		}
		work.ReportProgress(request.Progress, int64(s.order), int64(max(expectedOrder, float64(s.order))))
	}
	result, err := s.buildResult(ctx)
	if err != nil {
		return nil, err
	}
	result.Snapshots = result.Snapshots[:len(request.Times)]
	return result, nil
}

func newSolver(chain *stateengine.LumpedChain, request solution.Request, tolerance float64) *solver {
	if len(request.Times) == 0 {
		request.Times = []*big.Rat{new(big.Rat)} // a matrix needs a row
	}
	timeCount := len(request.Times)
	s := &solver{
		powerIterator: newPowerIterator(chain, parallel.ResolveWorkerCount(request.Workers)),
		chain:         chain, request: request, tolerance: tolerance, latestTime: -1,
		batchWeights: make([]scaledFloat, batchSize*timeCount), scaledWeights: mat.NewDense(timeCount, batchSize, nil),
	}
	for _, layer := range s.layers {
		minRate := math.Inf(1)
		for _, exitRate := range layer.ExitRates {
			if exitRate != 0 {
				minRate = min(minRate, layer.DecodeRate(exitRate))
			}
		}
		s.minExitRates = append(s.minExitRates, minRate)
	}
	absorptionTimeBound := float64(chain.TimeScale) * s.boundAbsorptionTime(underflowBound)
	for i, t := range request.Times {
		approximateTime, _ := t.Float64()
		s.weights = append(s.weights, s.newPoissonWeights(t))
		s.isLate = append(s.isLate, approximateTime > absorptionTimeBound)
		if !s.isLate[i] && (s.latestTime < 0 || t.Cmp(request.Times[s.latestTime]) > 0) {
			s.latestTime = i
		}
	}
	for depth := range s.layers {
		s.accumulators = append(s.accumulators, s.newLayerAccumulator(depth))
	}
	s.fixedRoundings = s.countFixedRoundings()
	return s
}

// newPoissonWeights returns the weights at the real time t.
func (s *solver) newPoissonWeights(t *big.Rat) poissonWeights {
	return newPoissonWeights(s.maxRate, new(big.Rat).Quo(t, big.NewRat(int64(s.chain.TimeScale), 1)))
}

func (s *solver) newLayerAccumulator(depth int) layerAccumulator {
	exitRates := s.layers[depth].ExitRates
	a := layerAccumulator{masses: mat.NewDense(len(s.weights), massColumnCount, nil)}
	a.hasStates[transientColumn] = slices.Max(exitRates) > 0
	a.hasStates[absorbedColumn] = slices.Contains(exitRates, 0)
	if s.request.ListsStates || depth == s.chain.InitialSurvivorCount-1 {
		a.lumps = mat.NewDense(len(s.weights), len(exitRates), nil)
	}
	for i := range s.weights {
		a.exponents = append(a.exponents, s.weights[i].estimateExponent(depth))
	}
	return a
}

// boundAbsorptionTime returns a scaled time at which the chain is still transient with at most
// the given probability. It is Chernoff's bound for the slowest path through the layers.
func (s *solver) boundAbsorptionTime(probability float64) float64 {
	bound := math.Inf(1)
	for _, rateFraction := range [...]float64{0.5, 0.8, 0.95} {
		theta := rateFraction * min(floats.Min(s.minExitRates), s.maxRate)
		logMomentFunction := 0.0
		for _, rate := range s.minExitRates {
			logMomentFunction -= math.Log1p(-theta / rate)
		}
		bound = min(bound, (logMomentFunction-math.Log(probability))/theta)
	}
	return bound
}

// estimateOrder predicts the order at which the series converges.
func (s *solver) estimateOrder() float64 {
	const standardDeviations = 8
	mean := s.latestMean()
	if len(s.request.Quantiles) > 0 || slices.Contains(s.isLate, true) { // the series must hold for every time
		mean = max(mean, s.maxRate*s.boundAbsorptionTime(s.tolerance*truncationShare)/2)
	}
	return mean + standardDeviations*math.Sqrt(mean) + float64(len(s.layers)+batchSize)
}

// estimateWorkPerOrder counts operations of about a nanosecond.
func (s *solver) estimateWorkPerOrder() float64 {
	const operationsPerLayer, operationsPerLayerAndTime = 40, 4
	operationCount := 0
	for depth := range s.layers {
		operationCount += s.layers[depth].CountEntries() + operationsPerLayer + operationsPerLayerAndTime*len(s.weights)
		if s.accumulators[depth].lumps != nil {
			operationCount += len(s.layers[depth].ExitRates) * len(s.weights)
		}
	}
	return float64(operationCount)
}

func (s *solver) latestMean() float64 {
	if s.latestTime < 0 {
		return 0
	}
	return s.weights[s.latestTime].meanValue()
}

// increaseOrder adds the next batch of terms to every sum.
func (s *solver) increaseOrder(ctx context.Context) error {
	for i := range s.batchWeights {
		if time := i / batchSize; !s.isLate[time] {
			s.batchWeights[i] = s.weights[time].takeWeight()
		}
	}
	firstOrder := s.order
	s.transientMasses = append(s.transientMasses, make([]float64, batchSize)...)
	s.absorbedMasses = append(s.absorbedMasses, make([]float64, batchSize)...)
	for depth := range s.firstLiveLayer {
		s.accumulators[depth].lastMasses[transientColumn] = 0
	}
	return s.advanceBatch(ctx, func(depth int, rows, masses []float64) {
		a, scaled := &s.accumulators[depth], s.scaledWeights.RawMatrix()
		for i, weight := range s.batchWeights {
			scaled.Data[i] = 0
			if firstOrder+i%batchSize >= depth { // an earlier weight would overflow, and its term is 0
				scaled.Data[i] = weight.scaleToExponent(a.exponents[i/batchSize])
			}
		}
		addTerms(a.masses, scaled, masses)
		if a.lumps != nil {
			addTerms(a.lumps, scaled, rows)
		}
		a.lastMasses = [massColumnCount]float64{masses[batchSize-1], masses[2*batchSize-1]}
		floats.Add(s.transientMasses[firstOrder:], masses[:batchSize])
		floats.Add(s.absorbedMasses[firstOrder:], masses[batchSize:])
	})
}

func addTerms(sums *mat.Dense, weights blas64.General, rows []float64) {
	terms := blas64.General{Rows: len(rows) / batchSize, Cols: batchSize, Stride: batchSize, Data: rows}
	blas64.Gemm(blas.NoTrans, blas.Trans, 1, weights, terms, 1, sums.RawMatrix())
}

// hasConverged reports whether the order suffices. A later time omits a larger part of
// each sum, so only the latest time and the limit need to be tested.
func (s *solver) hasConverged() bool {
	if s.order < len(s.layers) {
		return false
	}
	maxTruncation := s.tolerance * truncationShare
	for _, level := range s.request.Quantiles {
		tailProbability, _ := new(big.Rat).Sub(big.NewRat(1, 1), level).Float64()
		if s.transientMasses[s.order-1] > maxTruncation*tailProbability+underflowBound {
			return false
		}
	}
	for _, time := range [...]int{s.latestTime, slices.Index(s.isLate, true)} {
		if time < 0 {
			continue
		}
		for _, e := range s.iterateEnclosures(time) {
			if e.truncationError > maxTruncation*e.value+underflowBound {
				return false
			}
		}
	}
	return true
}
