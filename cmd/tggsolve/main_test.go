package main

import (
	"errors"
	"flag"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"tggsolve/internal/testkit"
)

var update = flag.Bool("update", false, "rewrite the expected output in scripts and docs")

func TestMain(m *testing.M) { testscript.Main(m, map[string]func(){"tggsolve": main}) }

func copyExamples(directory string) error {
	return os.CopyFS(filepath.Join(directory, "examples"), os.DirFS("../../examples"))
}

// TestScripts runs the scripts of each command, which are in testdata/COMMAND.
func TestScripts(t *testing.T) {
	for _, directory := range testkit.Must(filepath.Glob("testdata/*")) {
		t.Run(filepath.Base(directory), func(t *testing.T) {
			t.Parallel()
			testscript.Run(t, testscript.Params{
				Dir:           directory,
				UpdateScripts: *update,
				Setup:         func(env *testscript.Env) error { return copyExamples(env.WorkDir) },
				Cmds:          map[string]func(*testscript.TestScript, bool, []string){"status": checkExitStatus},
			})
		})
	}
}

// checkExitStatus implements "status CODE PROGRAM ARGS...", which runs a program that must exit with CODE.
func checkExitStatus(script *testscript.TestScript, _ bool, args []string) {
	actual, err := extractExitStatus(script.Exec(args[1], args[2:]...))
	script.Check(err)
	if strconv.Itoa(actual) != args[0] {
		script.Fatalf("exit status is %d; expected %s", actual, args[0])
	}
}

func extractExitStatus(runErr error) (int, error) {
	if exitErr, ok := errors.AsType[*exec.ExitError](runErr); ok {
		return exitErr.ExitCode(), nil
	}
	return 0, runErr
}
