package proofs

import (
	"context"
	"iter"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"tggsolve/ctmc"
	"tggsolve/internal/poly"
	. "tggsolve/internal/testkit"
	"tggsolve/solve"
	"tggsolve/state"
	"tggsolve/state/chordal"
	"tggsolve/state/graph"
	"tggsolve/state/polyominoid"
	"tggsolve/state/script"
	"tggsolve/state/tree"
)

var (
	gridClaims  = []ClaimID{"def-2.2", "prop-2.1", "prop-3.1"}
	closedForms = []ClaimID{"form-states", "form-chance", "form-stay", "form-duration", "form-elected"}
)

func verifyModel(t *testing.T, model ctmc.Model, options VerifyOptions) []ClaimResult {
	results, err := Verify(t.Context(), []ctmc.Model{model}, options)
	require.NoError(t, err)
	return results[0]
}

func filterByStatus(results []ClaimResult, status Status) (ids []ClaimID) {
	for _, result := range results {
		if result.Status == status {
			ids = append(ids, result.Claim)
		}
	}
	return ids
}

func findResult(results []ClaimResult, id ClaimID) ClaimResult {
	return results[slices.IndexFunc(results, func(result ClaimResult) bool { return result.Claim == id })]
}

func TestEveryClaimHasExactlyOneJob(t *testing.T) {
	var expected, actual []ClaimID
	for _, claim := range claims {
		expected = append(expected, claim.id)
	}
	for _, job := range checkJobs {
		actual = append(actual, job.claims...)
	}
	assert.ElementsMatch(t, expected, actual)
}

func TestEveryClaimHoldsInEveryOrientation(t *testing.T) {
	for seed := range int64(48) {
		var rules []state.Rule
		for _, rule := range []*state.RuleSet{state.Completed(), state.Radius1()}[seed%2].Rules() {
			rules = append(rules, TransformRule(state.Symmetry(seed/2), rule))
		}
		model := ctmc.Model{Graph: NewRandomGraph(seed, 13), Rules: Must(state.NewRuleSet("image", rules))}
		results := verifyModel(t, model, VerifyOptions{})
		const auditClaimCount = 2
		require.Len(t, filterByStatus(results, Holds), len(claims)-auditClaimCount, "%+v", results)
	}
}

func TestInvalidRulesFailTheirClaims(t *testing.T) {
	cutRule := state.Rule{Neighbours: 1<<state.E | 1<<state.W, To: state.E}
	eastwardRules := EditCompletedRules(func(r *state.Rule) bool {
		if r.Name == "R2.2" {
			r.To = state.E
		}
		return true
	})
	for name, test := range map[string]struct {
		model    ctmc.Model
		expected []ClaimID
	}{
		"printed": {
			model:    ctmc.Model{Graph: NewCounterexampleGraph(), Rules: state.Printed()},
			expected: append([]ClaimID{"prop-5.2", "prop-5.4"}, closedForms...),
		},
		"constant rate": {
			model:    ctmc.Model{Graph: Must(state.Path(3)), Rate: graph.ConstantRate},
			expected: append([]ClaimID{"prop-5.4"}, closedForms[1:]...),
		},
		"cut vertex": {
			model: ctmc.Model{
				Graph: Must(state.Path(3)),
				Rules: Must(state.NewRuleSet("", append(state.Completed().Rules(), cutRule))),
			},
			expected: append([]ClaimID{"prop-4.1", "remark-5.1", "prop-5.2", "termination", "prop-5.4"},
				closedForms...),
		},
		"wrong receiver": {
			model:    ctmc.Model{Graph: Must(state.Triangle(2)), Rules: eastwardRules},
			expected: []ClaimID{"prop-5.1", "remark-5.1", "prop-5.4", "form-elected"},
		},
		"no rules": {
			model: ctmc.Model{Graph: Must(state.Path(2)), Rules: Must(state.NewRuleSet("", nil))},
			expected: append([]ClaimID{"prop-5.1", "remark-5.1", "prop-5.2", "termination", "prop-5.4"},
				closedForms...),
		},
	} {
		t.Run(name, func(t *testing.T) {
			assert.Equal(t, test.expected, filterByStatus(verifyModel(t, test.model, VerifyOptions{}), Fails))
		})
	}
}

