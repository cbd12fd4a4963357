package safefile

import (
	"context"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	. "tggsolve/internal/testkit"
)

func writeNewContent(w io.Writer) error {
	_, err := io.WriteString(w, "new")
	return err
}

func readFile(path string) string { return string(Must(os.ReadFile(path))) }

func TestWriteIsAtomic(t *testing.T) {
	for name, test := range map[string]struct {
		afterWrite      func(g *Guard, cancel func()) error
		expectedErr     error
		expectedContent string
	}{
		"success": {afterWrite: func(*Guard, func()) error { return nil }, expectedContent: "new"},
		"full disk": {
			afterWrite:  func(*Guard, func()) error { return syscall.ENOSPC },
			expectedErr: syscall.ENOSPC, expectedContent: "old",
		},
		"cancelled": {
			afterWrite:  func(_ *Guard, cancel func()) error { cancel(); return nil },
			expectedErr: context.Canceled, expectedContent: "old",
		},
		"aborted": {
			afterWrite:  func(g *Guard, _ func()) error { g.Abort(); return nil },
			expectedErr: context.Canceled, expectedContent: "old",
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Chdir(t.TempDir())
			require.NoError(t, os.WriteFile("output", []byte("old"), 0o600))
			ctx, cancel := context.WithCancel(t.Context())
			defer cancel()
			var g Guard
			err := g.Write(ctx, "output", func(w io.Writer) error {
				require.NoError(t, writeNewContent(w))
				return test.afterWrite(&g, cancel)
			})
			assert.ErrorIs(t, err, test.expectedErr)
			assert.Equal(t, test.expectedContent, readFile("output"))
			assert.Equal(t, os.FileMode(0o600), Must(os.Stat("output")).Mode())
			assert.Len(t, Must(os.ReadDir(".")), 1)
		})
	}
}

func TestAbortRemovesTemporaryFileBeforeWriterReturns(t *testing.T) {
	t.Chdir(t.TempDir())
	var g Guard
	err := g.Write(t.Context(), "output", func(io.Writer) error {
		assert.Len(t, Must(os.ReadDir(".")), 1)
		g.Abort()
		assert.Empty(t, Must(os.ReadDir(".")))
		return nil
	})
	assert.ErrorIs(t, err, context.Canceled)
	assert.ErrorIs(t, g.Write(t.Context(), "output", writeNewContent), context.Canceled)
}

func TestInputIsProtectedUnderAnyName(t *testing.T) {
	t.Chdir(t.TempDir())
	require.NoError(t, os.WriteFile("input", nil, 0o666))
	require.NoError(t, os.Link("input", "hard"))
	require.NoError(t, os.Symlink("input", "symbolic"))
	for _, name := range []string{"input", "./input", "hard", "symbolic"} {
		t.Run(name, func(t *testing.T) {
			var inputFirst, outputFirst Guard
			require.NoError(t, inputFirst.AddInput(Must(os.Stat("input"))))
			assert.ErrorContains(t, inputFirst.AddOutput(name), "it is an input")
			assert.ErrorContains(t, inputFirst.Write(t.Context(), name, writeNewContent), "it is an input")
			assert.NoError(t, inputFirst.AddOutput("other"))
			require.NoError(t, outputFirst.AddOutput(name))
			assert.ErrorContains(t, outputFirst.AddInput(Must(os.Stat("input"))), "it is an input")
		})
	}
}

func TestAddOutputRejectsSecondNameOfOneFile(t *testing.T) {
	directory := t.TempDir()
	t.Chdir(directory)
	require.NoError(t, os.Symlink("missing", "dangling"))
	require.NoError(t, os.Symlink(".", "here"))
	for _, name := range []string{"missing", "./missing", directory + "/missing", "dangling", "here/dangling"} {
		t.Run(name, func(t *testing.T) {
			var g Guard
			require.NoError(t, g.AddOutput("missing"))
			assert.ErrorContains(t, g.AddOutput(name), "two outputs name the same file")
		})
	}
}

func TestWriteFollowsDanglingLink(t *testing.T) {
	t.Chdir(t.TempDir())
	require.NoError(t, os.MkdirAll("parent/child", 0o777))
	require.NoError(t, os.Symlink("parent/child", "shortcut"))
	require.NoError(t, os.Symlink("../target", "parent/child/link"))
	require.NoError(t, new(Guard).Write(t.Context(), "shortcut/link", writeNewContent))
	assert.Equal(t, "new", readFile("parent/target"))
	assert.Equal(t, "../target", Must(os.Readlink("parent/child/link")))
}

func TestWriteRejectsUnwritablePath(t *testing.T) {
	t.Chdir(t.TempDir())
	require.NoError(t, os.Symlink("cycle", "cycle"))
	require.NoError(t, os.Symlink("missing/file", "orphan"))
	for path, expected := range map[string]string{
		"cycle": "too many levels", "orphan": "no directory missing", ".": "it is a directory", "a/": "no directory a",
	} {
		assert.ErrorContains(t, new(Guard).Write(t.Context(), path, writeNewContent), expected)
	}
}

func TestWriteAppendsToInheritedDescriptor(t *testing.T) {
	t.Chdir(t.TempDir())
	require.NoError(t, os.WriteFile("log", []byte("old "), 0o666))
	log := Must(os.OpenFile("log", os.O_WRONLY|os.O_APPEND, 0))
	require.NoError(t, new(Guard).Write(t.Context(), fmt.Sprint("/dev/fd/", log.Fd()), writeNewContent))
	require.NoError(t, log.Close())
	assert.Equal(t, "old new", readFile("log"))
}

func TestReadOnlyFileIsKept(t *testing.T) {
	path := filepath.Join(t.TempDir(), "result.txt")
	require.NoError(t, os.WriteFile(path, []byte("old"), 0o444))
	assert.ErrorContains(t, new(Guard).AddOutput(path), "it is read-only")
	assert.ErrorContains(t, new(Guard).Write(t.Context(), path, writeNewContent), "it is read-only")
}

func TestLongestFileName(t *testing.T) {
	path := filepath.Join(t.TempDir(), strings.Repeat("a", 255))
	require.NoError(t, new(Guard).Write(t.Context(), path, writeNewContent))
	assert.FileExists(t, path)
}
