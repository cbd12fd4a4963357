package script

import (
	"errors"
	"fmt"
	"math/big"

	"go.starlark.net/starlark"
	"go.starlark.net/syntax"

	"tggsolve/state/graph"
)

// A fraction is a Starlark number that is not an integer. An integral result is always a [starlark.Int].
type fraction struct{ graph.Fraction }

var (
	_ starlark.TotallyOrdered = fraction{}
	_ starlark.HasUnary       = fraction{}

	errFloat          = errors.New("a float is not exact; write a fraction, such as 1 / 2")
	errDivisionByZero = errors.New("division by zero")
)

func (fraction) Type() string            { return "fraction" }
func (fraction) Freeze()                 {}
func (fraction) Truth() starlark.Bool    { return true }
func (f fraction) Hash() (uint32, error) { return starlark.String(f.String()).Hash() }

func (f fraction) Cmp(other starlark.Value, _ int) (int, error) {
	return f.Fraction.Cmp(other.(fraction).Fraction), nil
}

func (f fraction) Unary(op syntax.Token) (starlark.Value, error) {
	switch op {
	case syntax.MINUS:
		return fraction{graph.Fraction{}.Sub(f.Fraction)}, nil
	case syntax.PLUS:
		return f, nil
	}
	return nil, nil
}

// truncate rounds f towards zero.
func (f fraction) truncate() starlark.Int {
	rat := f.Rat()
	return starlark.MakeBigInt(rat.Num().Quo(rat.Num(), rat.Denom()))
}

// convertToFraction returns false if value is not a number.
func convertToFraction(value starlark.Value) (graph.Fraction, bool) {
	switch value := value.(type) {
	case fraction:
		return value.Fraction, true
	case starlark.Int:
		if small, ok := value.Int64(); ok {
			return graph.NewInteger(small), true
		}
		return graph.NewFraction(new(big.Rat).SetInt(value.BigInt())), true
	}
	return graph.Fraction{}, false
}

// convertToWords returns false unless x and y are both numbers that fit words.
func convertToWords(x, y starlark.Value) (a, b graph.Fraction, areWords bool) {
	a, isLeftNumber := convertToFraction(x)
	b, isRightNumber := convertToFraction(y)
	_, _, leftFits := a.Words()
	_, _, rightFits := b.Words()
	return a, b, isLeftNumber && isRightNumber && leftFits && rightFits
}

func convertToValue(f graph.Fraction) starlark.Value {
	if numerator, denominator, fits := f.Words(); fits {
		if denominator == 1 {
			return starlark.MakeInt64(numerator)
		}
	} else if rat := f.Rat(); rat.IsInt() {
		return starlark.MakeBigInt(rat.Num())
	}
	return fraction{f}
}

// countWords returns the length of a number, or of the longer part of a fraction. It is 1 for any other value.
func countWords(value starlark.Value) int {
	f, _ := convertToFraction(value)
	if _, _, fits := f.Words(); fits {
		return 1
	}
	rat := f.Rat()
	return (max(rat.Num().BitLen(), rat.Denom().BitLen()) + 63) / 64
}

// applyArithmetic applies op to two numbers. It returns nil for an operator that is left to Starlark.
func applyArithmetic(op syntax.Token, x, y graph.Fraction) (starlark.Value, error) {
	switch op {
	case syntax.PLUS:
		return convertToValue(x.Add(y)), nil
	case syntax.MINUS:
		return convertToValue(x.Sub(y)), nil
	case syntax.STAR:
		return convertToValue(x.Mul(y)), nil
	case syntax.SLASH, syntax.SLASHSLASH, syntax.PERCENT:
	default:
		return nil, nil
	}
	if y.Sign() == 0 {
		return nil, errDivisionByZero
	}
	quotient := x.Quo(y)
	if op == syntax.SLASH {
		return convertToValue(quotient), nil
	}
	floor := roundDown(quotient)
	if op == syntax.SLASHSLASH {
		return convertToValue(floor), nil
	}
	return convertToValue(x.Sub(floor.Mul(y))), nil
}

func roundDown(f graph.Fraction) graph.Fraction {
	rat := f.Rat()
	return graph.NewFraction(new(big.Rat).SetInt(new(big.Int).Div(rat.Num(), rat.Denom())))
}

