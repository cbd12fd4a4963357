package proofs

import (
	"runtime/debug"
	"testing"
)

// TestMain lowers the frequency of garbage collection. The exhaustive tests allocate
// rapidly with a live heap of a few megabytes, so the default spends much of their time on it.
func TestMain(m *testing.M) {
	const gcPercent = 2000
	debug.SetGCPercent(gcPercent)
	m.Run()
}
