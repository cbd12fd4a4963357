// Package work bounds the operations of a computation while it runs. An operation takes
// about a nanosecond on one core. Counts do not depend on the machine or the worker count.
package work

import (
	"context"
	"sync/atomic"

	"tggsolve/state/graph"
)

type meter struct {
	quantity string
	limit    float64
	count    atomic.Int64
}

type meterKey struct{}

// WithLimit returns a context in which [Charge] fails after limit operations. It
// replaces any limit of ctx. quantity is the noun phrase for the error.
func WithLimit(ctx context.Context, quantity string, limit float64) context.Context {
	return context.WithValue(ctx, meterKey{}, &meter{quantity: quantity, limit: limit})
}

// WithDefaultLimit is [WithLimit], unless ctx already has a limit.
func WithDefaultLimit(ctx context.Context, quantity string, limit float64) context.Context {
	if ctx.Value(meterKey{}) != nil {
		return ctx
	}
	return WithLimit(ctx, quantity, limit)
}

// GetCount returns the operations that have been charged to the limit of ctx, or 0 if it has none.
func GetCount(ctx context.Context) float64 {
	if m, hasLimit := ctx.Value(meterKey{}).(*meter); hasLimit {
		return float64(m.count.Load())
	}
	return 0
}

// Charge counts operations that are about to run. It returns a [*graph.LimitError] if they
// exceed the limit of ctx, or the cause if ctx is cancelled. It is safe for concurrent use.
func Charge(ctx context.Context, operations float64) error {
	if ctx.Err() != nil {
		return context.Cause(ctx)
	}
	m, hasLimit := ctx.Value(meterKey{}).(*meter)
	if !hasLimit {
		return nil
	}
	const maxCharge = 1 << 52 // keeps the count from overflowing
	return m.checkCount(float64(m.count.Add(int64(min(operations, maxCharge)))))
}

// CheckCount returns the error that [Charge] will return if the count of ctx reaches operations.
func CheckCount(ctx context.Context, operations float64) error {
	if m, hasLimit := ctx.Value(meterKey{}).(*meter); hasLimit {
		return m.checkCount(operations)
	}
	return nil
}

func (m *meter) checkCount(operations float64) error {
	if operations <= m.limit {
		return nil
	}
	// The count at which concurrent workers stop varies, so the error omits it.
	return &graph.LimitError{Resource: graph.Work, Quantity: m.quantity, Limit: m.limit}
}
