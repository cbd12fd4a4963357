package script

import (
	"fmt"

	"go.starlark.net/starlark"
)

const (
	// maxSteps is the limit on one call of a script. A step is one instruction, or one
	// element that an operation reads or creates, so it bounds both time and memory.
	maxSteps = 5_000_000
	// maxNumberBits is the limit on the numerator and the denominator of a number.
	maxNumberBits = 1 << 16

	// maxNestingDepth is the limit on the depth of a value, and of calls.
	maxNestingDepth = 1000
	bytesPerStep    = 8
)

var (
	errStepLimit   = fmt.Errorf("one call exceeds the limit of %d steps, counting the elements of its values", maxSteps)
	errCallDepth   = fmt.Errorf("the depth of calls exceeds the limit of %d", maxNestingDepth)
	errNumberLimit = fmt.Errorf("a number exceeds the limit of %d bits", maxNumberBits)
)

// chargeSteps counts an operation before it runs. The interpreter's own count misses the size of a value.
func chargeSteps(thread *starlark.Thread, stepCount int) error {
	thread.Steps += uint64(min(stepCount, maxSteps))
	if thread.Steps >= maxSteps {
		return errStepLimit
	}
	return nil
}

// measureSize returns the steps that a traversal of value takes, or at least maxSteps. A shared
// part counts each time that it occurs, as it does when the value is hashed, compared or printed.
func measureSize(value starlark.Value) int {
	var m sizeMeter
	m.addValue(value, 0)
	return m.size
}

type sizeMeter struct {
	size      int
	functions map[*starlark.Function]bool // if set, what each function captures is counted once
}

func (m *sizeMeter) addValue(value starlark.Value, depth int) {
	m.size++
	if depth > maxNestingDepth {
		m.size = maxSteps
	}
	if m.size >= maxSteps {
		return
	}
	switch value := value.(type) {
	case starlark.Int, fraction:
		m.size += countWords(value) - 1
	case starlark.String:
		m.size += len(value) / bytesPerStep
	case starlark.Bytes:
		m.size += len(value) / bytesPerStep
	case starlark.Indexable:
		for i := 0; i < value.Len() && m.size < maxSteps; i++ {
			m.addValue(value.Index(i), depth+1)
		}
	case *starlark.Dict:
		for key, element := range value.Entries() {
			m.addValue(key, depth+1)
			m.addValue(element, depth+1)
			if m.size >= maxSteps {
				return
			}
		}
	case starlark.Iterable:
		for element := range starlark.Elements(value) {
			if m.addValue(element, depth+1); m.size >= maxSteps {
				return
			}
		}
	case *starlark.Builtin:
		if m.functions != nil && value.Receiver() != nil {
			m.addValue(value.Receiver(), depth+1)
		}
	case *starlark.Function:
		m.addCaptures(value, depth)
	}
}

func (m *sizeMeter) addCaptures(function *starlark.Function, depth int) {
	if m.functions == nil || m.functions[function] {
		return
	}
	m.functions[function] = true
	for i := range function.NumParams() {
		m.addValue(function.ParamDefault(i), depth+1)
	}
	for i := range function.NumFreeVars() {
		_, captured := function.FreeVar(i)
		m.addValue(captured, depth+1)
	}
}

// guardBuiltin returns a function that charges for the arguments of builtin, and then calls it.
// It has the receiver of builtin, so that freezing it freezes that receiver.
func guardBuiltin(builtin *starlark.Builtin) *starlark.Builtin {
	guard := starlark.NewBuiltin(builtin.Name(), func(
		thread *starlark.Thread, _ *starlark.Builtin, args starlark.Tuple, kwargs []starlark.Tuple,
	) (starlark.Value, error) {
		size := measureSize(args)
		for _, pair := range kwargs {
			size += measureSize(pair)
		}
		if err := chargeSteps(thread, estimateMethodSteps(builtin, size)); err != nil {
			return nil, err
		}
		return builtin.CallInternal(thread, args, kwargs)
	})
	if builtin.Receiver() != nil {
		return guard.BindReceiver(builtin.Receiver())
	}
	return guard
}

func estimateMethodSteps(method *starlark.Builtin, argumentSize int) int {
	const elementsPerMoveStep = 16
	receiver := method.Receiver()
	_, isList := receiver.(*starlark.List)
	text, isString := receiver.(starlark.String)
	switch name := method.Name(); {
	case receiver == nil:
		return argumentSize
	case isString && (name == "join" || name == "replace" || name == "format"):
		return (1 + len(text)) * argumentSize
	case isString:
		return len(text) + argumentSize // split makes an element of each byte
	case isList && (name == "pop" || name == "insert"):
		return starlark.Len(receiver)/elementsPerMoveStep + argumentSize
	case name == "append" || name == "extend" || name == "get" || name == "add" || name == "setdefault" ||
		name == "discard" || name == "pop" || name == "update":
		return argumentSize
	}
	return measureSize(receiver) + argumentSize
}
