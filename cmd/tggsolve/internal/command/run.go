// Package command implements tggsolve. Each subcommand has the files that start with its name.
// This package reads the flags and the files, and calls the solvers. Package result builds the output.
package command

import (
	"context"
	"errors"
	"os"
	"os/signal"
	"syscall"
)

// Run executes the command line, and returns the exit status. It does not wait for an interrupted command,
// which may be inside one long arithmetic operation. It only removes the temporary files.
func Run() int {
	app := new(application)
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
			return int(app.printError(err))
		}
	case <-ctx.Done():
	}
	app.files.Abort()
	_ = app.printError(errors.New("interrupted")) // its exit code is that of invalid input
	return int(exitInterrupted)
}
