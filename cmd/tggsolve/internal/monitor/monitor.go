// Package monitor cancels a job whose live heap exceeds the memory limit,
// before the operating system would kill the process.
package monitor

import (
	"context"
	"runtime"
	"runtime/metrics"
	"time"

	"tggsolve/internal/memory"
	"tggsolve/state/graph"
)

const pollInterval = 20 * time.Millisecond

// WatchHeap returns a context that is cancelled with a [*graph.LimitError] once
// the live heap exceeds the default memory limit.
func WatchHeap(parent context.Context) (context.Context, context.CancelFunc) {
	ctx, cancel := context.WithCancelCause(parent)
	go func() {
		ticker := time.NewTicker(pollInterval)
		defer ticker.Stop()
		for {
			select {
			case <-ctx.Done():
				return
			case <-ticker.C:
				if checkHeap() == nil {
					continue
				}
				runtime.GC() // only live objects count
				if err := checkHeap(); err != nil {
					cancel(err)
				}
			}
		}
	}()
	return ctx, func() { cancel(nil) }
}

func checkHeap() error {
	sample := []metrics.Sample{{Name: "/memory/classes/heap/objects:bytes"}}
	metrics.Read(sample)
	return memory.CheckLimit("the memory in use", graph.LowerBound, float64(sample[0].Value.Uint64()), 0)
}
