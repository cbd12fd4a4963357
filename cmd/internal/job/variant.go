package job

import (
	"fmt"
	"slices"
	"strings"

	"tggsolve/internal/numeral"
	"tggsolve/state"
	"tggsolve/state/graph"
	"tggsolve/state/graphio"
	"tggsolve/state/script"
)

// scriptRateName stands for the rate law under a script, whose moves have their own rates.
const scriptRateName = "script"

// A Variant is a rule set with a rate law: a model without its graph.
type Variant struct {
	Rules      graph.RuleSet // nil lets each graph's class decide
	Rate       graph.Rate
	Parameters []script.Parameter // that the script declares, or that the rate law uses
}

// NewVariant parses a rate law, and gives the script or the law those of the parameters that it uses.
// Under a script it ignores rateExpression. An error in rateExpression is a [*RateError].
func NewVariant(rules graph.RuleSet, rateExpression string, parameters ...script.Parameter) (Variant, error) {
	if scripted, ok := rules.(*script.RuleSet); ok {
		declared := scripted.Parameters()
		isUnused := func(p script.Parameter) bool { return !HasParameter(declared, p.Name) }
		bound, err := scripted.WithParameters(slices.DeleteFunc(slices.Clone(parameters), isUnused)...)
		if err != nil {
			return Variant{}, err
		}
		return Variant{Rules: bound, Parameters: bound.Parameters()}, nil
	}
	rate, err := script.ParseRate(rateExpression, parameters...)
	if err != nil {
		return Variant{}, &RateError{Err: err}
	}
	used := slices.DeleteFunc(slices.Clone(parameters), func(p script.Parameter) bool {
		return !script.RateUsesName(rateExpression, p.Name)
	})
	return Variant{Rules: rules, Rate: rate, Parameters: used}, nil
}

// A RateError rejects a rate expression.
type RateError struct{ Err error }

func (e *RateError) Error() string { return e.Err.Error() }
func (e *RateError) Unwrap() error { return e.Err }

// HasParameter reports whether one of the parameters has this name.
func HasParameter(parameters []script.Parameter, name string) bool {
	return slices.ContainsFunc(parameters, func(p script.Parameter) bool { return p.Name == name })
}

// FormatParameters returns a list such as "alpha=5/8, beta=2", or "" if there is no parameter.
func FormatParameters(parameters []script.Parameter) string {
	items := make([]string, len(parameters))
	for i, p := range parameters {
		items[i] = p.String()
	}
	return strings.Join(items, ", ")
}

// IsScript reports whether the rules are a script.
func (v Variant) IsScript() bool {
	// The rules of a census file are not a *script.RuleSet, but have its source.
	rules, ok := v.Rules.(interface{ Source() string })
	return ok && rules.Source() != ""
}

// RulesName returns the name of the rule set, or "" if each graph decides it.
func (v Variant) RulesName() string {
	if v.Rules == nil {
		return ""
	}
	return v.Rules.GetName()
}

// RateName returns the name of the rate law, or "script" under a script.
func (v Variant) RateName() string {
	if v.IsScript() {
		return scriptRateName
	}
	return v.Rate.String()
}

var builtInRuleDescriptions = map[string]string{
	"completed":   "the paper's rules plus three that it omits",
	"printed":     "the paper's rules as they stand",
	"radius1":     "a vertex reads only the directions of its own edges",
	"leaf":        "leaf removal on a tree",
	"polyominoid": "leaf removal on a spanning tree of the polyominoid",
	"third":       "the uniform rules of the third spanning tree",
	"chordal":     "the uniform election on chordal graphs",
	"simplicial":  "elimination of simplicial vertices",
}

// DescribeRules returns the name of a rule set, with a phrase that explains it.
func DescribeRules(rules graph.RuleSet) string {
	name := rules.GetName()
	builtIn, _ := graphio.FindRules(name)
	if rules == builtIn {
		return fmt.Sprintf("%s (%s)", name, builtInRuleDescriptions[name])
	}
	if gridRules, ok := rules.(*state.RuleSet); ok {
		return fmt.Sprintf("%s, with %s", name, numeral.FormatPlural(len(gridRules.Rules()), "rule", "rules"))
	}
	if builtIn != nil { // a script that has the name of a built-in rule set
		return name + " (a script)"
	}
	return name
}

// ListOtherParameters returns the parameters of v except the one with this name.
func (v Variant) ListOtherParameters(name string) []script.Parameter {
	return slices.DeleteFunc(slices.Clone(v.Parameters), func(p script.Parameter) bool { return p.Name == name })
}

// WithParameter returns v with another value for one parameter. If v does not use that parameter, it changes nothing.
func (v Variant) WithParameter(p script.Parameter) (Variant, error) {
	return NewVariant(v.Rules, v.Rate.String(), append(v.ListOtherParameters(p.Name), p)...)
}
