// Package wording holds the sentences that the command and the browser page share.
package wording

import (
	"fmt"
	"math/big"

	"tggsolve/internal/numeral"
	"tggsolve/solve"
	"tggsolve/state"
	"tggsolve/state/graph"
	"tggsolve/state/graphio"
)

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
	if gridRules, ok := rules.(*state.RuleSet); ok && rules != builtIn {
		return fmt.Sprintf("%s, with %s", name, numeral.FormatPlural(len(gridRules.Rules()), "rule", "rules"))
	}
	if description, ok := builtInRuleDescriptions[name]; ok {
		return fmt.Sprintf("%s (%s)", name, description)
	}
	return name
}

// FormatVerdict says whether the election is uniform. If digitCount is positive, it uses decimals.
func FormatVerdict(result *solve.Result, digitCount int) string {
	vertexCount := len(result.Probabilities)
	if result.Uniform() {
		return "uniform: each vertex is elected with probability " + big.NewRat(1, int64(vertexCount)).RatString()
	}
	format := numeral.FormatBrief
	if digitCount > 0 {
		format = func(x *big.Rat) string { return numeral.RoundRat(x, digitCount).String() }
	}
	least, greatest := result.Range()
	return fmt.Sprintf("not uniform: probabilities run from %s to %s, where fair is 1/%d",
		format(least), format(greatest), vertexCount)
}