// applyOperator is a binary operator in exact arithmetic, with its cost charged to thread.
func applyOperator(thread *starlark.Thread, op syntax.Token, x, y starlark.Value) (starlark.Value, error) {
	if _, isInteger := x.(starlark.Int); isInteger && syntax.LT <= op && op <= syntax.NEQ {
		if _, isInteger = y.(starlark.Int); isInteger { // the commonest case, and too fast to charge
			holds, err := starlark.Compare(op, x, y)
			return starlark.Bool(holds), err
		}
	}
	if a, b, areWords := convertToWords(x, y); areWords && syntax.PLUS <= op && op <= syntax.SLASH {
		thread.Steps++ // the next commonest case, whose result is far below maxNumberBits
		return applyArithmetic(op, a, b)
	}
	if isDeferred(x) || isDeferred(y) {
		return deferred, nil
	}
	if isSymbolic(x) || isSymbolic(y) {
		return applySymbolicOperator(thread, op, x, y)
	}
	if err := chargeSteps(thread, estimateOperatorSteps(thread, op, x, y)); err != nil {
		return nil, err
	}
	switch op {
	case syntax.EQL, syntax.NEQ:
		holds, err := starlark.Compare(op, x, y)
		return starlark.Bool(holds), err
	case syntax.LT, syntax.LE, syntax.GT, syntax.GE:
		if x.Type() == "set" { // sets are ordered by inclusion
			holds, err := starlark.Compare(op, x, y)
			return starlark.Bool(holds), err
		}
		sign, err := compareValues(x, y)
		holds := sign < 0 && (op == syntax.LT || op == syntax.LE) || sign > 0 && (op == syntax.GT || op == syntax.GE) ||
			sign == 0 && (op == syntax.LE || op == syntax.GE)
		return starlark.Bool(holds), err
	}
	if format, isString := x.(starlark.String); isString && op == syntax.PERCENT {
		return interpolate(string(format), y)
	}
	if _, isFraction := x.(fraction); isFraction && (op == syntax.IN || op == syntax.NOT_IN) && y.Type() == "range" {
		return starlark.Bool(op == syntax.NOT_IN), nil
	}
	var result starlark.Value
	var err error
	if a, isNumber := convertToFraction(x); isNumber {
		if b, isNumber := convertToFraction(y); isNumber {
			result, err = applyArithmetic(op, a, b)
		}
	}
	if result == nil && err == nil {
		result, err = starlark.Binary(op, x, y)
	}
	if err == nil && 64*countWords(result) > maxNumberBits {
		return nil, errNumberLimit
	}
	return result, err
}

func estimateOperatorSteps(thread *starlark.Thread, op syntax.Token, x, y starlark.Value) int {
	const squaredWordsPerStep = 16 // of a GCD
	a, isLeftNumber := convertToFraction(x)
	b, isRightNumber := convertToFraction(y)
	text, isLeftString := x.(starlark.String)
	switch {
	case isLeftNumber && isRightNumber:
		wordCount := min(max(countWords(x), countWords(y)), maxSteps)
		return wordCount + wordCount*wordCount/squaredWordsPerStep
	case op == syntax.STAR && isLeftNumber:
		return measureSize(thread, y) * int(max(0, min(a.Float64(), maxSteps)))
	case op == syntax.STAR && isRightNumber:
		return measureSize(thread, x) * int(max(0, min(b.Float64(), maxSteps)))
	case op == syntax.PERCENT && isLeftString:
		return (1 + len(text)) * measureSize(thread, y)
	case (op == syntax.IN || op == syntax.NOT_IN) && isTable(y):
		return measureSize(thread, x) + countCollisionSteps(thread, x)
	case (op == syntax.IN || op == syntax.NOT_IN) && y.Type() == "range":
		return 1
	}
	return measureSize(thread, x) + measureSize(thread, y)
}

// compareValues returns the sign of x − y. Integers and fractions mix, also within tuples and lists.
func compareValues(x, y starlark.Value) (int, error) {
	if a, isNumber := convertToFraction(x); isNumber {
		if b, isNumber := convertToFraction(y); isNumber {
			return a.Cmp(b), nil
		}
	}
	if x.Type() == y.Type() && (x.Type() == "tuple" || x.Type() == "list") {
		first, second := x.(starlark.Indexable), y.(starlark.Indexable)
		for i := range min(first.Len(), second.Len()) {
			if isEqual, err := starlark.Equal(first.Index(i), second.Index(i)); err != nil {
				return 0, err
			} else if !isEqual {
				return compareValues(first.Index(i), second.Index(i))
			}
		}
		return first.Len() - second.Len(), nil
	}
	if x.Type() == "set" {
		return 0, errors.New("sets have no order; use issubset or issuperset")
	}
	for sign, op := range [...]syntax.Token{syntax.LT, syntax.EQL} {
		if holds, err := starlark.Compare(op, x, y); err != nil || holds {
			return sign - 1, err
		}
	}
	return 1, nil
}

// applyAugmented returns the value that x op= y assigns. A list or a dict is modified, as in Starlark.
func applyAugmented(thread *starlark.Thread, op syntax.Token, x, y starlark.Value) (starlark.Value, error) {
	_, isList := x.(*starlark.List)
	_, isIterable := y.(starlark.Iterable)
	_, isLeftDict := x.(*starlark.Dict)
	_, isRightDict := y.(*starlark.Dict)
	var methodName string
	switch {
	case op == syntax.PLUS && isList && (isIterable || isDeferred(y)):
		methodName = "extend"
	case op == syntax.PIPE && isLeftDict && (isRightDict || isDeferred(y)):
		methodName = "update"
	default:
		return applyOperator(thread, op, x, y)
	}
	method, err := lookUpAttribute(x, methodName)
	if err == nil {
		_, err = starlark.Call(thread, method, starlark.Tuple{y}, nil)
	}
	return x, err
}

// lookUpAttribute returns an attribute of x. A method charges for its work.
func lookUpAttribute(x starlark.Value, name string) (attribute starlark.Value, err error) {
	if owner, ok := x.(starlark.HasAttrs); ok {
		attribute, err = owner.Attr(name)
	}
	if method, ok := attribute.(*starlark.Builtin); ok {
		return guardBuiltin(method), nil
	}
	if attribute == nil && err == nil {
		err = fmt.Errorf("%s has no .%s field or method", x.Type(), name)
	}
	return attribute, err
}
