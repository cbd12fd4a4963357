package monitor

import (
	"context"
	"runtime"
	"runtime/debug"
	"testing"

	"github.com/stretchr/testify/assert"

	"tggsolve/state/graph"
)

func TestWatchHeapCancelsAboveMemoryLimit(t *testing.T) {
	const limit = 32 << 20
	defer debug.SetMemoryLimit(debug.SetMemoryLimit(limit))
	ctx, cancel := WatchHeap(t.Context())
	defer cancel()
	allocation := make([]byte, 2*limit)
	<-ctx.Done()
	assert.ErrorAs(t, context.Cause(ctx), new(*graph.LimitError))
	assert.ErrorContains(t, context.Cause(ctx), "exceeds the limit of 32 MiB")
	runtime.KeepAlive(allocation)
}
