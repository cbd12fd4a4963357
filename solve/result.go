package solve

import (
	"context"
	"math/big"
	"slices"

	"tggsolve/ctmc"
	"tggsolve/internal/numeral"
	"tggsolve/internal/parallel"
	"tggsolve/solve/internal/solution"
)

// A Result is the outcome of the election.
type Result struct {
	Engine    Engine // States or Tree
	ctmc.Size        // its counts are nil if the tree engine solved a chordal graph by blocks

	Probabilities []*big.Rat // of election, by vertex
	NoLeader      *big.Rat   // the probability of absorption with several survivors

	// Mean and Variance are those of the absorption time, or nil if the options skip them.
	// If MomentDigits is positive, they are correctly rounded to that many significant digits.
	Mean, Variance *big.Rat
	MomentDigits   int
	// VarianceDigits, if positive, is the number of significant digits to which Variance alone
	// is correctly rounded. That needs [Options.VarianceDigits].
	VarianceDigits int

	// IsApproximate reports that the values come from floating point. Rounded to
	// [Options.DecimalDigits], each still equals the exact value so rounded, as do the results
	// of Range and ComputeDeviation. A zero and the result of Uniform are always exact.
	IsApproximate bool
}

func newResult(ctx context.Context, engine Engine, a *solution.Absorption, options ctmc.Options) (*Result, error) {
	const rangeLength = 1 << 14
	workerCount := parallel.ResolveWorkerCount(options.Workers)
	err := parallel.RunRanges(ctx, workerCount, len(a.Probabilities), rangeLength, func(_, lo, hi int) error {
		cloneRats(a.Probabilities[lo:hi])
		return nil
	})
	if err != nil {
		return nil, err
	}
	if a.VarianceDigits > 0 {
		a.Variance = numeral.RoundRat(a.Variance, a.VarianceDigits).ToRat()
	}
	return &Result{
		Engine: engine, Size: a.Size, Probabilities: a.Probabilities, NoLeader: a.NoLeader,
		Mean: a.Mean, Variance: a.Variance, MomentDigits: a.MomentDigits, VarianceDigits: a.VarianceDigits,
		IsApproximate: a.IsApproximate,
	}, nil
}

// cloneRats replaces each value by an independent copy, with two allocations in all.
func cloneRats(values []*big.Rat) {
	wordCount := 0
	for _, value := range values {
		wordCount += len(value.Num().Bits()) + len(value.Denom().Bits())
	}
	copies, words := make([]big.Rat, len(values)), make([]big.Word, 0, wordCount)
	detach := func(x *big.Int) {
		start := len(words)
		words = append(words, x.Bits()...)
		x.SetBits(words[start:len(words):len(words)])
	}
	for i, value := range values {
		copies[i] = *value // Num and Denom refer to the copy's own fields
		detach(copies[i].Num())
		detach(copies[i].Denom())
		values[i] = &copies[i]
	}
}

// Uniform reports whether each of the n vertices is elected with probability 1/n.
func (r *Result) Uniform() bool {
	if len(r.Probabilities) == 0 {
		return false
	}
	uniform := big.NewRat(1, int64(len(r.Probabilities)))
	return !slices.ContainsFunc(r.Probabilities, func(p *big.Rat) bool { return !numeral.AreEqual(p, uniform) })
}

// Range returns the least and the greatest probability of election, or nil if there are none.
func (r *Result) Range() (least, greatest *big.Rat) { return solution.FindRange(r.Probabilities) }

// ComputeDeviation returns the largest distance of a probability of election from 1/n.
func (r *Result) ComputeDeviation() *big.Rat {
	if len(r.Probabilities) == 0 {
		return new(big.Rat)
	}
	least, greatest := r.Range()
	return solution.ComputeDeviation(least, greatest, len(r.Probabilities))
}
