package proofs

import (
	"cmp"
	"context"
	"fmt"
	"math/big"
	"slices"

	"tggsolve/internal/numeral"
	"tggsolve/internal/poly"
	"tggsolve/solve"
	"tggsolve/state/graph"
)

func (c *checker) checkExactResult(ctx context.Context) error {
	options := solve.Options{Options: c.options.Options, SkipMoments: !c.isUndecided(claimDuration)}
	model := c.model
	if !c.isUndecided(ClaimUniformity) && c.election.TransfersWeights() {
		// Only termination remains. Such a rule reads no weight, so the cheapest rates have the same deadlocks.
		model.Weights, model.Rate = nil, graph.WeightRate
	}
	if c.isComparison {
		options.Options = c.chooseEnumerationOptions(1)
	}
	result, err := solve.Exact(ctx, model, options)
	if err != nil {
		return err
	}
	c.decideClaim(ClaimTermination, func() Verdict { return checkTermination(result) })
	c.decideClaim(ClaimUniformity, func() Verdict { return c.checkUniformity(result) })
	if result.MomentDigits == 0 && c.isUndecided(claimDuration) {
		c.checkMoments(result)
	}
	return nil
}

// checkTermination needs only the sign of the probability of no leader, which is exact in every result.
func checkTermination(result *solve.Result) Verdict {
	if result.NoLeader.Sign() != 0 {
		return newFailure("a run can stop with several survivors", nil)
	}
	return newSuccess(fmt.Sprintf("with probability exactly 1, by the %v engine", result.Engine))
}

func (c *checker) checkUniformity(result *solve.Result) Verdict {
	expected := big.NewRat(1, int64(len(result.Probabilities))).RatString()
	if result.Uniform() {
		return newSuccess(fmt.Sprintf("exactly %s, by the %v engine", expected, result.Engine))
	}
	least, _ := result.Range()
	v := slices.IndexFunc(result.Probabilities, func(p *big.Rat) bool { return numeral.AreEqual(p, least) })
	detail := fmt.Sprintf("%s is elected with probability %s, not %s",
		c.formatVertex(v), numeral.FormatBrief(least), expected)
	return newFailure(detail, &Witness{Marked: []int{v}})
}

// checkMoments checks E[T] = Σ 1/k and Var[T] = Σ 1/k², for k = 2..n. Only a failure decides the claim.
func (c *checker) checkMoments(result *solve.Result) {
	vertexCount := int64(len(result.Probabilities))
	mismatch := cmp.Or(
		formatMismatch("the mean", result.Mean, sumReciprocalPowers(2, vertexCount, 1)),
		formatMismatch("the variance", result.Variance, sumReciprocalPowers(2, vertexCount, 2)),
	)
	c.areMomentsChecked = true
	if mismatch != "" {
		c.verdicts[claimDuration] = newFailure(mismatch, nil)
	}
}

// sumReciprocalPowers returns Σ 1/k^exponent for first ≤ k ≤ last, by binary splitting.
func sumReciprocalPowers(first, last, exponent int64) *big.Rat {
	switch {
	case first > last:
		return new(big.Rat)
	case first == last:
		return new(big.Rat).SetFrac(big.NewInt(1), new(big.Int).Exp(big.NewInt(first), big.NewInt(exponent), nil))
	}
	middle := (first + last) / 2
	sum := sumReciprocalPowers(first, middle, exponent)
	return sum.Add(sum, sumReciprocalPowers(middle+1, last, exponent))
}

func (c *checker) checkDistributions(ctx context.Context) error {
	result := c.distributions
	if result == nil {
		options := solve.TransientOptions{
			Options: c.chooseEnumerationOptions(c.computeFormulaCostFactor()), Method: solve.Formulas,
		}
		var err error
		if result, err = solve.Transient(ctx, c.model, options); err != nil {
			return err
		}
	}
	c.decideClaim(claimDuration, func() Verdict { return c.checkDurationDistribution(result) })
	c.decideClaim(claimElectedByTime, func() Verdict { return c.checkElectedByTime(result) })
	return nil
}

// checkDurationDistribution checks P(T ≤ t) = y^n + n·(1−y)·y^(n−1), where y = 1 − e^(−t).
func (c *checker) checkDurationDistribution(result *solve.TransientResult) Verdict {
	n := c.model.Graph.Len()
	expected := poly.Sum(
		poly.ScaledPoly{Coefficient: 1, Poly: poly.NewMonomial(0, n)},
		poly.ScaledPoly{Coefficient: int64(n), Poly: poly.Decay(1).Mul(poly.NewMonomial(0, n-1))},
	)
	switch {
	case !result.Finished.Equal(expected):
		return newFailure("the distribution function is not "+expected.String(), nil)
	case !c.areMomentsChecked:
		return newSuccess("the distribution identically in t, which implies the moments; they were not compared")
	}
	return newSuccess("the distribution identically in t, and both moments exactly")
}

func (c *checker) checkElectedByTime(result *solve.TransientResult) Verdict {
	for v, elected := range result.Elected {
		if v > 0 && elected.Equal(result.Elected[v-1]) {
			continue
		}
		if !poly.Sum(poly.ScaledPoly{Coefficient: int64(len(result.Elected)), Poly: elected}).Equal(result.Finished) {
			return newFailure(c.formatVertex(v)+" has won another fraction", &Witness{Marked: []int{v}})
		}
	}
	return newSuccess("identically in t")
}
