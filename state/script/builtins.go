package script

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"sync"

	"go.starlark.net/starlark"
	"go.starlark.net/syntax"
)

// A function is a built-in, without the parameter that only names it.
type function func(thread *starlark.Thread, args starlark.Tuple, kwargs []starlark.Tuple) (starlark.Value, error)

func newBuiltin(name string, f function) *starlark.Builtin {
	return starlark.NewBuiltin(name, func(
		thread *starlark.Thread, _ *starlark.Builtin, args starlark.Tuple, kwargs []starlark.Tuple,
	) (_ starlark.Value, err error) {
		defer recoverInspection(&err)
		return f(thread, args, kwargs)
	})
}

// loadPredeclared returns the names that a script or an expression can use. They hide Starlark's own.
var loadPredeclared = sync.OnceValue(func() starlark.StringDict {
	names := listRewriteFunctions()
	for name, value := range starlark.Universe {
		builtin, isBuiltin := value.(*starlark.Builtin)
		switch {
		case name == "len" || name == "type" || name == "bool": // which take constant time
			names[name] = newBuiltin(name, builtin.CallInternal)
		case isBuiltin:
			names[name] = guardBuiltin(builtin)
		}
	}
	for name, f := range map[string]function{
		"abs": propagateDeferred(computeAbs), "int": propagateDeferred(convertToInt),
		"min": propagateDeferred(newExtremeFinder("min", -1)), "max": propagateDeferred(newExtremeFinder("max", 1)),
		"pow": propagateDeferred(computePower), "sum": computeSum, "sorted": sortValues,
		"getattr": callGetattr, "float": rejectFloat,
	} {
		names[name] = guardBuiltin(newBuiltin(name, f))
	}
	names["print"] = guardBuiltin(newBuiltin("print", printValues))
	names["move"] = newBuiltin("move", newMove)
	names["param"] = newBuiltin("param", callParam)
	return names
})

func rejectFloat(*starlark.Thread, starlark.Tuple, []starlark.Tuple) (starlark.Value, error) {
	return nil, errFloat
}

func computeAbs(thread *starlark.Thread, args starlark.Tuple, kwargs []starlark.Tuple) (starlark.Value, error) {
	if len(args) == 1 && len(kwargs) == 0 {
		if f, ok := args[0].(fraction); ok && f.Sign() < 0 {
			return f.Unary(syntax.MINUS)
		} else if ok {
			return f, nil
		}
	}
	return starlark.Call(thread, starlark.Universe["abs"], args, kwargs)
}

// convertToInt truncates a fraction towards zero.
func convertToInt(thread *starlark.Thread, args starlark.Tuple, kwargs []starlark.Tuple) (starlark.Value, error) {
	const maxBitsPerDigit = 6
	arguments := slices.Concat(args, slices.Concat(kwargs...))
	for _, argument := range arguments {
		if text, ok := argument.(starlark.String); ok && maxBitsPerDigit*len(text) > maxNumberBits {
			return nil, errNumberLimit
		}
	}
	if len(arguments) == 1 {
		if f, ok := arguments[0].(fraction); ok {
			return f.truncate(), nil
		}
	}
	return starlark.Call(thread, starlark.Universe["int"], args, kwargs)
}

func computePower(thread *starlark.Thread, args starlark.Tuple, kwargs []starlark.Tuple) (starlark.Value, error) {
	var base starlark.Value
	var exponent int32
	if err := starlark.UnpackArgs("pow", args, kwargs, "base", &base, "exp", &exponent); err != nil {
		return nil, err
	}
	if _, isNumber := convertToRate(base); !isNumber {
		return nil, fmt.Errorf("pow: the base is a %s; expected a number", base.Type())
	}
	var power starlark.Value = starlark.MakeInt(1)
	var err error
	if exponent < 0 {
		base, err = applyOperator(thread, syntax.SLASH, power, base)
	}
	for remaining := max(int(exponent), -int(exponent)); remaining > 0 && err == nil; remaining /= 2 {
		if remaining%2 == 1 {
			power, err = applyOperator(thread, syntax.STAR, power, base)
		}
		if remaining > 1 && err == nil {
			base, err = applyOperator(thread, syntax.STAR, base, base)
		}
	}
	return power, err
}

