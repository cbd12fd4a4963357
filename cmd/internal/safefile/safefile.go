// Package safefile replaces output files atomically. It never overwrites an input
// or a read-only file, and never lets one output overwrite another.
package safefile

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"slices"
	"sync"
)

// A Guard records a command's inputs and outputs. The zero value is ready to use.
type Guard struct {
	inputs  []fs.FileInfo
	outputs []target

	mutex     sync.Mutex // orders Abort with the creation and renaming of temporary files
	pending   []*pendingFile
	isAborted bool
}

// AddInput protects a file from being overwritten. It fails if the file is already an output.
func (g *Guard) AddInput(info fs.FileInfo) error {
	g.inputs = append(g.inputs, info)
	for _, output := range g.outputs {
		if err := g.checkNotInput(output); err != nil {
			return err
		}
	}
	return nil
}

// AddOutput validates a path before any work is done, and rejects one that names
// the same file as an earlier output.
func (g *Guard) AddOutput(path string) error {
	output, err := g.resolveOutput(path)
	if err != nil {
		return err
	}
	return g.addTarget(output)
}

// AddStandardOutput is [Guard.AddOutput] for the file to which standard output is redirected.
func (g *Guard) AddStandardOutput() error {
	info, _ := os.Stdout.Stat() // if it is closed, the first write reports that
	return g.addTarget(target{name: "standard output", info: info, stream: os.Stdout})
}

func (g *Guard) addTarget(output target) error {
	if i := slices.IndexFunc(g.outputs, output.isSameFile); i >= 0 {
		return fmt.Errorf("two outputs name the same file: %s and %s", g.outputs[i].name, output.name)
	}
	g.outputs = append(g.outputs, output)
	return nil
}

func (g *Guard) resolveOutput(path string) (target, error) {
	output, err := resolveTarget(path)
	if err == nil {
		err = output.checkWritable()
	}
	if err != nil {
		return target{}, newWriteError(path, err)
	}
	return output, g.checkNotInput(output)
}

func (g *Guard) checkNotInput(output target) error {
	isOutput := func(input fs.FileInfo) bool { return os.SameFile(input, output.info) }
	if output.isRegularFile() && slices.ContainsFunc(g.inputs, isOutput) {
		return fmt.Errorf("will not overwrite %s: it is an input", output.name)
	}
	return nil
}

// Write replaces the file at path with what write produces, unless write fails or
// ctx ends first. It follows symbolic links, including dangling ones. It appends
// to a device, a pipe or an inherited file descriptor such as /dev/stdout.
func (g *Guard) Write(ctx context.Context, path string, write func(io.Writer) error) error {
	output, err := g.resolveOutput(path)
	if err != nil {
		return err
	}
	writeUntilCancelled := func(w io.Writer) error {
		return cmp.Or(write(contextWriter{ctx: ctx, writer: w}), context.Cause(ctx))
	}
	switch {
	case output.stream != nil:
		err = writeUntilCancelled(output.stream)
	case output.isAppended:
		err = appendToFile(path, writeUntilCancelled)
	default:
		err = g.replaceFile(output, writeUntilCancelled)
	}
	if _, isPathError := errors.AsType[*fs.PathError](err); isPathError {
		return newWriteError(path, err)
	}
	return err
}

// newWriteError names the user's path instead of a temporary file or a link's target.
func newWriteError(path string, err error) error {
	if pathError, ok := errors.AsType[*fs.PathError](err); ok {
		err = pathError.Err
	}
	return fmt.Errorf("cannot write %s: %w", path, err)
}

func appendToFile(path string, write func(io.Writer) error) error {
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_APPEND, 0)
	if err != nil {
		return err
	}
	return cmp.Or(write(file), file.Close())
}

func (g *Guard) replaceFile(output target, write func(io.Writer) error) error {
	var file *pendingFile
	err := g.runUnlessAborted(func() (err error) {
		file, err = createPendingFile(output)
		if err == nil {
			g.pending = append(g.pending, file)
		}
		return err
	})
	if err != nil {
		return err
	}
	writeErr := write(file)
	return g.runUnlessAborted(func() error {
		g.pending = slices.DeleteFunc(g.pending, func(other *pendingFile) bool { return other == file })
		defer file.remove()
		if writeErr != nil {
			return writeErr
		}
		return file.replaceTarget()
	})
}

func (g *Guard) runUnlessAborted(step func() error) error {
	g.mutex.Lock()
	defer g.mutex.Unlock()
	if g.isAborted {
		return context.Canceled
	}
	return step()
}

// Abort removes every temporary file without waiting for its writer, and makes
// later writes fail. The process may exit as soon as it returns.
func (g *Guard) Abort() {
	g.mutex.Lock()
	defer g.mutex.Unlock()
	g.isAborted = true
	for _, file := range g.pending {
		file.remove()
	}
	g.pending = nil
}

type contextWriter struct {
	ctx    context.Context
	writer io.Writer
}

func (w contextWriter) Write(p []byte) (int, error) {
	if w.ctx.Err() != nil {
		return 0, context.Cause(w.ctx)
	}
	return w.writer.Write(p)
}
