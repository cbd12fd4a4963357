package solution

import (
	"context"
	"math/big"
	"sync"

	"tggsolve/ctmc"
	"tggsolve/internal/interval"
	"tggsolve/internal/numeral"
	"tggsolve/internal/parallel"
	"tggsolve/internal/poly"
	"tggsolve/solve/internal/certify"
)

// ComputeTimeMoments returns the mean and variance of timeUnit × T, from the distribution function of T.
// With R(t) = P(T > t), E[T] = ∫ R dt and E[T²] = 2·∫ t·R dt. They are exact if digitCount is 0,
// and otherwise correctly rounded.
//
// The integral of y^j has j terms, so the part of R that is free of t uses these instead:
//
//	∫ (1 − y^j) dt = a,   ∫ t·(1 − y^j) dt = (a² + b)/2,
//
// where a = Σ 1/k and b = Σ 1/k² for k = 1..j.
func ComputeTimeMoments(
	ctx context.Context, cdf poly.Poly, timeUnit *big.Rat, digitCount int, options ctmc.Options,
) (mean, variance *big.Rat, err error) {
	c := poly.NewCalculator(ctx, options.MemoryLimit)
	timeFree, others := poly.SplitPowersOfY(poly.One.Sub(cdf))
	partial := timeMoments{
		mean:   c.Integrate(others).ComputeLimit(),
		second: c.Integrate(c.Mul(others, poly.NewMonomial(1, 0).Scale(2))).ComputeLimit(),
	}
	if err := c.Err(); err != nil {
		return nil, nil, err
	}
	if digitCount == 0 {
		if mean, variance, err = partial.addExactly(ctx, timeFree); err != nil {
			return nil, nil, err
		}
		mean, variance = ScaleMoments(mean, variance, timeUnit)
		return mean, variance, nil
	}
	encloseMoments := func(p interval.Precision) ([]interval.Interval, error) {
		moments, err := partial.addInIntervals(ctx, p, timeFree, parallel.ResolveWorkerCount(options.Workers))
		for i := range moments {
			moments[i] = p.Mul(moments[i], p.Pow(p.EncloseRat(timeUnit), int64(i+1)))
		}
		return moments, err
	}
	rounded, err := certify.EvaluateAdaptively(ctx, digitCount, encloseMoments)
	if err != nil {
		return nil, nil, err
	}
	return rounded[0].ToRat(), rounded[1].ToRat(), nil
}

// ScaleMoments returns the mean and variance of factor × T from those of T. The variance may be nil.
func ScaleMoments(mean, variance, factor *big.Rat) (scaledMean, scaledVariance *big.Rat) {
	if variance == nil {
		return numeral.MultiplyRats(mean, factor), nil
	}
	return numeral.MultiplyRats(mean, factor), numeral.MultiplyRats(variance, new(big.Rat).Mul(factor, factor))
}

// timeMoments are the contributions of part of a survival function to E[T] and E[T²].
type timeMoments struct{ mean, second *big.Rat }

// addExactly adds the contribution of timeFree, and returns the mean and the variance.
// The sums share one denominator to avoid a GCD per term.
func (m timeMoments) addExactly(ctx context.Context, timeFree poly.Poly) (mean, variance *big.Rat, err error) {
	var first, second numeral.FractionSum
	sums := newEmptyHarmonicSums()
	var summedCount int64
	for term := range timeFree.IterateTerms() {
		more, err := computeHarmonicSums(ctx, summedCount+1, int64(term.Y))
		if err != nil {
			return nil, nil, err
		}
		sums = sums.add(more)
		summedCount = int64(term.Y)
		negated := new(big.Int).Neg(term.Coefficient.Num())
		denominator := new(big.Int).Mul(term.Coefficient.Denom(), sums.denominator)
		first.Add(new(big.Int).Mul(negated, sums.a), denominator)
		numerator := new(big.Int).Mul(sums.a, sums.a)
		numerator.Add(numerator, sums.b)
		second.Add(numerator.Mul(numerator, negated), denominator.Mul(denominator, sums.denominator))
	}
	first.Add(m.mean.Num(), m.mean.Denom())
	second.Add(m.second.Num(), m.second.Denom())
	mean = first.ToRat(1)
	// The denominator of E[T²] is close to that of the squared mean, so this GCD is cheap.
	square := new(big.Int).Mul(mean.Num(), mean.Num())
	second.Add(square.Neg(square), new(big.Int).Mul(mean.Denom(), mean.Denom()))
	return mean, second.ToRat(1), nil
}

