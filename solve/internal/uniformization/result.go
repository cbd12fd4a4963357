package uniformization

import (
	"context"
	"math"
	"math/big"
	"slices"

	"gonum.org/v1/gonum/floats"

	"tggsolve/internal/numeral"
	"tggsolve/internal/parallel"
	"tggsolve/solve/internal/certify"
	"tggsolve/solve/internal/solution"
	"tggsolve/state/graph"
)

func (s *solver) buildResult(ctx context.Context) (*Result, error) {
	if err := checkTolerance(s.tolerance, s.countRoundings(float64(s.order))); err != nil {
		return nil, err
	}
	result := &Result{Chain: s.chain, Order: s.order - 1, Snapshots: make([]solution.Snapshot, len(s.weights))}
	for _, level := range s.request.Quantiles {
		quantile, err := s.computeQuantile(ctx, level)
		if err != nil {
			return nil, err
		}
		result.Quantiles = append(result.Quantiles, quantile)
	}
	massDefects := make([]float64, len(s.weights))
	err := parallel.RunTasks(ctx, s.workerCount, len(s.weights), func(_, time int) error {
		result.Snapshots[time], massDefects[time] = s.buildSnapshot(time)
		return nil
	})
	result.MassDefect = floats.Max(massDefects)
	return result, err
}

func (s *solver) buildSnapshot(time int) (snapshot solution.Snapshot, massDefect float64) {
	vertexCount := len(s.chain.LeaderLumps)
	snapshot.T = s.request.Times[time]
	snapshot.Survivors = make([]numeral.Decimal, vertexCount)
	lumpValues := make([][]numeral.Decimal, vertexCount) // by depth
	var finished, noLeader, meanSurvivors, total, layerMass enclosure
	for c, e := range s.iterateEnclosures(time) {
		switch survivorCount := s.chain.InitialSurvivorCount - c.depth; c.column {
		case transientColumn:
			layerMass = e
		case absorbedColumn:
			layerMass = layerMass.addScaled(1, e)
			finished = finished.addScaled(1, e)
			if survivorCount > 1 {
				noLeader = noLeader.addScaled(1, e)
			}
			snapshot.Survivors[survivorCount-1] = s.roundEnclosure(layerMass)
			meanSurvivors = meanSurvivors.addScaled(float64(survivorCount), layerMass)
			total = total.addScaled(1, layerMass)
		default:
			lumpValues[c.depth] = append(lumpValues[c.depth], s.roundEnclosure(e))
		}
	}
	if s.request.SkipsSurvivors {
		snapshot.Survivors = nil
	}
	snapshot.Finished = s.roundEnclosure(finished)
	snapshot.NoLeader = s.roundEnclosure(noLeader)
	snapshot.MeanSurvivors = s.roundEnclosure(meanSurvivors)
	snapshot.Elected = make([]numeral.Decimal, vertexCount)
	for v, leaderLump := range s.chain.LeaderLumps {
		if leaderLump != graph.None {
			snapshot.Elected[v] = lumpValues[s.chain.InitialSurvivorCount-1][leaderLump]
		}
	}
	for depth := range s.layers {
		snapshot.States = append(snapshot.States, solution.Gather(lumpValues[depth], s.layers[depth].ListedLumps)...)
	}
	return snapshot, math.Abs(1 - scaledFloat{mantissa: total.value, exponent: total.exponent}.scaleToExponent(0))
}

// computeQuantile finds where each bound on the distribution function reaches level, and the
// quantile lies between. Above one half it uses the transient mass, which keeps its relative
// accuracy where the distribution function is nearly 1.
func (s *solver) computeQuantile(ctx context.Context, level *big.Rat) (numeral.Decimal, error) {
	if s.transientMasses[0] == 0 {
		return numeral.Decimal{}, nil
	}
	curve := massCurve{terms: s.absorbedMasses, lastTerm: s.absorbedMasses[s.order-1], slopeSign: 1}
	if level.Cmp(big.NewRat(1, 2)) > 0 {
		curve = massCurve{terms: s.transientMasses, slopeSign: -1}
		level = new(big.Rat).Sub(big.NewRat(1, 1), level)
	}
	target, _ := level.Float64()
	if target < s.minCertifiedValue() {
		const quantity = "the reciprocal of a quantile's tail probability under uniformization"
		return numeral.Decimal{}, &graph.LimitError{
			Resource: graph.Work,
			Quantity: quantity,
			Limit:    1 / s.minCertifiedValue(),
		}
	}
	const bracketBits = 52
	var ends []float64
	for side := range 2 {
		lo, hi, err := certify.BracketRoot(ctx, bracketBits, func(t *big.Rat) *big.Float {
			return big.NewFloat(curve.slopeSign * (s.boundMass(curve, t)[side] - target))
		})
		if err != nil {
			return numeral.Decimal{}, err
		}
		loFloat, _ := lo.Float64()
		hiFloat, _ := hi.Float64()
		ends = append(ends, loFloat*(1-2*unitRoundoff), hiFloat*(1+2*unitRoundoff))
	}
	return certify.RoundCertifiedDigits(slices.Min(ends), slices.Max(ends), 0, s.request.DigitCount), nil
}

// A massCurve is the absorbed or the transient mass as a function of time.
type massCurve struct {
	terms     []float64 // by order
	lastTerm  float64   // a lower bound on the omitted terms
	slopeSign float64
}

// boundMass returns a lower and an upper bound on the curve at time t.
func (s *solver) boundMass(curve massCurve, t *big.Rat) [2]float64 {
	weights := s.newPoissonWeights(t)
	sum := 0.0
	for _, term := range curve.terms {
		sum += weights.takeWeight().scaleToExponent(0) * term
	}
	tail := weights.sumTail().scaleToExponent(0)
	lo, hi := s.computeBounds(enclosure{
		value: sum + tail*curve.lastTerm, truncationError: tail * s.transientMasses[s.order-1], isPositive: true,
	})
	// countRoundings knows only the requested times.
	weightError := roundingsPerMean * weights.meanValue() * unitRoundoff
	return [2]float64{lo * (1 - weightError), hi * (1 + weightError)}
}
