package chordal_test

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"tggsolve/ctmc"
	. "tggsolve/internal/testkit"
	"tggsolve/internal/traversal"
	"tggsolve/solve"
	"tggsolve/state/chordal"
	"tggsolve/state/graph"
)

// A variant states "chordal" from its definition, through the public interface, with the change that
// it is named after. A label is 1 + a rate, and a choice is the vertex to activate.
type variant struct {
	name  string
	graph *graph.Adjacency
}

func (r variant) GetName() string { return r.name }

func (r variant) Compile(g graph.Graph) (graph.Program, error) {
	r.graph = g.(*graph.Adjacency)
	return graph.Program{NewRule: func() graph.Rule { return r }}, nil
}

func (r variant) listNeighbors(s *graph.View, v, removed int) (neighbors []int) {
	for _, u := range graph.ListSurvivingNeighbors(r.graph, v, s.Survivors()) {
		if int(u) != removed {
			neighbors = append(neighbors, int(u))
		}
	}
	return neighbors
}

func (r variant) listSimplicialNeighbors(s *graph.View, v, removed int) []int {
	return slices.DeleteFunc(r.listNeighbors(s, v, removed), func(u int) bool {
		return !isClique(r.graph, r.listNeighbors(s, u, removed))
	})
}

func (r variant) listCandidates(s *graph.View, v int) []int {
	return slices.DeleteFunc(r.listSimplicialNeighbors(s, v, v), func(u int) bool { return s.Label(u) > 1 })
}

func (r variant) Initialize(s *graph.View) error {
	for v := range r.graph.Len() {
		if isClique(r.graph, r.listNeighbors(s, v, graph.None)) {
			s.SetLabel(v, 2)
		}
	}
	return nil
}

func (r variant) AppendMoves(dst []graph.Move, s *graph.View, v int) ([]graph.Move, error) {
	choices := r.listCandidates(s, v)
	if len(choices) == 0 || r.name == "activate-all" {
		choices = []int{graph.None}
	}
	rate := graph.NewInteger(int64(s.Label(v) - 1)).Quo(graph.NewInteger(int64(len(choices))))
	for i := 0; i < len(choices) && rate.Sign() > 0; i++ {
		dst = append(dst, graph.Move{Rate: rate, Choice: int32(choices[i])})
	}
	return dst, nil
}

func (r variant) Apply(s *graph.View, v, choice int) error {
	simplicial, candidates := r.listSimplicialNeighbors(s, v, v), r.listCandidates(s, v)
	if len(simplicial) == 0 {
		return nil
	}
	twins := append(r.listSimplicialNeighbors(s, simplicial[0], v), simplicial[0])
	for _, u := range twins {
		if s.Label(u) > 1 && r.name != "no-reset" {
			s.SetLabel(u, 2)
		}
	}
	for _, u := range candidates {
		if u != choice && r.name != "activate-all" {
			continue
		}
		roots := twins
		if r.name == "own-components" {
			roots = []int{u}
		}
		search := traversal.Search{Graph: r.graph}
		for _, root := range roots {
			search.Extend(root, func(w int) bool { return w == v || !s.IsAlive(w) })
		}
		s.SetLabel(u, uint32(2+len(search.Reached)-len(roots)))
	}
	return nil
}

func listResult(t *testing.T, m ctmc.Model, engine solve.Engine) []string {
	result := Must(solve.Exact(t.Context(), m, solve.Options{Engine: engine}))
	return FormatRats(append(result.Probabilities, result.NoLeader, result.Mean, result.Variance)...)
}

func TestChordalAndItsVariantsMatchReferenceValues(t *testing.T) {
	for _, c := range LoadRuleCases("chordal") {
		t.Run(c.String(), func(t *testing.T) {
			m := ctmc.Model{Graph: c.BuildGraph(), Rules: variant{name: c.Variant}}
			if c.Rate == "constant" {
				m.Rate = graph.ConstantRate
			}
			assert.Equal(t, c.ListExpected(), listResult(t, m, solve.States))
			if c.Variant == "" {
				m.Rules = chordal.UniformRules()
				assert.Equal(t, c.ListExpected(), listResult(t, m, solve.States))
			}
		})
	}
}

func TestUniformGraphCountsOfSixVertices(t *testing.T) {
	graphs := ListGraphsInClass(chordal.UniformRules(), 6)[6]
	require.Len(t, graphs, 58)
	for rules, expected := range map[graph.RuleSet]int{
		chordal.UniformRules(): 58, variant{name: "no-reset"}: 8, variant{name: "own-components"}: 20,
		variant{name: "activate-all"}: 22,
	} {
		t.Run(rules.GetName(), func(t *testing.T) {
			uniformCount := 0
			for _, g := range graphs {
				if Must(solve.Exact(t.Context(), ctmc.Model{Graph: g, Rules: rules}, solve.Options{})).Uniform() {
					uniformCount++
				}
			}
			assert.Equal(t, expected, uniformCount)
		})
	}
}

func TestChordalStateLowerBoundIsNotAboveCount(t *testing.T) {
	for _, g := range ListGraphsInClass(chordal.UniformRules(), 7)[7] {
		m := ctmc.Model{Graph: g, Rules: chordal.UniformRules()}
		count := Must(ctmc.CountStates(t.Context(), m, ctmc.Options{})).States
		require.LessOrEqual(t, Must(m.Compile()).ComputeStateLowerBound().Int64(), count.Int64())
	}
}

// After each removal by the records, the state must be one that a move of the solver's rule leads to.
func TestRecordsMakeOnlyMovesOfTheRule(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 0))
	for i := range 200 {
		g := buildGraph(t, 2+i%40, newRandomChordalEdges(random, 2+i%40))
		election := Must(ctmc.Model{Graph: g, Rules: chordal.UniformRules()}.Compile())
		rule, records := election.NewEvaluator(), election.NewEvaluatorOf(new(election.NewDistributedRule(random)))
		require.NoError(t, rule.Reset())
		require.NoError(t, records.Reset())
		require.Equal(t, rule.CopyState(), records.CopyState())
		for records.SurvivorCount() > 1 {
			before, transitions := records.CopyState(), Must(records.ListTransitions())
			v := transitions[random.IntN(len(transitions))].Vertex
			require.NoError(t, records.Apply(v, 0))
			require.NoError(t, rule.Load(before))
			var successors []graph.State
			for _, move := range slices.Clone(Must(rule.ListMoves(v))) {
				require.NoError(t, rule.Load(before))
				require.NoError(t, rule.Apply(v, int(move.Choice)))
				successors = append(successors, rule.CopyState())
			}
			require.Contains(t, successors, records.CopyState())
		}
	}
}
