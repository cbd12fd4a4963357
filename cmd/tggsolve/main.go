// Tggsolve solves randomised leader election exactly, in triangular grid graphs and
// related graph classes. Run "tggsolve help" for its commands.
package main

import (
	"os"
	"runtime/debug"

	"tggsolve/cmd/tggsolve/internal/command"
	"tggsolve/internal/memory"
)

func main() {
	debug.SetMemoryLimit(memory.GetDefaultLimit()) // garbage is then collected before it reaches the limit
	os.Exit(command.Run())
}
