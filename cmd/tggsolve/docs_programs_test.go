package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"tggsolve/proofs"
)

var programWithOutput = regexp.MustCompile("(?s)```go\n(.*?)```\n\n```output\n(.*?)```")

// TestManualGoPrograms runs each program of docs/go.md, and compares its output with the one shown.
func TestManualGoPrograms(t *testing.T) {
	page := readPage("../../docs/go.md")
	programs := programWithOutput.FindAllStringSubmatch(page, -1)
	require.NotEmpty(t, programs)
	require.Len(t, programs, strings.Count(page, "```go\n"), "each program must be followed by its output")
	for i, program := range programs {
		t.Run(strconv.Itoa(i+1), func(t *testing.T) {
			t.Parallel()
			path := filepath.Join(t.TempDir(), "main.go")
			require.NoError(t, os.WriteFile(path, []byte(program[1]), 0o666))
			goRun := exec.CommandContext(t.Context(), "go", "run", path)
			goRun.Dir = filepath.Dir(readmePath)
			output, err := goRun.CombinedOutput()
			require.NoError(t, err, "%s", output)
			assert.Equal(t, program[2], string(output))
		})
	}
}

func TestErrataListsEveryClaim(t *testing.T) {
	page := readPage("../../docs/errata.md")
	for _, claim := range proofs.ListClaims() {
		assert.Regexp(t, "(?m)^\\| [^|]*`"+regexp.QuoteMeta(string(claim))+"`", page)
	}
}
