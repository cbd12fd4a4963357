// Package export writes the Markov chain of an election for other tools: a model
// and its properties for Storm and PRISM, the generator in Matrix Market format,
// and the state diagram for Graphviz.
package export

import (
	"context"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"tggsolve/ctmc"
	"tggsolve/state/graph"
)

const writeBufferBytes = 1 << 16

// A Chain is a model with the labels of its vertices. Only Model is required.
type Chain struct {
	ctmc.Model
	Options ctmc.Options

	Name   string   // of the graph
	Order  []int    // the vertices in the order in which the output numbers them; nil means by index
	Points [][2]int // by vertex, if the vertices have coordinates
	Names  []string // by vertex, otherwise; nil means the indexes

	// Parameters describes the values that the script or the rate law was given, as in "alpha=5/8".
	Parameters string

	// Literal makes a PRISM model evaluate the rules and store the weights,
	// even where the rules are proved to remove only leaves.
	Literal bool
}

// A compiledChain is a validated Chain.
type compiledChain struct {
	Chain
	election *ctmc.Election
	numbers  []int // the position of each vertex in Order
}

func (c Chain) compile() (*compiledChain, error) {
	election, err := c.Compile()
	if err != nil {
		return nil, err
	}
	vertexCount := c.Graph.Len()
	if c.Points != nil && len(c.Points) != vertexCount || c.Names != nil && len(c.Names) != vertexCount {
		return nil, fmt.Errorf("the chain has %d points and %d names for %d vertices",
			len(c.Points), len(c.Names), vertexCount)
	}
	if c.Order == nil {
		c.Order = make([]int, vertexCount)
		for v := range c.Order {
			c.Order[v] = v
		}
	}
	numbers := slices.Repeat([]int{graph.None}, vertexCount)
	for number, v := range c.Order {
		if v >= 0 && v < vertexCount {
			numbers[v] = number
		}
	}
	if len(c.Order) != vertexCount || slices.Contains(numbers, graph.None) {
		return nil, fmt.Errorf("the chain's Order is not a permutation of its %d vertices", vertexCount)
	}
	return &compiledChain{Chain: c, election: election, numbers: numbers}, nil
}

// formatTitle returns one line of ASCII, which is safe in a comment.
func (c *compiledChain) formatTitle() string {
	weights := ""
	if !c.election.HasUnitWeights() {
		weights = ", with initial weights"
	}
	model := fmt.Sprintf("rules %+q, rate %s", c.election.RulesName, escapeToASCII(c.Rate.String()))
	if c.election.DefinesRates {
		model = fmt.Sprintf("script %+q", c.election.RulesName)
	}
	if c.Parameters != "" {
		model += ", " + escapeToASCII(c.Parameters)
	}
	return fmt.Sprintf("Leader election on %+q: %s%s.", c.Name, model, weights)
}

func escapeToASCII(s string) string { return strings.Trim(strconv.QuoteToASCII(s), `"`) }

// formatLabel returns the point or the name of v.
func (c *compiledChain) formatLabel(v int) string {
	switch {
	case c.Points != nil:
		return fmt.Sprintf("(%d,%d)", c.Points[v][0], c.Points[v][1])
	case c.Names != nil:
		return c.Names[v]
	}
	return strconv.Itoa(v)
}

// formatCommentLabel returns the point of v, or its name as a quoted ASCII string.
func (c *compiledChain) formatCommentLabel(v int) string {
	if c.Points != nil {
		return c.formatLabel(v)
	}
	return strconv.QuoteToASCII(c.formatLabel(v))
}

func (c *compiledChain) visitStates(ctx context.Context, visit func(ctmc.Node) error) error {
	for node, err := range ctmc.IterateStates(ctx, c.Model, c.Options) {
		if err == nil {
			err = visit(node)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// A chainSummary holds what a format needs before it lists the transitions.
type chainSummary struct {
	stateCount   int
	nonZeroCount int   // of the generator
	leaderStates []int // by vertex: 1 + the state that elects it, or 0
	hasFractions bool
	// extremeRate is some rate that no double approximates, or 0 if there is none.
	extremeRate graph.Fraction
}

func (c *compiledChain) summarizeStates(ctx context.Context) (chainSummary, error) {
	summary := chainSummary{leaderStates: make([]int, c.Graph.Len())}
	err := c.visitStates(ctx, func(node ctmc.Node) error {
		summary.stateCount++
		summary.nonZeroCount += len(node.Incoming)
		for _, arc := range node.Incoming {
			_, isInteger := arc.Rate.Int64()
			summary.hasFractions = summary.hasFractions || !isInteger
			if !isInteger && !isNormalDouble(arc.Rate.Float64()) {
				summary.extremeRate = arc.Rate
			}
		}
		exitRate := node.ExactExitRate()
		_, isInteger := exitRate.Int64() // a sum of integers may exceed them
		summary.hasFractions = summary.hasFractions || !isInteger
		if math.IsInf(node.ExitRate, 0) {
			summary.extremeRate = exitRate
		}
		if exitRate.Sign() != 0 {
			summary.nonZeroCount++
		} else if v := node.FindLeader(); v != graph.None {
			summary.leaderStates[v] = node.Index + 1
		}
		return nil
	})
	return summary, err
}

// isNormalDouble reports whether the positive number x has neither overflowed nor lost precision by underflow.
func isNormalDouble(x float64) bool { return x >= 0x1p-1022 && x <= math.MaxFloat64 }
