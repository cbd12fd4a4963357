package script

import (
	"cmp"
	"errors"

	"go.starlark.net/resolve"
	"go.starlark.net/starlark"
	"go.starlark.net/syntax"

	"tggsolve/state/graph"
)

var fileOptions = &syntax.FileOptions{
	Set: true, While: true, TopLevelControl: true, GlobalReassign: true, Recursion: true,
}

// newThread returns a thread that cannot load a file, and prints only through printLine, which may be nil.
// topLevel is the hashLog of the thread that has run the top level of the script, if one has.
func newThread(printLine func(string), topLevel *hashLog) *starlark.Thread {
	thread := &starlark.Thread{
		Print: func(_ *starlark.Thread, line string) {
			if printLine != nil {
				printLine(line)
			}
		},
		Load: func(*starlark.Thread, string) (starlark.StringDict, error) {
			return nil, errors.New("a script cannot read files")
		},
	}
	thread.SetLocal(hashLogKey, &hashLog{topLevel: topLevel})
	thread.SetMaxExecutionSteps(maxSteps)
	return thread
}

// executeFile runs the top level of file, and returns its globals. They are frozen, so a call cannot keep state.
func executeFile(
	thread *starlark.Thread, file *syntax.File, predeclared starlark.StringDict,
) (starlark.StringDict, error) {
	file.Stmts = rewriteStatements(file.Stmts, "")
	program, err := starlark.FileProgram(file, predeclared.Has)
	if err != nil {
		return nil, locateError(file.Path, nil, err)
	}
	globals, err := func() (_ starlark.StringDict, err error) {
		defer recoverInspection(&err)
		return program.Init(thread, predeclared)
	}()
	if err != nil {
		return nil, locateError(file.Path, thread, err)
	}
	meter := sizeMeter{functions: map[*starlark.Function]bool{}}
	for _, value := range globals {
		meter.addValue(value, 0)
	}
	if meter.size >= maxSteps {
		return nil, &graph.SyntaxError{File: file.Path, Err: errStepLimit}
	}
	globals.Freeze()
	return globals, nil
}

// callFunction calls a function of a script with a new budget of steps. check rejects a result.
func callFunction(
	thread *starlark.Thread, function *starlark.Function, check func(starlark.Value) error, args ...starlark.Value,
) (starlark.Value, error) {
	thread.Steps = 0
	thread.Uncancel()
	log := getHashLog(thread)
	log.buckets, log.peakLengths = nil, nil
	result, err := callChecked(thread, function, check, args)
	if err != nil {
		located := locateError(function.Position().Filename(), thread, err)
		located.Line = cmp.Or(located.Line, int(function.Position().Line))
		return nil, located
	}
	return result, nil
}

func callChecked(
	thread *starlark.Thread, function *starlark.Function, check func(starlark.Value) error, args starlark.Tuple,
) (result starlark.Value, err error) {
	defer recoverInspection(&err)
	if result, err = starlark.Call(thread, function, args, nil); err != nil {
		return nil, err
	}
	return result, check(result)
}

// locateError converts an error of Starlark's resolver or interpreter to a [*graph.SyntaxError].
func locateError(fileName string, thread *starlark.Thread, err error) *graph.SyntaxError {
	located := &graph.SyntaxError{File: fileName, Err: err}
	if list, ok := errors.AsType[resolve.ErrorList](err); ok {
		located.Line, located.Err = int(list[0].Pos.Line), errors.New(list[0].Msg)
	}
	if evalErr, ok := errors.AsType[*starlark.EvalError](err); ok {
		for _, frame := range evalErr.CallStack {
			if frame.Pos.Filename() == fileName && frame.Pos.Line > 0 {
				located.Line = int(frame.Pos.Line)
			}
		}
		if limitErr, ok := errors.AsType[*graph.LimitError](err); ok {
			located.Err = limitErr
		} else if thread.Steps >= maxSteps {
			located.Err = errStepLimit
		}
	}
	located.Err = addAdvice(located.Err)
	return located
}