// harmonicSums holds Σ 1/k = a/denominator and Σ 1/k² = b/denominator² over a range of k.
type harmonicSums struct{ a, b, denominator *big.Int }

func newEmptyHarmonicSums() harmonicSums {
	return harmonicSums{a: new(big.Int), b: new(big.Int), denominator: big.NewInt(1)}
}

func (h harmonicSums) add(other harmonicSums) harmonicSums {
	sum := newEmptyHarmonicSums()
	sum.denominator = numeral.ComputeLCM(h.denominator, other.denominator)
	for _, part := range [...]harmonicSums{h, other} {
		scaleFactor := new(big.Int).Quo(sum.denominator, part.denominator)
		sum.a.Add(sum.a, new(big.Int).Mul(part.a, scaleFactor))
		scaleFactor.Mul(scaleFactor, scaleFactor)
		sum.b.Add(sum.b, scaleFactor.Mul(part.b, scaleFactor))
	}
	return sum
}

// computeHarmonicSums sums over lo ≤ k ≤ hi, by binary splitting.
func computeHarmonicSums(ctx context.Context, lo, hi int64) (harmonicSums, error) {
	switch {
	case ctx.Err() != nil:
		return harmonicSums{}, context.Cause(ctx)
	case lo > hi:
		return newEmptyHarmonicSums(), nil
	case lo == hi:
		return harmonicSums{a: big.NewInt(1), b: big.NewInt(1), denominator: big.NewInt(lo)}, nil
	}
	left, err := computeHarmonicSums(ctx, lo, (lo+hi)/2)
	if err != nil {
		return left, err
	}
	right, err := computeHarmonicSums(ctx, (lo+hi)/2+1, hi)
	if err != nil {
		return right, err
	}
	return left.add(right), nil
}

// addInIntervals is addExactly in fixed point. Each 1/k is rounded down to p bits, so a
// sum of j of them is less than j units too small.
func (m timeMoments) addInIntervals(
	ctx context.Context, p interval.Precision, timeFree poly.Poly, workerCount int,
) ([]interval.Interval, error) {
	const rangeLength = 4096
	unit := new(big.Int).Lsh(big.NewInt(1), uint(p))
	var a, b, summedCount big.Int
	var mutex sync.Mutex
	encloseSum := func(sum *big.Int) interval.Interval {
		return p.ComputeHull(p.EncloseQuotient(sum, unit), p.EncloseQuotient(new(big.Int).Add(sum, &summedCount), unit))
	}
	mean, second := p.EncloseRat(m.mean), p.EncloseRat(m.second)
	for term := range timeFree.IterateTerms() {
		start := int(summedCount.Int64()) + 1
		err := parallel.RunRanges(ctx, workerCount, int(term.Y)+1-start, rangeLength, func(_, lo, hi int) error {
			rangeA, rangeB := sumReciprocals(unit, start+lo, start+hi)
			mutex.Lock()
			defer mutex.Unlock()
			a.Add(&a, rangeA)
			b.Add(&b, rangeB)
			return nil
		})
		if err != nil {
			return nil, err
		}
		summedCount.SetInt64(int64(term.Y))
		negated, sum := p.EncloseRat(term.Coefficient).Neg(), encloseSum(&a)
		mean = p.Add(mean, p.Mul(negated, sum))
		second = p.Add(second, p.Mul(negated, p.Add(p.Mul(sum, sum), encloseSum(&b))))
	}
	return []interval.Interval{mean, p.Add(second, p.Mul(mean, mean).Neg())}, nil
}

// sumReciprocals returns the sums of ⌊unit/k⌋ and of ⌊unit/k²⌋ over start ≤ k < end.
func sumReciprocals(unit *big.Int, start, end int) (a, b *big.Int) {
	a, b = new(big.Int), new(big.Int)
	var divisor, reciprocal, remainder big.Int
	for k := start; k < end; k++ {
		divisor.SetInt64(int64(k))
		reciprocal.QuoRem(unit, &divisor, &remainder)
		a.Add(a, &reciprocal)
		reciprocal.QuoRem(&reciprocal, &divisor, &remainder)
		b.Add(b, &reciprocal)
	}
	return a, b
}
