package proofs

import (
	"context"
	"errors"
	"fmt"
	"math/big"
	"slices"

	"gonum.org/v1/gonum/stat/combin"

	"tggsolve/internal/numeral"
	"tggsolve/internal/parallel"
	"tggsolve/solve"
	"tggsolve/state"
	"tggsolve/state/graph"
)

const (
	// maxExhaustiveVertexCount is the largest graph on which every numbering is solved.
	maxExhaustiveVertexCount = 6
	// A larger graph gets up to maxRandomNumberings, or fewer if their chains would exceed maxSampledStates together.
	maxRandomNumberings, maxSampledStates = 9, 100_000
)

// checkAnonymity compares each vertex's probability with that under other numberings.
func (c *checker) checkAnonymity(ctx context.Context) error {
	options := solve.Options{Options: c.chooseEnumerationOptions(1), SkipMoments: true}
	expected, err := solve.Exact(ctx, c.model, options)
	if err != nil {
		return err
	}
	orders, success := c.chooseNumberings(expected.States.Int64())
	workerCount := parallel.ResolveWorkerCount(options.Workers)
	options.Workers = 1
	// Each chunk is solved in parallel, and the first failure in it is reported, whichever worker finds it.
	for chunk := range slices.Chunk(orders, workerCount) {
		failures := make([]Verdict, len(chunk))
		err := parallel.RunTasks(ctx, workerCount, len(chunk), func(_, i int) (err error) {
			failures[i], err = c.compareNumbering(ctx, chunk[i], expected.Probabilities, options)
			return err
		})
		if err != nil {
			return err
		}
		if i := slices.IndexFunc(failures, func(v Verdict) bool { return v.Status == Fails }); i >= 0 {
			c.verdicts[ClaimAnonymity] = failures[i]
			return nil
		}
	}
	c.verdicts[ClaimAnonymity] = success
	return nil
}

// chooseNumberings returns the orders to try, and the verdict if none changes a probability.
func (c *checker) chooseNumberings(stateCount int64) (orders [][]int, success Verdict) {
	vertexCount := c.model.Graph.Len()
	if vertexCount <= maxExhaustiveVertexCount {
		orders = combin.Permutations(vertexCount, vertexCount)
		return orders, newSuccess("under all " + numeral.FormatPlural(len(orders), "numbering", "numberings"))
	}
	randomCount := int(max(1, min(maxRandomNumberings, maxSampledStates/stateCount)))
	detail := fmt.Sprintf("the sample has the reversed numbering and %s from seed %d",
		numeral.FormatPlural(randomCount, "random one", "random ones"), c.options.Seed)
	return sampleOrders(c.input().Order(), randomCount, c.options.Seed), Verdict{Status: Consistent, Detail: detail}
}

// compareNumbering returns a verdict with the status [Fails] if the numbering changes the election.
func (c *checker) compareNumbering(
	ctx context.Context, order []int, expected []*big.Rat, options solve.Options,
) (Verdict, error) {
	input := c.input()
	var findPoint func(v int) state.Point
	if input.HasPoints() {
		findPoint = input.Point
	}
	model, err := renumberModel(c.model, order, findPoint)
	if err != nil {
		return Verdict{}, err
	}
	condition := "if the vertices " + c.formatVertices(order) + " are numbered from 0, "
	actual, err := solve.Exact(ctx, model, options)
	_, isRuleError := errors.AsType[*graph.RuleError](err)
	if _, isLimit := errors.AsType[*graph.LimitError](err); isRuleError && !isLimit && ctx.Err() == nil {
		detail := condition + "the script stops: " + labelRenumberedError(err, model, input, order).Error()
		return newFailure(detail, &Witness{Numbering: order}), nil
	}
	if err != nil {
		return Verdict{}, err
	}
	for number, v := range order {
		if !numeral.AreEqual(actual.Probabilities[number], expected[v]) {
			detail := fmt.Sprintf("%s%s is elected with probability %s instead of %s", condition, c.formatVertex(v),
				numeral.FormatBrief(actual.Probabilities[number]), numeral.FormatBrief(expected[v]))
			return newFailure(detail, &Witness{Marked: []int{v}, Numbering: order}), nil
		}
	}
	return Verdict{}, nil
}
