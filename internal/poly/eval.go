package poly

import (
	"math/big"
	"math/bits"

	"tggsolve/internal/interval"
)

// A TimePoint holds what every polynomial needs to be evaluated at one t and one
// precision. It is not safe for concurrent use.
type TimePoint struct {
	Precision     interval.Precision
	t, x, y       powerCache
	geometricSums map[int32]interval.Interval // by count: 1 + y + … + y^(count−1)

	yTable *interval.PowerTable
	time   *big.Rat
	decays map[rateKey]interval.Interval // by rate a: e^(−at)
}

// MaxExponent is the limit on a rate times a time, which keeps the binary exponent of e^(−at) within 64 bits.
const MaxExponent = 5e18

// powerCache holds the powers of a number, which is at index 1.
type powerCache map[int32]interval.Interval

// NewTimePoint prepares to evaluate at t ≥ 0, for rates up to [MaxExponent]/t.
func NewTimePoint(t *big.Rat, p interval.Precision) *TimePoint {
	x := p.ExpNeg(t)
	y := p.Add(interval.FromInt64(1), x.Neg())
	return &TimePoint{
		Precision: p, t: powerCache{1: p.EncloseRat(t)}, x: powerCache{1: x}, y: powerCache{1: y},
		geometricSums: map[int32]interval.Interval{1: interval.FromInt64(1)},
		yTable:        p.NewPowerTable(y), time: t, decays: map[rateKey]interval.Interval{},
	}
}

// computeDecay returns e^(−rate·t).
func (point *TimePoint) computeDecay(rate *big.Rat) interval.Interval {
	key := newRateKey(rate)
	if key.text == "" { // a power is much faster than an exponential
		return point.raiseDecay(key.integer)
	}
	if _, ok := point.decays[key]; !ok {
		point.decays[key] = point.Precision.ExpNeg(new(big.Rat).Mul(rate, point.time))
	}
	return point.decays[key]
}

// raiseDecay returns e^(−kt). It splits off the lowest byte of k that is not 0, so that most rates cost one product.
func (point *TimePoint) raiseDecay(k int64) interval.Interval {
	key := rateKey{integer: k}
	if decay, ok := point.decays[key]; ok {
		return decay
	}
	if low := k & (0xff << (bits.TrailingZeros64(uint64(k)) &^ 7)); low != k {
		point.decays[key] = point.Precision.Mul(point.raiseDecay(k-low), point.raiseDecay(low))
	} else {
		point.decays[key] = point.Precision.Pow(point.x[1], k)
	}
	return point.decays[key]
}

func (point *TimePoint) evaluateModes(modes []mode) interval.Interval {
	p := point.Precision
	if point.time.Sign() == 0 { // no interval would show that the modes cancel exactly
		return p.EncloseRat(Poly{modes: modes}.EvaluateAtZero())
	}
	sum := interval.FromInt64(0)
	for _, m := range modes {
		value := p.Mul(p.EncloseRat(m.coefficient), point.computeDecay(m.rate))
		sum = p.Add(sum, point.mulPower(value, point.t, m.power))
	}
	return sum
}

func (point *TimePoint) mulPower(a interval.Interval, base powerCache, n int32) interval.Interval {
	if n == 0 {
		return a
	}
	if _, ok := base[n]; !ok {
		base[n] = point.Precision.Pow(base[1], int64(n))
	}
	return point.Precision.Mul(a, base[n])
}

// sumPowers returns 1 + y + … + y^(count−1), by doubling. The closed form would cancel at a late time.
func (point *TimePoint) sumPowers(count int32) interval.Interval {
	if _, ok := point.geometricSums[count]; !ok {
		lowerCount := count / 2
		upperSum := point.mulPower(point.sumPowers(count-lowerCount), point.y, lowerCount)
		point.geometricSums[count] = point.Precision.Add(point.sumPowers(lowerCount), upperSum)
	}
	return point.geometricSums[count]
}

// An Evaluator is a polynomial arranged for evaluation. Each power of t has its
// factors of e^(−t) = 1 − y divided out, because at a late time they would cancel
// through millions of digits.
type Evaluator struct {
	rows        []factoredRow
	denominator *big.Int
	modes       []mode
}

