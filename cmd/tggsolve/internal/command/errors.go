package command

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"tggsolve/cmd/internal/job"
	"tggsolve/ctmc"
	"tggsolve/internal/text"
	"tggsolve/solve"
	"tggsolve/state"
	"tggsolve/state/graph"
	"tggsolve/state/graphio"
)

// An exitStatus is the exit status of the process. As an error, it means that
// the output already explains the status.
type exitStatus int

// The exit codes.
const (
	exitSuccess       exitStatus = 0
	exitClaimFailed   exitStatus = 1
	exitInvalidInput  exitStatus = 2
	exitLimitExceeded exitStatus = 3
	exitInterrupted   exitStatus = 130
)

func (code exitStatus) Error() string { return fmt.Sprint("exit status ", int(code)) }

// chooseClaimStatus returns exitClaimFailed if hasFailed, and otherwise exitSuccess.
func chooseClaimStatus(hasFailed bool) exitStatus {
	if hasFailed {
		return exitClaimFailed
	}
	return exitSuccess
}

// classifyError returns the exit code for err, which may be nil.
func classifyError(err error) exitStatus {
	if code, ok := errors.AsType[exitStatus](err); ok || err == nil {
		return code
	}
	if job.IsLimitError(err) {
		return exitLimitExceeded
	}
	return exitInvalidInput
}

// printError prints err and its hint to standard error, and returns its exit code.
func (a *application) printError(err error) exitStatus {
	a.progress.clear()
	if _, isReported := errors.AsType[exitStatus](err); err == nil || isReported {
		return classifyError(err)
	}
	printLine("tggsolve: " + err.Error())
	if hinted, ok := errors.AsType[*hintError](err); ok {
		printLine(hinted.hint)
	} else if isOutsideBuiltInClass(err) {
		printLine("A rule script (--rules FILE.star) runs on any connected graph; examples/scripts has some.")
	}
	return classifyError(err)
}

// isOutsideBuiltInClass reports whether err rejects a connected graph for its class.
func isOutsideBuiltInClass(err error) bool {
	if classErr, ok := errors.AsType[*graph.ClassError](err); ok {
		return classErr.Class != "connected"
	}
	shapeErr, ok := errors.AsType[*graphio.ShapeError](err)
	return ok && shapeErr.Graph.Defect.Kind != state.Disconnected
}

// printWarning prints a message that does not affect the exit code.
func (a *application) printWarning(message string) {
	a.progress.clear()
	printLine("tggsolve: warning: " + message)
}

// printLine escapes control characters, because a message may quote file and vertex names.
func printLine(message string) { fmt.Fprintln(os.Stderr, text.EscapeControls(message)) }

type hintError struct {
	err  error
	hint string
}

func (e *hintError) Error() string { return e.err.Error() }
func (e *hintError) Unwrap() error { return e.err }

// addHint returns err with a sentence that printError prints on a second line.
func addHint(err error, hint string) error { return &hintError{err: err, hint: hint} }

// newUsageError returns err with a hint that refers to the command's help.
func newUsageError(command *cobra.Command, err error) error {
	return addHint(err, fmt.Sprintf("Run '%s --help' for usage.", command.CommandPath()))
}

var limitHints = map[graph.Resource]string{
	graph.States: "--max-states raises the limit.",
	graph.Memory: "It needs a smaller graph, or more memory (GOMEMLIMIT caps what is used).",
}

// addLimitHint adds a hint if err is a limit on states, memory or work, and otherwise
// returns err. Each alternative is a sentence, or is empty.
func addLimitHint(err error, alternatives ...string) error {
	limit, ok := errors.AsType[*graph.LimitError](err)
	if !ok || limit.Resource == graph.Size || limit.Resource == graph.FileSize {
		return err
	}
	sentences := slices.Concat(alternatives, []string{limitHints[limit.Resource]})
	sentences = slices.DeleteFunc(sentences, func(sentence string) bool { return sentence == "" })
	return addHint(err, cmp.Or(strings.Join(sentences, " "), "Try a smaller graph."))
}

// suggestTreeEngine returns an alternative for addLimitHint if --engine states
// excluded the tree engine, and that engine applies to m.
func (a *application) suggestTreeEngine(m ctmc.Model) string {
	if a.engine != solve.States {
		return ""
	}
	election, err := m.Compile()
	if err != nil || election.Kind != graph.LeafRemoval && election.Twins == nil {
		return ""
	}
	return "--engine tree solves it without enumerating the states."
}