func TestOtherClassesSkipOnlyInapplicableClaims(t *testing.T) {
	star := Must(tree.NewStar(4))
	paw := Must(graph.NewAdjacency(4, [][2]int{{0, 1}, {0, 2}, {1, 2}, {0, 3}}))
	treeClaims := slices.Concat(gridClaims, []ClaimID{"prop-5.1", "remark-5.1", "prop-5.2"}, closedForms)
	for name, test := range map[string]struct {
		model           ctmc.Model
		skipped, failed []ClaimID
	}{
		"tree":        {model: ctmc.Model{Graph: Must(tree.NewRandom(9, 1)), Rules: tree.Rules()}, skipped: gridClaims},
		"polyominoid": {model: ctmc.Model{Graph: Must(polyominoid.NewRectangle(3, 3))}, skipped: gridClaims},
		"leaf on TGG": {model: ctmc.Model{Graph: Must(state.Path(4)), Rules: tree.Rules()}},
		"k-tree": {
			model:   ctmc.Model{Graph: Must(chordal.NewRandomKTree(2, 7, 1)), Rules: chordal.Rules()},
			skipped: treeClaims,
		},
		"paw": {
			model: ctmc.Model{Graph: paw, Rules: chordal.Rules()}, skipped: treeClaims, failed: []ClaimID{"prop-5.4"},
		},
		"initial weights": {
			model:   ctmc.Model{Graph: star, Rules: tree.Rules(), Weights: []uint32{1, 2, 3, 4}},
			skipped: slices.Concat(gridClaims, []ClaimID{"prop-5.4"}, closedForms[1:]),
		},
	} {
		t.Run(name, func(t *testing.T) {
			results := verifyModel(t, test.model, VerifyOptions{})
			assert.Equal(t, test.skipped, filterByStatus(results, Skipped))
			assert.Equal(t, test.failed, filterByStatus(results, Fails))
			for _, result := range results {
				assert.NotEmpty(t, result.Detail, result.Claim)
			}
		})
	}
}

func TestClosureFailsInEveryClass(t *testing.T) {
	// This rule activates every vertex that has a neighbour, including a cut vertex.
	rules := graph.LocalRules{FindReceiver: func(g graph.Graph, v int, survivors graph.Set) int {
		return int(append(graph.ListSurvivingNeighbors(g, v, survivors), graph.None)[0])
	}}
	model := ctmc.Model{Graph: Must(tree.NewStar(3)), Rules: rules}
	result := findResult(verifyModel(t, model, VerifyOptions{Names: []string{"hub", "a", "b"}}), ClaimClosure)
	assert.Equal(t, "in a reachable state, the graph is not connected: no path joins a, b", result.Detail)
	assert.Equal(t, []int{1, 2}, result.Witness.Survivors)
	model.Graph = Must(polyominoid.NewRectangle(1, 3))
	assert.Contains(t, findResult(verifyModel(t, model, VerifyOptions{}), ClaimClosure).Detail, "(0,0) to (0,2)")
}

func TestWitnessHasFewestSurvivors(t *testing.T) {
	results := verifyModel(t, ctmc.Model{Graph: Must(state.Triangle(4)), Rules: state.Printed()}, VerifyOptions{})
	witness := findResult(results, claimLeaves).Witness
	assert.Len(t, witness.Survivors, 5)
	assert.Len(t, witness.Marked, 1)
}

func TestGeometricChecksCanFail(t *testing.T) {
	newGridChecker := func(g *state.GridGraph) *checker {
		tgg := &state.Graph{GridGraph: g}
		return &checker{model: ctmc.Model{Graph: tgg}, tgg: tgg, verdicts: map[ClaimID]Verdict{}}
	}
	wheel := Must(state.Hexagon(2)).GridGraph
	for name, g := range map[string]*state.GridGraph{
		"missing point": wheel.InduceSubgraph(func(v int) bool { return v != 3 }),
		"missing edge":  Must(state.Rhombus(2, 2)).RemoveEdge(1, state.SE),
	} {
		t.Run(name, func(t *testing.T) {
			c := newGridChecker(g)
			require.NoError(t, c.checkCycleClaims(t.Context()))
			require.NoError(t, c.checkConstruction(t.Context()))
			assert.Equal(t, Fails, c.verdicts[claimHoles].Status)
			assert.Equal(t, Fails, c.verdicts[ClaimConstructible].Status)
		})
	}
	c := newGridChecker(wheel)
	assert.Equal(t, Fails, c.checkCrossings(Must(summarizeCycles(t.Context(), wheel, literalInterior))).Status)
	summary := Must(summarizeCycles(t.Context(), wheel, correctedInterior))
	assert.Equal(t, 31, summary.cycleCount)
	clear(summary.requiredEdges)
	assert.Contains(t, c.checkHoles(summary).Detail, "differ on the graph without (-1,0)-(0,0)")
	clear(summary.enclosedPoints)
	assert.Contains(t, c.checkHoles(summary).Detail, "differ on the graph without (0,0)")
}

