package script

import (
	"fmt"
	"slices"

	"go.starlark.net/starlark"
	"go.starlark.net/syntax"

	"tggsolve/internal/ratfunc"
	"tggsolve/state/graph"
)

// maxRateDegree is the limit on the degree of a symbolic value that a script computes.
const maxRateDegree = 100

// A symbolicValue is a rational function of the symbolic parameter. It is never constant.
type symbolicValue struct {
	hiddenValue
	name     string // of the parameter
	fraction graph.Fraction
}

var _ starlark.HasUnary = symbolicValue{}

func newSymbol(name string) symbolicValue {
	err := fmt.Errorf("%s is being solved for, so it can enter only a rate, through +, -, *, / and "+
		"pow(%[1]s, integer); it cannot be used in a label, a condition, an exponent or a text", name)
	return symbolicValue{
		hiddenValue: hiddenValue{err}, name: name, fraction: graph.NewSymbolicFraction(ratfunc.NewVariable()),
	}
}

func isSymbolic(value starlark.Value) bool {
	_, ok := value.(symbolicValue)
	return ok
}

// convertToRate is convertToFraction for a number that may be symbolic.
func convertToRate(value starlark.Value) (graph.Fraction, bool) {
	if symbolic, ok := value.(symbolicValue); ok {
		return symbolic.fraction, true
	}
	return convertToFraction(value)
}

func (s symbolicValue) Unary(op syntax.Token) (starlark.Value, error) {
	switch op {
	case syntax.MINUS:
		s.fraction = graph.Fraction{}.Sub(s.fraction)
	case syntax.TILDE:
		return nil, s.inspectionErr
	}
	return s, nil
}

// applySymbolicOperator is applyOperator where x or y is symbolic.
func applySymbolicOperator(thread *starlark.Thread, op syntax.Token, x, y starlark.Value) (starlark.Value, error) {
	result, isLeftSymbolic := x.(symbolicValue)
	if !isLeftSymbolic {
		result = y.(symbolicValue)
	}
	a, isLeftNumber := convertToRate(x)
	b, isRightNumber := convertToRate(y)
	if !isLeftNumber || !isRightNumber {
		return nil, result.inspectionErr
	}
	if err := chargeSteps(thread, estimateSymbolicSteps(x)*estimateSymbolicSteps(y)); err != nil {
		return nil, err
	}
	switch {
	case op == syntax.PLUS:
		result.fraction = a.Add(b)
	case op == syntax.MINUS:
		result.fraction = a.Sub(b)
	case op == syntax.STAR:
		result.fraction = a.Mul(b)
	case op != syntax.SLASH:
		return nil, result.inspectionErr
	case b.Sign() == 0:
		return nil, errDivisionByZero
	default:
		result.fraction = a.Quo(b)
	}
	switch function := result.fraction.Function(); {
	case function == nil:
		return convertToValue(result.fraction), nil
	case function.Degree() > maxRateDegree:
		return nil, newLimitError("the degree of a rate in "+result.name, maxRateDegree)
	case 64*function.CountWords() > maxNumberBits:
		return nil, errNumberLimit
	}
	return result, nil
}

// estimateSymbolicSteps returns a size of a number, such that an operation costs about the product of two sizes.
func estimateSymbolicSteps(value starlark.Value) int {
	const stepsPerCoefficient, wordsPerStep = 3, 4
	if symbolic, ok := value.(symbolicValue); ok {
		function := symbolic.fraction.Function()
		return (1 + function.Degree()) * (stepsPerCoefficient + function.CountWords()/wordsPerStep)
	}
	return stepsPerCoefficient + countWords(value)/wordsPerStep
}

// printValues is print. It may show a symbolic argument, because its text cannot reach the election.
func printValues(thread *starlark.Thread, args starlark.Tuple, kwargs []starlark.Tuple) (starlark.Value, error) {
	args = slices.Clone(args)
	for i, argument := range args {
		if symbolic, ok := argument.(symbolicValue); ok {
			args[i] = starlark.String(symbolic.fraction.Function().Format(symbolic.name))
		}
	}
	return starlark.Call(thread, starlark.Universe["print"], args, kwargs)
}

// locateConditions passes each condition through a function that rejects a symbolic
// value. Starlark's own test of it would fail too, but without a line number.
func locateConditions(file *syntax.File) {
	var conditions []*syntax.Expr
	syntax.Walk(file, func(node syntax.Node) bool {
		switch n := node.(type) {
		case *syntax.IfStmt:
			conditions = append(conditions, &n.Cond)
		case *syntax.WhileStmt:
			conditions = append(conditions, &n.Cond)
		case *syntax.IfClause:
			conditions = append(conditions, &n.Cond)
		case *syntax.CondExpr:
			conditions = append(conditions, &n.Cond)
		case *syntax.UnaryExpr:
			if n.Op == syntax.NOT {
				conditions = append(conditions, &n.X)
			}
		case *syntax.BinaryExpr:
			if n.Op == syntax.AND || n.Op == syntax.OR {
				conditions = append(conditions, &n.X)
			}
		}
		return true
	})
	for _, condition := range conditions {
		*condition = newCall("condition", syntax.Start(*condition), *condition)
	}
}
