package script

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"strings"
	"sync"
	"sync/atomic"

	"go.starlark.net/starlark"
	"go.starlark.net/syntax"

	"tggsolve/state/graph"
)

const (
	maxExpressionBytes = 1 << 12
	maxCachedRates     = 1 << 16
	expressionFileName = "rate"
)

// ParseRate returns the law "weight" or "constant", or that of an expression in weight and degree, which is
// the number of surviving neighbours. The arithmetic is that of a script. The expression may use the names
// of the given parameters, and need not use all of them. The law's name is the expression.
func ParseRate(expression string, parameters ...Parameter) (graph.Rate, error) {
	expression = strings.Join(strings.Fields(expression), " ")
	for _, law := range []graph.Rate{graph.WeightRate, graph.ConstantRate} {
		if strings.EqualFold(expression, law.String()) {
			return law, nil
		}
	}
	function, err := compileExpression(expression, parameters)
	if err != nil {
		return graph.Rate{}, removeLocation(err)
	}
	law := &expressionLaw{function: function, expression: expression}
	return graph.NewRate(expression, RateUsesName(expression, "degree"), law.computeRate), nil
}

// RateUsesName reports whether a rate expression contains name as an identifier.
// It is false for an expression that has a syntax error.
func RateUsesName(expression, name string) (isUsed bool) {
	body, err := parseExpression(strings.Join(strings.Fields(expression), " "))
	if err != nil {
		return false
	}
	syntax.Walk(body, func(node syntax.Node) bool {
		if identifier, ok := node.(*syntax.Ident); ok && identifier.Name == name {
			isUsed = true
		}
		return true
	})
	return isUsed
}

func parseExpression(expression string) (syntax.Expr, error) {
	if len(expression) > maxExpressionBytes {
		return nil, newLimitError("the byte count of the expression", maxExpressionBytes)
	}
	if strings.Contains(expression, "^") || strings.Contains(expression, "**") {
		return nil, errors.New("write a power as pow(weight, 2), because ^ and ** have other meanings")
	}
	body, err := fileOptions.ParseExpr(expressionFileName, expression, 0)
	if err != nil {
		return nil, explainSyntaxError(expressionFileName, splitLogicalLines(expression), err)
	}
	syntax.Walk(body, func(node syntax.Node) bool {
		if literal, ok := node.(*syntax.Literal); ok && literal.Token == syntax.FLOAT {
			err = errFloat
		}
		return true
	})
	return body, err
}

// compileExpression returns a function of weight and degree.
func compileExpression(expression string, parameters []Parameter) (*starlark.Function, error) {
	body, err := parseExpression(expression)
	if err := cmp.Or(err, checkParameters(parameters)); err != nil {
		return nil, err
	}
	predeclared := maps.Clone(loadPredeclared())
	for _, p := range parameters {
		if p.Name == "weight" || p.Name == "degree" || !isParameterName(p.Name) {
			return nil, fmt.Errorf("a parameter of a rate expression cannot have the name %q", p.Name)
		}
		predeclared[p.Name] = p.convertToValue()
	}
	position := syntax.Start(body)
	newIdentifier := func(name string) *syntax.Ident { return &syntax.Ident{NamePos: position, Name: name} }
	definition := &syntax.DefStmt{
		Def: position, Name: newIdentifier("$rate"),
		Params: []syntax.Expr{newIdentifier("weight"), newIdentifier("degree")},
		Body:   []syntax.Stmt{&syntax.ReturnStmt{Return: position, Result: body}},
	}
	file := &syntax.File{Path: expressionFileName, Stmts: []syntax.Stmt{definition}, Options: fileOptions}
	globals, err := executeFile(newThread(nil, nil), file, predeclared)
	if err != nil {
		const hint = "use weight, constant, or an expression in weight, degree and the given parameters"
		return nil, fmt.Errorf("%w; %s", removeLocation(err), hint)
	}
	return globals["$rate"].(*starlark.Function), nil
}

// removeLocation drops the file and the line, which mean nothing for an expression.
func removeLocation(err error) error {
	if located, ok := errors.AsType[*graph.SyntaxError](err); ok {
		return located.Err
	}
	return err
}

// An expressionLaw evaluates an expression, and caches its first results.
type expressionLaw struct {
	function   *starlark.Function
	expression string

	rates     sync.Map // by weight and degree
	rateCount atomic.Int32
}

func (l *expressionLaw) computeRate(weight graph.Fraction, degree int) (graph.Fraction, error) {
	integerWeight, isInteger := weight.Int64()
	key := [2]int64{integerWeight, int64(degree)}
	if rate, isCached := l.rates.Load(key); isCached && isInteger {
		return rate.(graph.Fraction), nil
	}
	thread := newThread(nil, nil)
	value, err := callFunction(thread, l.function, checkRate, convertToValue(weight), starlark.MakeInt(degree))
	rate, _ := convertToRate(value)
	if err != nil {
		return rate, fmt.Errorf("the rate %q fails at weight %v: %w", l.expression, weight, removeLocation(err))
	}
	if isInteger && l.rateCount.Load() < maxCachedRates {
		l.rateCount.Add(1)
		l.rates.Store(key, rate)
	}
	return rate, nil
}

func checkRate(value starlark.Value) error {
	if _, isNumber := convertToRate(value); !isNumber {
		return fmt.Errorf("the result is a %s; expected a number", value.Type())
	}
	return nil
}
