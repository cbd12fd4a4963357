package testkit

import (
	"math/big"
	randv1 "math/rand"
	"math/rand/v2"
	"slices"
	"testing/quick"

	"tggsolve/ctmc"
	"tggsolve/state"
	"tggsolve/state/chordal"
	"tggsolve/state/graph"
	"tggsolve/state/tree"
)

// BuiltInRates lists the built-in rate laws.
var BuiltInRates = []graph.Rate{graph.WeightRate, graph.ConstantRate}

// Must returns v, for calls that cannot fail.
func Must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

// NewGridTGG returns the TGG induced by the points x0, y0, x1, y1, ...
func NewGridTGG(xy ...int) *state.Graph { return Must(state.NewGraph(PairCoordinates(xy...))) }

// PairCoordinates pairs up x0, y0, x1, y1, ...
func PairCoordinates(xy ...int) []state.Point {
	var points []state.Point
	for p := range slices.Chunk(xy, 2) {
		points = append(points, state.Point{X: p[0], Y: p[1]})
	}
	return points
}

// NewCounterexampleGraph returns the smallest graph on which the printed rules are not uniform.
func NewCounterexampleGraph() *state.Graph { return NewGridTGG(0, 0, 1, -1, 1, 0, 2, -2, 2, -1) }

// NewComb returns a row of vertices with a tooth of the given length on every other one.
func NewComb(toothCount, length int) *state.Graph {
	var xy []int
	for x := range 2*toothCount - 1 {
		for y := 0; y == 0 || x%2 == 0 && y <= length; y++ {
			xy = append(xy, x, y)
		}
	}
	return NewGridTGG(xy...)
}

// NewKite returns a triangle with a tail of the given length.
func NewKite(side, tailLength int) *state.Graph {
	points := Must(state.Triangle(side)).Points()
	for x := range tailLength {
		points = append(points, state.Point{X: side + x})
	}
	return Must(state.NewGraph(points))
}

// ParseRat reads a fraction or a decimal.
func ParseRat(s string) *big.Rat {
	x, ok := new(big.Rat).SetString(s)
	if !ok {
		panic("not a number: " + s)
	}
	return x
}

// FormatRats writes fractions, so that testify can compare them.
func FormatRats(xs ...*big.Rat) []string {
	s := make([]string, len(xs))
	for i, x := range xs {
		s[i] = x.RatString()
	}
	return s
}

// NewQuickConfig returns a configuration under which a property test is repeatable.
// The package quick requires version 1 of math/rand.
func NewQuickConfig(count int) *quick.Config {
	return &quick.Config{MaxCount: count, Rand: randv1.New(randv1.NewSource(1))}
}

// NewRandomGraph returns a TGG of 1 to maxVertexCount vertices. Half of them lack some edges.
func NewRandomGraph(seed int64, maxVertexCount int) *state.Graph {
	rng := rand.New(rand.NewPCG(uint64(seed), 0))
	g := Must(state.Random(1+rng.IntN(maxVertexCount), rng.Uint64()))
	for range rng.IntN(2) * 2 * g.Len() {
		if v, d := rng.IntN(g.Len()), state.Direction(rng.IntN(6)); g.IncidentEdges(v).Has(d) {
			if cut, err := g.RemoveEdge(v, d).ValidateTGG(); err == nil {
				g = cut
			}
		}
	}
	return g
}

// NewRandomRules returns a rule set that may deadlock or disconnect the graph.
func NewRandomRules(seed int64) *state.RuleSet {
	rng := rand.New(rand.NewPCG(uint64(seed), 0))
	var rules []state.Rule
	for neighbours := range state.AllDirections.IterateSubsets() {
		directions := slices.Collect(neighbours.All())
		if len(directions) == 0 || rng.IntN(4) == 0 {
			continue
		}
		r := state.Rule{Name: "r", Neighbours: neighbours, To: directions[rng.IntN(len(directions))]}
		if side := state.DirectionSet(1) << rng.IntN(6); rng.IntN(2) == 0 {
			other := state.Rule{
				Name:       "s",
				Neighbours: neighbours,
				To:         directions[rng.IntN(len(directions))],
				Forbids:    side,
			}
			r.Requires = side
			rules = append(rules, other)
		}
		rules = append(rules, r)
	}
	return Must(state.NewRuleSet("random", rules))
}

// EditCompletedRules returns the completed rules after edit has seen each. It drops those
// for which edit returns false.
func EditCompletedRules(edit func(r *state.Rule) (keep bool)) *state.RuleSet {
	var rules []state.Rule
	for _, r := range state.Completed().Rules() {
		if edit(&r) {
			rules = append(rules, r)
		}
	}
	return Must(state.NewRuleSet("edited", rules))
}

// NewRandomModel returns a random graph under any kind of rules and either rate.
func NewRandomModel(seed int64, maxVertexCount int) ctmc.Model {
	rng := rand.New(rand.NewPCG(uint64(seed), 0))
	m := ctmc.Model{Graph: NewRandomGraph(rng.Int64(), maxVertexCount), Rate: BuiltInRates[rng.IntN(2)]}
	switch rng.IntN(4) {
	case 1:
		m.Rules = state.Printed()
	case 2:
		m.Rules = EditCompletedRules(func(*state.Rule) bool { return rng.IntN(5) > 0 })
	case 3:
		m.Graph = NewRandomGraph(rng.Int64(), min(maxVertexCount, 9))
		m.Rules = NewRandomRules(rng.Int64())
	}
	return m
}

// NewRandomTreeModel returns leaf removal on a random tree, under either rate, and half of the time with weights.
func NewRandomTreeModel(seed int64, maxVertexCount int) ctmc.Model {
	rng := rand.New(rand.NewPCG(uint64(seed), 0))
	g := Must(tree.NewRandom(1+rng.IntN(maxVertexCount), rng.Uint64()))
	m := ctmc.Model{Graph: g, Rules: tree.Rules(), Rate: BuiltInRates[rng.IntN(2)]}
	for range g.Len() * rng.IntN(2) {
		m.Weights = append(m.Weights, 1+rng.Uint32N(4))
	}
	return m
}

// NewRandomModelOfAnyClass returns a TGG, a tree or a k-tree, with a suitable rule set.
func NewRandomModelOfAnyClass(seed int64, maxVertexCount int) ctmc.Model {
	rng := rand.New(rand.NewPCG(uint64(seed), 1))
	switch rng.IntN(6) {
	case 0:
		return NewRandomTreeModel(seed, min(maxVertexCount, 12))
	case 1:
		cliqueSize := 1 + rng.IntN(3)
		vertexCount := cliqueSize + 1 + rng.IntN(min(maxVertexCount, 9)-cliqueSize)
		g := Must(chordal.NewRandomKTree(cliqueSize, vertexCount, rng.Uint64()))
		return ctmc.Model{Graph: g, Rules: chordal.Rules(), Rate: BuiltInRates[rng.IntN(2)]}
	case 2:
		m := NewRandomModel(seed, min(maxVertexCount, 12))
		for range m.Graph.Len() {
			m.Weights = append(m.Weights, 1+rng.Uint32N(3))
		}
		return m
	}
	return NewRandomModel(seed, maxVertexCount)
}

// TransformRule returns the image of r under s.
func TransformRule(s state.Symmetry, r state.Rule) state.Rule {
	return state.Rule{
		Name:       r.Name,
		Neighbours: s.TransformDirections(r.Neighbours),
		Requires:   s.TransformSides(r.Requires),
		Forbids:    s.TransformSides(r.Forbids),
		To:         s.TransformDirection(r.To),
	}
}
