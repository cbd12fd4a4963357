package script

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"go.starlark.net/starlark"

	"tggsolve/internal/numeral"
	"tggsolve/state/graph"
)

// A Parameter is a named number of a script or of a rate expression.
type Parameter struct {
	Name  string
	Value graph.Fraction
	// IsSymbolic leaves the value open, for package parametric. The parameter may then enter only
	// rates, through +, -, *, / and integer powers. At most one parameter of a model is symbolic.
	IsSymbolic bool
}

// String returns p in the form "alpha=5/8", or its name alone if it is symbolic.
func (p Parameter) String() string {
	if p.IsSymbolic {
		return p.Name
	}
	return p.Name + "=" + p.Value.String()
}

func (p Parameter) convertToValue() starlark.Value {
	if p.IsSymbolic {
		return newSymbol(p.Name)
	}
	return convertToValue(p.Value)
}

// isParameterName reports whether name is an identifier of up to 64 bytes, or a keyword.
func isParameterName(name string) bool {
	const maxBytes = 64
	for index, character := range name {
		if character != '_' && !unicode.IsLetter(character) && (index == 0 || !unicode.IsDigit(character)) {
			return false
		}
	}
	return name != "" && len(name) <= maxBytes
}

// ParseNumber reads the value of a parameter: an integer, a fraction such as 5/8, or a decimal such as
// 0.625. A decimal is read exactly.
func ParseNumber(text string) (graph.Fraction, error) {
	value, err := numeral.ParseRat(text)
	if err != nil {
		return graph.Fraction{}, err
	}
	if max(value.Num().BitLen(), value.Denom().BitLen()) > maxNumberBits {
		return graph.Fraction{}, errNumberLimit
	}
	return graph.NewFraction(value), nil
}

func findParameter(parameters []Parameter, name string) (Parameter, bool) {
	index := slices.IndexFunc(parameters, func(p Parameter) bool { return p.Name == name })
	if index < 0 {
		return Parameter{}, false
	}
	return parameters[index], true
}

// checkParameters rejects a repeated name, and a second symbolic parameter.
func checkParameters(parameters []Parameter) error {
	for i, p := range parameters {
		if p.IsSymbolic && containsSymbolic(parameters[:i]) {
			return fmt.Errorf("the parameter %q is symbolic, but another already is", p.Name)
		}
		if _, isRepeated := findParameter(parameters[:i], p.Name); isRepeated {
			return fmt.Errorf("the parameter %q is given twice", p.Name)
		}
	}
	return nil
}

func containsSymbolic(parameters []Parameter) bool {
	return slices.ContainsFunc(parameters, func(p Parameter) bool { return p.IsSymbolic })
}

// Parameters returns what the script declares with param, in that order. Each has the value
// that [RuleSet.WithParameters] gave it, or else its default.
func (s *RuleSet) Parameters() []Parameter { return slices.Clone(s.parameters.declared) }

// WithParameters runs the top level of the script again, with these values in addition to those of earlier
// calls. It rejects a name that the script does not declare.
func (s *RuleSet) WithParameters(parameters ...Parameter) (*RuleSet, error) {
	if s == nil || s.listMoves == nil {
		return nil, errZeroRuleSet
	}
	if len(parameters) == 0 {
		return s, nil
	}
	given := slices.Clone(parameters)
	for _, earlier := range s.parameters.given {
		if _, isReplaced := findParameter(parameters, earlier.Name); !isReplaced {
			given = append(given, earlier)
		}
	}
	if err := checkParameters(given); err != nil {
		return nil, err
	}
	bound := *s
	if err := bound.load(given); err != nil {
		return nil, err
	}
	for _, p := range parameters {
		if _, isDeclared := findParameter(bound.parameters.declared, p.Name); !isDeclared {
			return nil, &graph.SyntaxError{File: s.fileName, Err: bound.parameters.newUnknownNameError(p.Name)}
		}
	}
	return &bound, nil
}

// parametersKey is the thread-local name of the parameterTable. Only the top level of a script has one.
const parametersKey = "parameters"

const maxParameterCount = 100

// A parameterTable answers the calls of param.
type parameterTable struct {
	given    []Parameter
	declared []Parameter
	defaults []Parameter
}

func (t *parameterTable) newUnknownNameError(name string) error {
	if len(t.declared) == 0 {
		return fmt.Errorf("the script has no parameter %q; declare it with param(%[1]q, default)", name)
	}
	var names []string
	for _, p := range t.declared {
		names = append(names, p.Name)
	}
	return fmt.Errorf("the script has no parameter %q; it has %s", name, strings.Join(names, ", "))
}

// declare returns the value of a parameter.
func (t *parameterTable) declare(withDefault Parameter) (Parameter, error) {
	name := withDefault.Name
	if !isParameterName(name) {
		return Parameter{}, fmt.Errorf("the name %.70q is invalid; expected up to 64 letters, digits and _", name)
	}
	p, isGiven := findParameter(t.given, name)
	if !isGiven {
		p = withDefault
	}
	earlier, isRepeated := findParameter(t.defaults, name)
	switch {
	case isRepeated && earlier.Value.Cmp(withDefault.Value) != 0:
		return Parameter{}, fmt.Errorf("%s already has the default %v", name, earlier.Value)
	case isRepeated:
		return p, nil
	case len(t.declared) == maxParameterCount:
		return Parameter{}, newLimitError("the parameter count", maxParameterCount)
	}
	t.defaults = append(t.defaults, withDefault)
	t.declared = append(t.declared, p)
	return p, nil
}

func callParam(thread *starlark.Thread, args starlark.Tuple, kwargs []starlark.Tuple) (starlark.Value, error) {
	var name string
	var defaultValue starlark.Value
	if err := starlark.UnpackArgs("param", args, kwargs, "name", &name, "default", &defaultValue); err != nil {
		return nil, err
	}
	table, isTopLevel := thread.Local(parametersKey).(*parameterTable)
	if !isTopLevel {
		return nil, errors.New("param can be called only at the top level of a script")
	}
	number, isNumber := convertToFraction(defaultValue)
	if !isNumber {
		return nil, fmt.Errorf("param: the default is a %s; expected a number", defaultValue.Type())
	}
	p, err := table.declare(Parameter{Name: name, Value: number})
	if err != nil {
		return nil, fmt.Errorf("param: %w", err)
	}
	return p.convertToValue(), nil
}
