package job

import (
	"fmt"

	"tggsolve/internal/numeral"
	"tggsolve/state"
	"tggsolve/state/graph"
	"tggsolve/state/graphio"
)

// scriptRateName stands for the rate law under a script, whose moves have their own rates.
const scriptRateName = "script"

// A Variant is a rule set with a rate law: a model without its graph.
type Variant struct {
	Rules graph.RuleSet // nil lets each graph's class decide
	Rate  graph.Rate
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