func computeSum(thread *starlark.Thread, args starlark.Tuple, kwargs []starlark.Tuple) (starlark.Value, error) {
	var terms starlark.Iterable
	var sum starlark.Value = starlark.MakeInt(0)
	err := starlark.UnpackArgs("sum", args, kwargs, "iterable", &terms, "start?", &sum)
	if err != nil {
		return nil, err
	}
	for term := range starlark.Elements(terms) {
		if sum, err = applyOperator(thread, syntax.PLUS, sum, term); err != nil {
			return nil, err
		}
	}
	return sum, nil
}

// A keyedValue is an element to be ordered, with its key.
type keyedValue struct{ value, key starlark.Value }

// An ordering compares keys, and keeps the first error.
type ordering struct {
	thread *starlark.Thread
	err    error
}

func (o *ordering) attachKeys(values starlark.Iterable, key starlark.Value) (keyed []keyedValue) {
	for value := range starlark.Elements(values) {
		element := keyedValue{value: value, key: value}
		if key != starlark.None {
			if element.key, o.err = starlark.Call(o.thread, key, starlark.Tuple{value}, nil); o.err != nil {
				return nil
			}
		}
		keyed = append(keyed, element)
	}
	return keyed
}

func (o *ordering) compare(a, b keyedValue) (sign int) {
	if o.err == nil {
		o.err = chargeSteps(o.thread, estimateOperatorSteps(o.thread, syntax.LT, a.key, b.key))
	}
	if o.err == nil {
		sign, o.err = compareValues(a.key, b.key)
	}
	return sign
}

func sortValues(thread *starlark.Thread, args starlark.Tuple, kwargs []starlark.Tuple) (starlark.Value, error) {
	var values starlark.Iterable
	var key starlark.Value = starlark.None
	var isReversed bool
	err := starlark.UnpackArgs("sorted", args, kwargs, "iterable", &values, "key?", &key, "reverse?", &isReversed)
	if err != nil {
		return nil, err
	}
	o := ordering{thread: thread}
	keyed := o.attachKeys(values, key)
	slices.SortStableFunc(keyed, func(a, b keyedValue) int {
		if isReversed {
			return o.compare(b, a)
		}
		return o.compare(a, b)
	})
	sorted := make([]starlark.Value, len(keyed))
	for i, element := range keyed {
		sorted[i] = element.value
	}
	return starlark.NewList(sorted), o.err
}

// newExtremeFinder returns min for the direction −1, and max for 1. Of equal keys, the first wins.
func newExtremeFinder(name string, direction int) function {
	return func(thread *starlark.Thread, args starlark.Tuple, kwargs []starlark.Tuple) (starlark.Value, error) {
		var key starlark.Value = starlark.None
		if err := starlark.UnpackArgs(name, nil, kwargs, "key?", &key); err != nil {
			return nil, err
		}
		var values starlark.Iterable = args
		if len(args) == 1 {
			if err := starlark.UnpackPositionalArgs(name, args, nil, 1, &values); err != nil {
				return nil, err
			}
		}
		o := ordering{thread: thread}
		keyed := o.attachKeys(values, key)
		if len(keyed) == 0 {
			return nil, cmp.Or(o.err, errors.New(name+": the sequence is empty"))
		}
		extreme := slices.MaxFunc(keyed, func(a, b keyedValue) int { return direction * o.compare(a, b) })
		return extreme.value, o.err
	}
}

func callGetattr(_ *starlark.Thread, args starlark.Tuple, kwargs []starlark.Tuple) (starlark.Value, error) {
	var owner, fallback starlark.Value
	var name string
	if err := starlark.UnpackPositionalArgs("getattr", args, kwargs, 2, &owner, &name, &fallback); err != nil {
		return nil, err
	}
	attribute, err := lookUpAttribute(owner, name)
	if err != nil && fallback != nil {
		return fallback, nil
	}
	return attribute, err
}
