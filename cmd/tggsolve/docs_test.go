package main

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"tggsolve/cmd/tggsolve/internal/command"
	. "tggsolve/internal/testkit"
)

const readmePath = "../../README.md"

var (
	consoleBlock   = regexp.MustCompile("(?s)```console\n.*?```")
	consoleStep    = regexp.MustCompile("(?m)^\\$ .*\n(?:(?:[^$`\n].*)?\n)*")
	statusComment  = regexp.MustCompile(` +# exit status \d+$`)
	goBlock        = regexp.MustCompile("(?s)```go\n(.*?)```")
	packageMention = regexp.MustCompile(`\b([a-z]+)\.[A-Z]`)
)

func listManualPages() []string { return Must(filepath.Glob("../../docs/*.md")) }

func readPage(path string) string { return string(Must(os.ReadFile(path))) }

// TestDocs replays each console block of the manual. In the output shown, "..." stands for any text.
// A command that fails ends in "# exit status N". "cat" of a missing file creates that file.
func TestDocs(t *testing.T) {
	for _, path := range append(listManualPages(), readmePath) {
		t.Run(filepath.Base(path), func(t *testing.T) {
			t.Parallel()
			directory := t.TempDir()
			require.NoError(t, copyExamples(directory))
			page := readPage(path)
			replayed := consoleBlock.ReplaceAllStringFunc(page, func(block string) string {
				return consoleStep.ReplaceAllStringFunc(block, func(step string) string {
					return replayStep(t, directory, step)
				})
			})
			if *update {
				require.NoError(t, os.WriteFile(path, []byte(replayed), 0o666))
				return
			}
			assert.Equal(t, page, replayed)
		})
	}
}

// replayStep returns a step with its actual exit status, and with its actual output unless that matches.
func replayStep(t *testing.T, directory, step string) string {
	line, shown, _ := strings.Cut(step, "\n")
	line = statusComment.ReplaceAllString(line, "")
	command := strings.TrimPrefix(line, "$ ")
	if name, ok := strings.CutPrefix(command, "cat "); ok {
		path := filepath.Join(directory, name)
		if _, err := os.Stat(path); err != nil {
			require.NoError(t, os.WriteFile(path, []byte(shown), 0o666))
		}
	}
	shell := exec.CommandContext(t.Context(), "sh", "-c", command)
	shell.Dir = directory
	output, err := shell.CombinedOutput()
	if status := Must(extractExitStatus(err)); status != 0 {
		line += fmt.Sprint("  # exit status ", status)
	}
	pattern := strings.ReplaceAll(regexp.QuoteMeta(shown), `\.\.\.`, `.*`)
	if regexp.MustCompile(`(?s)^` + pattern + `$`).Match(output) {
		return line + "\n" + shown
	}
	return line + "\n" + string(output)
}

func TestReplayDetectsMismatch(t *testing.T) {
	const correct = "$ tggsolve states path:3 --count --format csv\nstates,...\n6,6,completed,weight\n"
	assert.Equal(t, correct, replayStep(t, t.TempDir(), correct))
	for name, step := range map[string]string{
		"output":             strings.Replace(correct, "6,6", "6,7", 1),
		"unexpected success": strings.Replace(correct, "csv", "csv  # exit status 2", 1),
		"unexpected failure": "$ tggsolve exact missing.txt\n...\n",
	} {
		t.Run(name, func(t *testing.T) { assert.NotEqual(t, step, replayStep(t, t.TempDir(), step)) })
	}
}

// TestDocFigures checks that each figure of the manual is what its command draws.
func TestDocFigures(t *testing.T) {
	commandLines := map[string]string{
		"five.svg":    "draw examples/five.txt --rules printed --vertex-labels name,probability --width 7cm --opaque",
		"hexagon.svg": "draw hexagon:3 --rules printed --width 11cm --opaque",
		"chordal.svg": "simulate ktree:2x6 --trace --opaque",
		"run.svg":     "simulate hexagon:2 --trace --opaque",
	}
	const illustrationCount = 1 // twins.svg, whose numbers the console block of docs/proof.md checks
	assert.Len(t, Must(filepath.Glob("../../docs/*.svg")), len(commandLines)+illustrationCount)
	for name, commandLine := range commandLines {
		t.Run(name, func(t *testing.T) {
			path := Must(filepath.Abs("../../docs/" + name))
			outputPath := filepath.Join(t.TempDir(), name)
			if *update {
				outputPath = path
			}
			args := append(strings.Fields(commandLine), "-o", outputPath)
			command := exec.CommandContext(t.Context(), "tggsolve", args...)
			command.Dir = filepath.Dir(readmePath)
			output, err := command.CombinedOutput()
			require.NoError(t, err, "%s", output)
			assert.Equal(t, readPage(path), readPage(outputPath))
		})
	}
}

// TestReadmeGoCodeRuns runs each Go block of the README. A block without a package
// clause is the body of main, with ctx defined and the packages that it mentions imported.
func TestReadmeGoCodeRuns(t *testing.T) {
	blocks := goBlock.FindAllStringSubmatch(readPage(readmePath), -1)
	require.NotEmpty(t, blocks)
	for _, block := range blocks {
		source := block[1]
		if !strings.HasPrefix(source, "package ") {
			source = wrapInMain(source)
		}
		path := filepath.Join(t.TempDir(), "main.go")
		require.NoError(t, os.WriteFile(path, []byte(source), 0o666))
		goRun := exec.CommandContext(t.Context(), "go", "run", path)
		goRun.Dir = filepath.Dir(readmePath)
		output, err := goRun.CombinedOutput()
		assert.NoError(t, err, "%s\n%s", source, output)
	}
}

func wrapInMain(statements string) string {
	importPaths := map[string]string{
		"context": "context", "fmt": "fmt", "log": "log", "os": "os", "big": "math/big",
		"state": "tggsolve/state", "graph": "tggsolve/state/graph", "graphio": "tggsolve/state/graphio",
		"tree": "tggsolve/state/tree", "chordal": "tggsolve/state/chordal", "polyominoid": "tggsolve/state/polyominoid",
		"ctmc": "tggsolve/ctmc", "solve": "tggsolve/solve", "proofs": "tggsolve/proofs",
	}
	declarations := "var ctx = context.Background()\nfunc main() {\n" + statements + "}\n"
	source := "package main\n"
	for _, match := range packageMention.FindAllStringSubmatch(declarations, -1) {
		if path, ok := importPaths[match[1]]; ok {
			source += fmt.Sprintf("import %q\n", path)
			delete(importPaths, match[1])
		}
	}
	return source + declarations
}

func TestManualMentionsEveryCommandAndFlag(t *testing.T) {
	var manual string
	for _, path := range listManualPages() {
		manual += readPage(path)
	}
	var checkCommand func(command *cobra.Command)
	checkCommand = func(command *cobra.Command) {
		command.LocalFlags().VisitAll(func(flag *pflag.Flag) {
			assert.True(t, regexp.MustCompile("`--"+flag.Name+"[ `]").MatchString(manual), "--%s", flag.Name)
		})
		for _, subcommand := range command.Commands() {
			name := strings.TrimPrefix(subcommand.CommandPath(), "tggsolve ")
			assert.True(t, regexp.MustCompile("(`|tggsolve )"+name+`\b`).MatchString(manual), "%s", name)
			checkCommand(subcommand)
		}
	}
	checkCommand(command.NewRoot())
}
