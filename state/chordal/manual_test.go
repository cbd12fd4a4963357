package chordal_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// The first field of each line of the documented output is that line's input.
func TestReleasedProgramPrintsDocumentedOutput(t *testing.T) {
	page, err := os.ReadFile("testdata/released_program.md")
	require.NoError(t, err)
	blocks := regexp.MustCompile("(?s)```go\n(.*?)```.*?```text\n(.+?)```").FindSubmatch(page)
	require.NotNil(t, blocks)
	source, expected := blocks[1], string(blocks[2])
	path := filepath.Join(t.TempDir(), "main.go")
	require.NoError(t, os.WriteFile(path, source, 0o666))

	command := exec.CommandContext(t.Context(), "go", "run", path)
	command.Stdin = strings.NewReader(regexp.MustCompile(" .*").ReplaceAllString(expected, ""))
	actual, err := command.CombinedOutput()
	require.NoError(t, err, "%s", actual)
	assert.Equal(t, expected, string(actual))
}
