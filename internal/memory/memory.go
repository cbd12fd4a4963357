// Package memory rejects a job whose predicted size exceeds its memory limit.
package memory

import (
	"math"
	"runtime/debug"
	"sync"

	"github.com/KimMachineGun/automemlimit/memlimit"

	"tggsolve/internal/limits"
	"tggsolve/state/graph"
)

// minCheckedBytes is the smallest request that is compared with the default
// limit. Reading GOMEMLIMIT stops the world, which would dominate small jobs.
const minCheckedBytes = 4 << 20

var getSystemLimit = sync.OnceValue(func() int64 {
	systemLimit := uint64(math.MaxInt64)
	for _, provider := range []memlimit.Provider{memlimit.FromCgroup, memlimit.FromSystem} {
		if limit, err := provider(); err == nil {
			systemLimit = min(systemLimit, limit)
		}
	}
	return int64(systemLimit / 4 * 3)
})

// DefaultLimit returns three quarters of the memory of the machine or its
// container, or GOMEMLIMIT if that is less.
func DefaultLimit() int64 { return min(getSystemLimit(), debug.SetMemoryLimit(-1)) }

// CheckLimit returns a [*graph.LimitError] if requiredBytes exceeds limit. A limit of 0 selects the default.
func CheckLimit(quantity string, accuracy graph.Accuracy, requiredBytes float64, limit int64) error {
	if limit == 0 {
		if requiredBytes < minCheckedBytes {
			return nil
		}
		limit = DefaultLimit()
	}
	return limits.Check(graph.Memory, quantity, accuracy, requiredBytes, float64(limit))
}
