package state_test

import (
	"cmp"
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"tggsolve/ctmc"
	. "tggsolve/internal/testkit"
	"tggsolve/solve"
	"tggsolve/state"
	"tggsolve/state/chordal"
	"tggsolve/state/graph"
	"tggsolve/state/polyominoid"
	"tggsolve/state/tree"
)

var classRules = map[string]graph.RuleSet{
	"leaf": tree.Rules(), "polyominoid": polyominoid.Rules(), "simplicial": chordal.Rules(),
}

// A classCase has reference values in the order of its points, or of its vertices.
type classCase struct {
	Name, Rules, Rate string
	Vertices          int
	Edges, Points     [][2]int
	Weights           []uint32
	Probabilities     []string
	Mean, Variance    string
}

func (c classCase) buildModel(t *testing.T) ctmc.Model {
	model := ctmc.Model{Rules: classRules[c.Rules], Weights: c.Weights}
	if c.Rate == "constant" {
		model.Rate = graph.ConstantRate
	}
	if c.Points == nil {
		model.Graph = Must(graph.NewAdjacency(c.Vertices, c.Edges))
		return model
	}
	var points []state.Point
	for _, point := range c.Points {
		points = append(points, state.Point{X: point[0], Y: point[1]})
	}
	require.True(t, slices.IsSortedFunc(points, state.Point.Compare))
	model.Graph = Must(polyominoid.NewGraph(points))
	return model
}

func TestOtherClassesMatchReferenceValues(t *testing.T) {
	path := filepath.Join(cmp.Or(os.Getenv("TGGSOLVE_VECTORS"), "testdata"), "relatives.json")
	var file struct{ Cases []classCase }
	require.NoError(t, json.Unmarshal(Must(os.ReadFile(path)), &file))
	require.NotEmpty(t, file.Cases)
	for _, c := range file.Cases {
		for name, options := range map[string]solve.Options{
			"states":  {Engine: solve.States},
			"literal": {Engine: solve.States, Literal: true},
			"tree":    {Engine: solve.Tree},
		} {
			if c.Rules == "simplicial" && options.Engine == solve.Tree {
				continue
			}
			t.Run(c.Name+" "+c.Rate+" "+name, func(t *testing.T) {
				result, err := solve.Exact(t.Context(), c.buildModel(t), options)
				require.NoError(t, err)
				assert.Equal(t, c.Probabilities, FormatRats(result.Probabilities...))
				assert.Equal(t, []string{c.Mean, c.Variance}, FormatRats(result.Mean, result.Variance))
			})
		}
	}
}

func TestRuleSetsRejectEmptyGraphs(t *testing.T) {
	for _, rules := range []graph.RuleSet{tree.Rules(), polyominoid.Rules(), chordal.Rules(), state.Completed()} {
		for _, g := range []graph.Graph{
			nil, new(graph.Adjacency), (*graph.Adjacency)(nil), new(state.Graph), (*state.Graph)(nil),
			new(polyominoid.Graph), (*polyominoid.Graph)(nil),
		} {
			_, err := rules.Compile(g)
			assert.Error(t, err, "%s on %T", rules.GetName(), g)
		}
	}
}

func TestRuleSetsRejectOtherLattices(t *testing.T) {
	_, err := state.Completed().Compile(Must(polyominoid.NewRectangle(2, 2)))
	assert.ErrorContains(t, err, "not a triangular grid graph")
	_, err = polyominoid.Rules().Compile(Must(state.Path(2)))
	assert.ErrorContains(t, err, "not a polyominoid")
}
