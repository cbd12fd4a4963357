package solve_test

import (
	"fmt"
	"strings"
	"testing"

	"tggsolve/ctmc"
	. "tggsolve/internal/testkit"
	"tggsolve/state/script"
	"tggsolve/state/tree"
)

// A rate is held in a word only while every sum of rates fits one.
func TestScriptsWithLargeRatesMatchReference(t *testing.T) {
	for name, moves := range map[string]string{
		"each rate fits a word, but their sum does not": "[move(1000000007 + 2 * v, {})]",
		"two moves lead to one state":                   "[move(3 + v, {}), move(5, {})]",
		"two moves beyond words lead to one state":      "[move(3000000000000 + v, {}), move(5000000000000, {})]",
	} {
		t.Run(name, func(t *testing.T) {
			source := fmt.Sprintf("def list_moves(g, v):\n    return %s if g.degree(v) == 1 else []\n", moves)
			rules := Must(script.Read("large.star", strings.NewReader(source), nil))
			assertMatchesReference(t, ctmc.Model{Graph: Must(tree.NewStar(7)), Rules: rules})
		})
	}
}
