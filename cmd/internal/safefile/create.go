package safefile

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
)

// ErrOtherContent is wrapped by the error for a file that the user did not name, and that would be replaced.
var ErrOtherContent = errors.New("exists with other content")

// IsPresent reports whether path is already a regular file with this content.
// If anything else exists there, the error wraps [ErrOtherContent].
func IsPresent(path string, content []byte) (bool, error) {
	info, err := os.Lstat(path)
	if errors.Is(err, fs.ErrNotExist) {
		return false, nil
	}
	if err != nil {
		return false, err
	}
	if info.Mode().IsRegular() && info.Size() == int64(len(content)) {
		existing, err := os.ReadFile(path)
		if err != nil || bytes.Equal(existing, content) {
			return err == nil, err
		}
	}
	return false, fmt.Errorf("%s %w", path, ErrOtherContent)
}

// CreateFiles writes the files of a directory that the user named, and so replaces none. It writes
// nothing unless each file is new or already has its content. It creates missing directories.
func (g *Guard) CreateFiles(ctx context.Context, contentByPath map[string][]byte) error {
	var newPaths []string
	for _, path := range slices.Sorted(maps.Keys(contentByPath)) {
		isPresent, err := IsPresent(path, contentByPath[path])
		if err != nil {
			return err
		}
		if !isPresent {
			newPaths = append(newPaths, path)
		}
	}
	for _, path := range newPaths {
		if err := os.MkdirAll(filepath.Dir(path), fs.ModePerm); err != nil {
			return err
		}
		if err := g.AddOutput(path); err != nil {
			return err
		}
	}
	for _, path := range newPaths {
		err := g.Write(ctx, path, func(w io.Writer) error {
			_, err := w.Write(contentByPath[path])
			return err
		})
		if err != nil {
			return err
		}
	}
	return nil
}
