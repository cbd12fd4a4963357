package script

import (
	"errors"
	"slices"
	"sync/atomic"

	"go.starlark.net/starlark"
	"go.starlark.net/syntax"
)

// A change at a vertex of degree d makes up to d neighbours call list_moves again, which is quadratic on a star. Yet
// they mostly read that vertex only to compute its new label. So list_moves first runs with a placeholder for the label
// or the degree of such a vertex. If it finishes without inspecting one, its rates cannot depend on them. It then
// counts as no reader of them, and runs with their true values only when one of its moves is made.

// minDeferredDegree is the degree in the input graph from which a vertex gets a placeholder.
const minDeferredDegree = 16

// A deferredValue is that placeholder, or anything computed from it.
type deferredValue struct{ hiddenValue }

var (
	deferred starlark.Value = deferredValue{hiddenValue{errors.New("the rates depend on a deferred value")}}

	_ starlark.Mapping  = deferredValue{}
	_ starlark.HasUnary = deferredValue{}
)

func (deferredValue) Get(starlark.Value) (starlark.Value, bool, error) { return deferred, true, nil }
func (deferredValue) Unary(syntax.Token) (starlark.Value, error)       { return deferred, nil }

func isDeferred(value starlark.Value) bool {
	_, ok := value.(deferredValue)
	return ok
}

// propagateDeferred wraps a function without side effects, so that a deferred argument gives a deferred result.
func propagateDeferred(f function) function {
	return func(thread *starlark.Thread, args starlark.Tuple, kwargs []starlark.Tuple) (starlark.Value, error) {
		if len(kwargs) == 0 && slices.ContainsFunc(args, isDeferred) {
			return deferred, nil
		}
		return f(thread, args, kwargs)
	}
}

// unpackDeferred returns value, or the elements of a deferred one that is assigned to targetCount variables.
func unpackDeferred(value starlark.Value, targetCount int) starlark.Value {
	if isDeferred(value) {
		return slices.Repeat(starlark.Tuple{deferred}, targetCount)
	}
	return value
}

// shouldDefer reports whether the current call gets a placeholder as the answer to q.
func (r *rule) shouldDefer(q query) bool {
	return r.mode == ratesMode && (q.kind == labelQuery || q.kind == degreeQuery) && q.vertex != r.caller &&
		len(r.graph.Neighbors(int(q.vertex))) >= minDeferredDegree && r.view.IsAlive(int(q.vertex))
}

// A deferralScore stops the use of placeholders under a script that mostly inspects them, and so runs twice.
type deferralScore struct{ balance atomic.Int64 }

func (s *deferralScore) addOutcome(isSuccess bool) {
	if isSuccess {
		s.balance.Add(1)
	} else {
		s.balance.Add(-1)
	}
}

func (s *deferralScore) isWorthwhile() bool {
	const maxExcessFailures = 64
	return s.balance.Load() > -maxExcessFailures
}
