package command

import (
	"errors"
	"io"
	"io/fs"
	"os"

	"tggsolve/internal/limits"
	"tggsolve/state/graph"
)

const stdinPath = "-"

// formatInputName returns the name that results and errors give to an input path.
func formatInputName(path string) string {
	if path == stdinPath {
		return "stdin"
	}
	return path
}

func isExistingPath(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}

// protectInput fails if an output would replace the file at path.
func (a *application) protectInput(path string) error {
	stat := func() (fs.FileInfo, error) { return os.Stat(path) }
	if path == stdinPath {
		stat = os.Stdin.Stat
	}
	if info, err := stat(); err == nil { // otherwise ReadFile reports the cause
		return a.files.AddInput(info)
	}
	return nil
}

// readFile calls read on the file at path, or on standard input for "-". It protects the file
// from being an output, and rejects one of more than maxBytes without reading it.
func (a *application) readFile[T any](
	path string, maxBytes int64, read func(name string, r io.Reader) (T, error),
) (zero T, err error) {
	if err := a.protectInput(path); err != nil {
		return zero, err
	}
	file, err := a.openInput(path)
	if err != nil {
		return zero, &graph.SyntaxError{File: formatInputName(path), Err: err}
	}
	defer file.Close() //nolint:errcheck // the file is read-only
	if info, err := file.Stat(); err == nil {
		size := float64(info.Size())
		err = limits.Check(graph.FileSize, "the file size", graph.ExactAmount, size, float64(maxBytes))
		if err != nil {
			return zero, &graph.SyntaxError{File: formatInputName(path), Err: err}
		}
	}
	return read(formatInputName(path), file)
}

func (a *application) openInput(path string) (*os.File, error) {
	if path != stdinPath {
		file, err := os.Open(path)
		if pathError, ok := errors.AsType[*fs.PathError](err); ok {
			return nil, pathError.Err
		}
		return file, err
	}
	if a.hasReadStdin {
		return nil, errors.New("standard input can be read only once")
	}
	a.hasReadStdin = true
	return os.Stdin, nil
}
