package work_test

import (
	"context"
	"math"
	"testing"

	"github.com/stretchr/testify/assert"

	"tggsolve/internal/work"
)

func TestCharge(t *testing.T) {
	t.Run("accumulates", func(t *testing.T) {
		ctx := work.WithLimit(t.Context(), "the count", 10)
		assert.NoError(t, work.Charge(ctx, 10))
		assert.EqualError(t, work.Charge(ctx, 1), "the count exceeds the limit of 10")
	})
	t.Run("infinite charge", func(t *testing.T) {
		assert.Error(t, work.Charge(work.WithLimit(t.Context(), "the count", 1e12), math.Inf(1)))
	})
	t.Run("no limit", func(t *testing.T) { assert.NoError(t, work.Charge(t.Context(), 1e30)) })
	t.Run("cancelled context", func(t *testing.T) {
		ctx, cancel := context.WithCancel(t.Context())
		cancel()
		assert.ErrorIs(t, work.Charge(ctx, 0), context.Canceled)
	})
}