func TestReplayChecksEachStep(t *testing.T) {
	g := Must(state.Triangle(3)).GridGraph
	valid := findConstruction(g)
	require.NoError(t, valid.replaySteps(g))
	for expected, invalid := range map[string]construction{
		"not rule b":        {steps: valid.steps[1:], attachmentCount: valid.attachmentCount - 1},
		"not rule c":        {steps: valid.steps, attachmentCount: 1},
		"a different graph": {steps: valid.steps[:valid.attachmentCount], attachmentCount: valid.attachmentCount},
		"not a vertex":      {steps: []constructionStep{{direction: state.W}}, attachmentCount: 1},
	} {
		assert.ErrorContains(t, invalid.replaySteps(g), expected)
	}
}

// doubleRates corrupts the arcs of a chain, and leaves its exit rates.
func doubleRates(nodes iter.Seq2[ctmc.Node, error]) iter.Seq2[ctmc.Node, error] {
	return func(yield func(ctmc.Node, error) bool) {
		nodes(func(node ctmc.Node, err error) bool {
			for i, arc := range node.Incoming {
				node.Incoming[i].Rate = arc.Rate.Add(arc.Rate)
			}
			return yield(node, err)
		})
	}
}

func TestForwardCheckDetectsCorruptSolution(t *testing.T) {
	for expected, corrupt := range map[string]func(*chainSolution){
		"does not sum to 0": func(s *chainSolution) {
			s.nodes = doubleRates(s.nodes)
		},
		"wrong probability at time 0": func(s *chainSolution) { s.formulas[1] = poly.One },
		"does not satisfy":            func(s *chainSolution) { s.formulas[1] = poly.NewMonomial(0, 1) },
		"do not sum to 1": func(s *chainSolution) {
			for i, formula := range s.formulas {
				s.formulas[i] = poly.Sum(poly.ScaledPoly{Coefficient: 2, Poly: formula})
			}
		},
	} {
		t.Run(expected, func(t *testing.T) {
			c := Must(newChecker(ctmc.Model{Graph: NewCounterexampleGraph()}, VerifyOptions{}))
			solution := Must(c.solveChain(t.Context()))
			corrupt(solution)
			verdict := Must(solution.checkForwardEquations(func(ctmc.Node) error { return nil }))
			assert.Equal(t, Fails, verdict.Status)
			assert.Contains(t, verdict.Detail, expected)
		})
	}
}

func TestDurationCheckDetectsCorruptResult(t *testing.T) {
	c := Must(newChecker(ctmc.Model{Graph: NewCounterexampleGraph()}, VerifyOptions{}))
	result := Must(solve.Exact(t.Context(), c.model, solve.Options{}))
	result.Variance.SetInt64(1)
	c.checkMoments(result)
	assert.Contains(t, c.verdicts[claimDuration].Detail, "the variance is 1, not")
	assert.Equal(t, Fails, c.checkDurationDistribution(&solve.TransientResult{Finished: poly.One}).Status)
}

func TestLargeGraphsSkipOnlyEnumeratingChecks(t *testing.T) {
	for name, model := range map[string]ctmc.Model{
		"rhombus":           {Graph: Must(state.Rhombus(101, 101))},
		"printed on a path": {Graph: Must(state.Path(2500)), Rules: state.Printed()},
	} {
		t.Run(name, func(t *testing.T) {
			results := verifyModel(t, model, VerifyOptions{})
			expected := []ClaimID{"prop-3.1", "termination", "prop-5.4", "form-duration", "form-elected"}
			assert.Equal(t, expected, filterByStatus(results, Holds))
			assert.Empty(t, filterByStatus(results, Fails))
		})
	}
}

func TestOnlyComparisonModelsLimitTheExactSolution(t *testing.T) {
	if testing.Short() {
		t.Skip("the chain must exceed the default limit on checked states")
	}
	// Two long paths lower the limit on checked states below the size of the chain.
	points := NewCounterexampleGraph().Points()
	for x := range 400 {
		points = append(points, state.Point{X: -1 - x}, state.Point{X: 3 + x, Y: -2})
	}
	model := ctmc.Model{Graph: Must(state.NewGraph(points)), Rules: state.Printed()}
	results := Must(Verify(t.Context(), []ctmc.Model{model, model}, VerifyOptions{ComparisonCount: 1}))
	assert.Equal(t, Skipped, findResult(results[0], ClaimUniformity).Status)
	assert.Equal(t, Fails, findResult(results[1], ClaimUniformity).Status)
}