type factoredRow struct {
	decayPower int32
	runs       []run
	isDense    bool // each run is one term, and they have few gaps
}

// A run is count terms with one coefficient and consecutive powers of y, from its own. The
// mean number of survivors on a path of a million vertices has a million terms, but three runs.
type run struct {
	term
	count int32
}

func newFactoredRow(terms []term, decayPower int32) factoredRow {
	const minDenseRuns, maxPowersPerRun = 4, 4
	row := factoredRow{decayPower: decayPower, runs: groupRuns(terms)}
	powerCount := int(terms[len(terms)-1].Y - terms[0].Y)
	if row.isDense = len(row.runs) >= minDenseRuns && powerCount <= maxPowersPerRun*len(row.runs); row.isDense {
		row.runs = row.runs[:0]
		for _, t := range terms {
			row.runs = append(row.runs, run{term: t, count: 1})
		}
	}
	return row
}

// evaluateRuns returns the sum of the runs of a row, divided by their first power.
func (point *TimePoint) evaluateRuns(row factoredRow) interval.Interval {
	if row.isDense {
		return point.yTable.SumTerms(func(yield func(int32, *big.Int) bool) {
			for _, r := range row.runs {
				if !yield(r.Y-row.runs[0].Y, r.numerator) {
					return
				}
			}
		})
	}
	value := point.evaluateRun(row.runs[len(row.runs)-1])
	for i := len(row.runs) - 2; i >= 0; i-- { // Horner's rule
		value = point.mulPower(value, point.y, row.runs[i+1].Y-row.runs[i].Y)
		value = point.Precision.Add(value, point.evaluateRun(row.runs[i]))
	}
	return value
}

func groupRuns(terms []term) (runs []run) {
	for _, t := range terms {
		last := len(runs) - 1
		if last >= 0 && runs[last].Y+runs[last].count == t.Y && runs[last].numerator.Cmp(t.numerator) == 0 {
			runs[last].count++
		} else {
			runs = append(runs, run{term: t, count: 1})
		}
	}
	return runs
}

// evaluateRun returns the value of r, divided by its first power.
func (point *TimePoint) evaluateRun(r run) interval.Interval {
	if r.count == 1 {
		return interval.FromInt(r.numerator)
	}
	return point.Precision.Mul(interval.FromInt(r.numerator), point.sumPowers(r.count))
}

// NewEvaluator arranges p for evaluation.
func NewEvaluator(p Poly) Evaluator {
	e := Evaluator{denominator: p.denominator, modes: p.modes}
	for i := range p.timeDegree() + 1 {
		terms := p.findRow(i)
		if len(terms) == 0 {
			continue
		}
		var decayPower int32
		for quotient, ok := divideByDecay(terms); ok; quotient, ok = divideByDecay(quotient) {
			terms = quotient
			decayPower++
		}
		e.rows = append(e.rows, newFactoredRow(terms, decayPower))
	}
	return e
}

// divideByDecay divides a row by 1 − y, if that leaves no remainder.
func divideByDecay(row []term) (quotient []term, ok bool) {
	sums := make([]big.Int, len(row)+1)
	for i, t := range row {
		sums[i+1].Add(&sums[i], t.numerator)
	}
	if sums[len(row)].Sign() != 0 {
		return nil, false
	}
	for i, t := range row {
		for y := t.Y; sums[i+1].Sign() != 0 && y < row[i+1].Y; y++ {
			quotient = append(quotient, term{T: t.T, Y: y, numerator: &sums[i+1]})
		}
	}
	return quotient, true
}

// Evaluate returns an interval that contains the value. Terms may cancel, so
// the caller raises the precision until it is narrow enough.
func (e Evaluator) Evaluate(point *TimePoint) interval.Interval {
	if len(e.rows) == 0 {
		return point.evaluateModes(e.modes)
	}
	sum := interval.FromInt64(0)
	for _, row := range e.rows {
		value := point.mulPower(point.evaluateRuns(row), point.y, row.runs[0].Y)
		value = point.mulPower(value, point.x, row.decayPower)
		sum = point.Precision.Add(sum, point.mulPower(value, point.t, row.runs[0].T))
	}
	return point.Precision.Mul(sum, point.Precision.EncloseQuotient(one, e.denominator))
}
