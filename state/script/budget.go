package script

import (
	"go.starlark.net/starlark"

	"tggsolve/state/graph"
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
	errStepLimit   = newLimitError("the step count of one call, including the elements of its values,", maxSteps)
	errCallDepth   = newLimitError("the depth of calls", maxNestingDepth)
	errNumberLimit = newLimitError("the bit count of a number", maxNumberBits)
)

func newLimitError(quantity string, limit float64) error {
	return &graph.LimitError{Resource: graph.Size, Quantity: quantity, Limit: limit}
}

// chargeSteps counts an operation before it runs. The interpreter's own count misses the size of a value.
func chargeSteps(thread *starlark.Thread, stepCount int) error {
	thread.Steps += uint64(min(stepCount, maxSteps))
	if thread.Steps >= maxSteps {
		return errStepLimit
	}
	return nil
}

// measureSize returns the steps that a traversal of value takes, or at least maxSteps. A shared
// part counts each time that it occurs, as it does when the value is hashed, compared or printed. If
// thread is not nil, the result includes the costs of hash tables that its hashLog knows.
func measureSize(thread *starlark.Thread, value starlark.Value) int {
	m := sizeMeter{thread: thread}
	m.addValue(value, 0)
	return m.size
}

type sizeMeter struct {
	size      int
	thread    *starlark.Thread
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
	if m.thread != nil && isTable(value) {
		m.addTableCosts(value.(starlark.Iterable))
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

func (m *sizeMeter) addTableCosts(table starlark.Iterable) {
	m.size += countUnusedBucketSteps(m.thread, table)
	for key := range starlark.Elements(table) {
		if m.size += countCollisionSteps(m.thread, key); m.size >= maxSteps {
			return
		}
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
// The result is bound to the same receiver, so that a global method such as x.append freezes x.
func guardBuiltin(builtin *starlark.Builtin) *starlark.Builtin {
	guard := newBuiltin(builtin.Name(), func(
		thread *starlark.Thread, args starlark.Tuple, kwargs []starlark.Tuple,
	) (starlark.Value, error) {
		size := measureSize(thread, args)
		for _, pair := range kwargs {
			size += measureSize(thread, pair)
		}
		if err := chargeSteps(thread, estimateMethodSteps(thread, builtin, size)); err != nil {
			return nil, err
		}
		if err := chargeSteps(thread, estimateHashingSteps(thread, builtin, args)); err != nil {
			return nil, err
		}
		return builtin.CallInternal(thread, args, kwargs)
	})
	if builtin.Receiver() != nil {
		return guard.BindReceiver(builtin.Receiver())
	}
	return guard
}

func estimateMethodSteps(thread *starlark.Thread, method *starlark.Builtin, argumentSize int) int {
	const elementsPerMoveStep = 16
	receiver, name := method.Receiver(), method.Name()
	switch receiver := receiver.(type) {
	case nil:
		return argumentSize
	case starlark.String:
		switch name {
		case "join", "replace", "format", "strip", "lstrip", "rstrip":
			return (1 + len(receiver)) * argumentSize
		}
		return len(receiver) + argumentSize // split makes an element of each byte
	case *starlark.List:
		if name == "pop" || name == "insert" {
			return receiver.Len()/elementsPerMoveStep + argumentSize
		}
	}
	switch name {
	case "append", "extend", "get", "add", "setdefault", "discard", "pop", "popitem", "update":
		return argumentSize
	}
	return measureSize(thread, receiver) + argumentSize
}

// estimateHashingSteps returns what collisions add to a built-in that creates or uses a dict or a set.
func estimateHashingSteps(thread *starlark.Thread, builtin *starlark.Builtin, args starlark.Tuple) (stepCount int) {
	receiver, name := builtin.Receiver(), builtin.Name()
	if !isTable(receiver) && name != "dict" && name != "set" {
		return 0
	}
	switch name {
	case "clear", "discard", "pop", "popitem", "remove":
		recordPeakLength(thread, receiver)
	}
	switch name {
	case "add", "discard", "get", "pop", "popitem", "remove", "setdefault":
		if len(args) > 0 {
			return countCollisionSteps(thread, args[0])
		}
		for first := range starlark.Elements(receiver.(starlark.Iterable)) { // which a pop without a key removes
			return countCollisionSteps(thread, first)
		}
	}
	_, isDictMethod := receiver.(*starlark.Dict)
	for _, source := range args {
		stepCount += countInsertionSteps(thread, source, isDictMethod || name == "dict")
	}
	return stepCount
}
