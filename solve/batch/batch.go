// Package batch solves many small models, as a census or a search for rules needs.
package batch

import (
	"context"
	"math/big"

	"tggsolve/ctmc"
	"tggsolve/solve/internal/stateengine"
)

// A Solver finds the probabilities of election of many small models, on one core.
// It caches a bounded amount of arithmetic from one model to the next. It is not safe for
// concurrent use. The zero value is ready for use.
type Solver struct{ batch *stateengine.Batch }

// AppendProbabilities appends each vertex's probability of election to dst. The values
// belong to the cache, so the caller must not modify them.
func (b *Solver) AppendProbabilities(ctx context.Context, m ctmc.Model, dst []*big.Rat) ([]*big.Rat, error) {
	election, err := m.Compile()
	if err != nil {
		return nil, err
	}
	if b.batch == nil {
		b.batch = stateengine.NewBatch()
	}
	return b.batch.AppendProbabilities(ctx, election, dst)
}
