package simulate

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/stat/distuv"
)

// significance is the probability that a confidence interval misses its parameter.
const significance = 0.05

var normalQuantile = distuv.UnitNormal.Quantile(1 - significance/2)

// An Estimate is a sample statistic with a 95% confidence interval.
// Its fields are NaN if the sample is too small to define them.
type Estimate struct{ Value, Low, High float64 }

// EstimateProbability returns the frequency of an outcome that occurred count times,
// with Wilson's score interval.
func (s *Sample) EstimateProbability(count int64) Estimate {
	const half = 0.5
	k, n := float64(count), float64(s.Runs)
	zSquared := normalQuantile * normalQuantile
	center := (k + half*zSquared) / (n + zSquared)
	radius := normalQuantile * math.Sqrt(k*(n-k)/n+half*half*zSquared) / (n + zSquared)
	estimate := Estimate{Value: k / n, Low: center - radius, High: center + radius}
	if count == 0 { // rounding would leave a bound such as 1e-21
		estimate.Low = 0
	}
	if count == s.Runs {
		estimate.High = 1
	}
	return estimate
}

// EstimateRange returns the least and the greatest frequency of a vertex.
//
// An extreme of n frequencies is biased, so a 95% interval for one vertex would often miss.
// These are Clopper–Pearson intervals at level 1 − 0.05/n (Bonferroni's correction), which hold for all
// vertices at once. Each therefore contains both the probability of the vertex with that
// frequency, and the extreme probability.
func (s *Sample) EstimateRange() (least, greatest Estimate) {
	if len(s.Wins) == 0 || s.Runs < 1 {
		undefined := Estimate{Value: math.NaN(), Low: math.NaN(), High: math.NaN()}
		return undefined, undefined
	}
	return s.estimateSimultaneously(slices.Min(s.Wins)), s.estimateSimultaneously(slices.Max(s.Wins))
}

func (s *Sample) estimateSimultaneously(count int64) Estimate {
	tailProbability := significance / 2 / float64(len(s.Wins))
	k, n := float64(count), float64(s.Runs)
	estimate := Estimate{Value: k / n, Low: 0, High: 1}
	if count > 0 {
		estimate.Low = distuv.Beta{Alpha: k, Beta: n - k + 1}.Quantile(tailProbability)
	}
	if count < s.Runs {
		estimate.High = distuv.Beta{Alpha: k + 1, Beta: n - k}.Quantile(1 - tailProbability)
	}
	return estimate
}

// EstimateDeviation returns the largest distance of a frequency from 1/n, with
// the interval that follows from [Sample.EstimateRange].
func (s *Sample) EstimateDeviation() Estimate {
	least, greatest := s.EstimateRange()
	uniform := 1 / float64(len(s.Wins))
	return Estimate{
		Value: max(uniform-least.Value, greatest.Value-uniform),
		Low:   max(0, uniform-least.High, greatest.Low-uniform),
		High:  max(uniform-least.Low, greatest.High-uniform),
	}
}

// EstimateMeanDuration returns the sample mean of the duration, with Student's t interval.
func (s *Sample) EstimateMeanDuration() Estimate {
	const maxDegreesOfFreedom = 1e6 // above this the quantile is the normal one to five digits
	radius := math.NaN()
	if s.Runs > 1 {
		distribution := distuv.StudentsT{Sigma: 1, Nu: min(float64(s.Runs-1), maxDegreesOfFreedom)}
		radius = distribution.Quantile(1-significance/2) * s.MeanError
	}
	return Estimate{Value: s.MeanDuration, Low: max(0, s.MeanDuration-radius), High: s.MeanDuration + radius}
}