func TestChordalClosedForms(t *testing.T) {
	g := Must(graph.NewAdjacency(6, [][2]int{{0, 1}, {0, 2}, {1, 2}, {0, 3}, {1, 4}, {2, 4}, {4, 5}}))
	closedForms := []ClaimID{"form-chance", "form-duration", "form-elected"}
	results := verifyModel(t, ctmc.Model{Graph: g, Rules: chordal.UniformRules()}, VerifyOptions{})
	assert.Equal(t, append([]ClaimID{"prop-4.1", "prop-5.3", "termination", "prop-5.4"}, closedForms...),
		filterByStatus(results, Holds))
	control := ctmc.Model{Graph: g, Rules: chordal.UniformRules(), Rate: graph.ConstantRate}
	results = verifyModel(t, control, VerifyOptions{})
	assert.Equal(t, append([]ClaimID{"prop-5.4"}, closedForms...), filterByStatus(results, Fails))
}

func TestTermination(t *testing.T) {
	const source = "def list_moves(g, v):\n  return [move(1 / 3)] if g.degree(v) == 1 else []"
	rules := Must(script.Parse("leaves.star", source))
	paw := Must(graph.NewAdjacency(4, [][2]int{{0, 1}, {0, 2}, {1, 2}, {0, 3}}))
	t.Run("a script has its own claims", func(t *testing.T) {
		results := verifyModel(t, ctmc.Model{Graph: Must(state.Path(2)), Rules: rules}, VerifyOptions{})
		expected := []ClaimID{"prop-5.3", "termination", "prop-5.4", "connectivity", "anonymity"}
		assert.Equal(t, expected, filterByStatus(results, Holds))
		assert.Equal(t, []ClaimID{"form-duration"}, filterByStatus(results, Fails))
		assert.Empty(t, filterByStatus(results, Skipped))
	})
	t.Run("a deadlock has a witness", func(t *testing.T) {
		result := findResult(verifyModel(t, ctmc.Model{Graph: paw, Rules: rules}, VerifyOptions{}), ClaimTermination)
		assert.Equal(t, Fails, result.Status)
		assert.Equal(t, []int{0, 1, 2}, result.Witness.Survivors)
	})
	t.Run("the exact solution decides it too", func(t *testing.T) {
		result := Must(solve.Exact(t.Context(), ctmc.Model{Graph: paw, Rules: rules}, solve.Options{}))
		assert.Equal(t, Fails, checkTermination(result).Status)
	})
}

func TestMemoryLimitSkipsOnlyItsJob(t *testing.T) {
	monitorCount := 0
	options := VerifyOptions{Monitor: func(ctx context.Context) (context.Context, context.CancelFunc) {
		monitorCount++
		ctx, cancel := context.WithCancelCause(ctx)
		if monitorCount == 1 {
			cancel(&graph.LimitError{Resource: graph.Memory, Quantity: "the live heap", Limit: 1024})
		}
		return ctx, func() { cancel(nil) }
	}}
	// The second model has the verdicts of the first on the graph, so those checks ran once.
	g := NewCounterexampleGraph()
	models := []ctmc.Model{{Graph: g}, {Graph: g, Rules: state.Radius1()}, {Graph: Must(state.Path(3))}}
	results := Must(Verify(t.Context(), models, options))
	for i, expected := range [][]ClaimID{gridClaims[:2], gridClaims[:2], nil} {
		assert.Equal(t, expected, filterByStatus(results[i], Skipped))
		assert.Empty(t, filterByStatus(results[i], Fails))
	}
}

func TestVerifyReturnsErrors(t *testing.T) {
	_, err := Verify(t.Context(), []ctmc.Model{{}}, VerifyOptions{})
	assert.Error(t, err)
	models := []ctmc.Model{{Graph: NewCounterexampleGraph()}}
	_, err = Verify(t.Context(), models, VerifyOptions{Names: []string{"a"}})
	assert.ErrorContains(t, err, "1 names for 5 vertices")
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	_, err = Verify(ctx, models, VerifyOptions{})
	assert.ErrorIs(t, err, context.Canceled)
}
