package ctmc

import (
	"context"

	"tggsolve/internal/enumerator"
)

// DefaultMaxStates is the default limit on the number of states that are enumerated.
const DefaultMaxStates = enumerator.DefaultMaxStates

// Options tune a computation and never change its result. The zero value is the fast default.
type Options struct {
	Workers   int   // 0 means one for each core
	MaxStates int64 // 0 means [DefaultMaxStates]

	// MemoryLimit is the size in bytes above which a job's predicted tables are
	// rejected. 0 means three quarters of the machine's memory, or GOMEMLIMIT if that is less.
	MemoryLimit int64

	// Literal ignores the kind of the rules, and stores the labels in every state. It is for checking the
	// claims on which that kind rests. It also detects a rule that reads more than it declares.
	Literal bool

	// Progress, if set, is called periodically. Calls do not overlap, and total is 0 if it is unknown.
	Progress func(done, total int64)

	// Monitor, if set, derives a context for each run of an engine. If it cancels that
	// context with a [*graph.LimitError] as the cause, another engine may be tried.
	// The command uses it to enforce the memory limit on the live heap.
	Monitor func(context.Context) (context.Context, context.CancelFunc)
}
