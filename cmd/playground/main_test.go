package main

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestWritePage(t *testing.T) {
	if testing.Short() {
		t.Skip("it compiles the module to WebAssembly")
	}
	outputPath := filepath.Join(t.TempDir(), "tggsolve.html")
	require.NoError(t, writePage(outputPath))
	page, err := os.ReadFile(outputPath)
	require.NoError(t, err)
	assert.Greater(t, len(page), 1_000_000)
	assert.Less(t, len(page), 6_000_000)
}

func TestFailedBuildKeepsOutput(t *testing.T) {
	t.Chdir(t.TempDir()) // outside the module
	require.NoError(t, os.WriteFile("tggsolve.html", []byte("previous"), 0o600))
	assert.ErrorContains(t, writePage("tggsolve.html"), "go build")
	content, err := os.ReadFile("tggsolve.html")
	require.NoError(t, err)
	assert.Equal(t, "previous", string(content))
	entries, err := os.ReadDir(".")
	require.NoError(t, err)
	assert.Len(t, entries, 1)
}
