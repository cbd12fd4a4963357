// Tggsolve solves randomised leader election exactly, in triangular grid graphs and
// related graph classes. Run "tggsolve help" for its commands.
package main

import (
	"context"
	"errors"
	"os"
	"os/signal"
	"runtime/debug"
	"syscall"

	"tggsolve/cmd/tggsolve/internal/cli"
	"tggsolve/internal/memory"
)

func main() {
	debug.SetMemoryLimit(memory.GetDefaultLimit()) // garbage is then collected before it reaches the limit
	os.Exit(int(runUntilInterrupted(new(cli.App))))
}

// runUntilInterrupted does not wait for an interrupted command, which may be
// inside one long arithmetic operation. It only removes the temporary files.
func runUntilInterrupted(app *cli.App) cli.ExitCode {
	signals := []os.Signal{os.Interrupt, syscall.SIGTERM}
	if !signal.Ignored(syscall.SIGHUP) { // nohup ignores it
		signals = append(signals, syscall.SIGHUP)
	}
	ctx, stop := signal.NotifyContext(context.Background(), signals...)
	defer stop()
	result := make(chan error, 1)
	go func() { result <- newRootCommand(app).ExecuteContext(ctx) }()
	select {
	case err := <-result:
		if err == nil || ctx.Err() == nil {
			return app.PrintError(err)
		}
	case <-ctx.Done():
	}
	app.Files.Abort()
	_ = app.PrintError(errors.New("interrupted")) // its exit code is that of invalid input
	return cli.ExitInterrupted
}
