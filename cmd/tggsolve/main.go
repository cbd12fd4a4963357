// Tggsolve solves randomised leader election exactly, in triangular grid graphs and
// related graph classes. Run "tggsolve help" for its commands.
package main

import (
	"os"
	"runtime"
	"runtime/debug"

	"tggsolve/cmd/tggsolve/internal/command"
	"tggsolve/internal/memory"
)

func main() {
	debug.SetMemoryLimit(memory.DefaultLimit()) // garbage is then collected before it reaches the limit
	delayFirstCollection()
	os.Exit(command.Run())
}

// delayFirstCollection raises the first heap goal from 4 to 32 MB. Below that, collecting
// would take a fifth of the time of a short job, and save almost no memory.
func delayFirstCollection() {
	const firstPercent = 800
	if os.Getenv("GOGC") == "" {
		percent := debug.SetGCPercent(firstPercent)
		runtime.AddCleanup(new([32]byte), func(percent int) { debug.SetGCPercent(percent) }, percent)
	}
}
