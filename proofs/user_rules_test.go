package proofs_test

import (
	"io"
	"math/big"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"tggsolve/ctmc"
	"tggsolve/ctmc/export"
	. "tggsolve/internal/testkit"
	"tggsolve/proofs"
	"tggsolve/proofs/simulate"
	"tggsolve/solve"
	"tggsolve/solve/batch"
	"tggsolve/solve/poly"
	"tggsolve/state"
	"tggsolve/state/graph"
)

// newFarRules removes a path from its first vertex, after which vertex 3 may also leave. That vertex reads vertex 0.
func newFarRules(radius int) graph.RuleSet {
	return graph.LocalRules{Radius: radius, FindReceiver: func(g graph.Graph, v int, survivors graph.Set) int {
		neighbors := graph.ListSurvivingNeighbors(g, v, survivors)
		if len(neighbors) != 1 || v == 3 && survivors.Has(0) {
			return graph.None
		}
		return int(neighbors[0])
	}}
}

func TestRadius(t *testing.T) {
	for name, radius := range map[string]int{"unset": 0, "sufficient": 3} {
		t.Run(name, func(t *testing.T) {
			m := ctmc.Model{Graph: Must(state.Path(4)), Rules: newFarRules(radius)}
			result := Must(solve.Exact(t.Context(), m, solve.Options{}))
			assert.Equal(t, []string{"0", "1/6", "1/3", "1/2"}, FormatRats(result.Probabilities...))
			sample := Must(simulate.Run(t.Context(), m, 10_000, 1, ctmc.Options{}))
			assert.False(t, Must(sample.TestChiSquare(result.Probabilities, result.NoLeader)).Rejects())
			_, err := proofs.Verify(t.Context(), []ctmc.Model{m}, proofs.VerifyOptions{})
			assert.NoError(t, err)
		})
	}
	t.Run("too small", func(t *testing.T) {
		m := ctmc.Model{Graph: Must(state.Path(4)), Rules: newFarRules(2)}
		_, err := proofs.Verify(t.Context(), []ctmc.Model{m}, proofs.VerifyOptions{})
		assert.ErrorContains(t, err, "Radius or dependencies (at vertex 3, in the state [- 2 1 1])")
	})
}

// A faultyRule removes any vertex, and does the wrong thing in one method.
type faultyRule struct {
	fault string
}

func (r faultyRule) GetName() string { return r.fault }

func (r faultyRule) Compile(graph.Graph) (graph.Program, error) {
	if r.fault == "panic: in Compile" {
		panic("in Compile")
	}
	return graph.Program{NewRule: func() graph.Rule { return r }, MaxLabel: 30}, nil
}

func (r faultyRule) Initialize(s *graph.View) error {
	if r.fault == "the label 0 of vertex 1" {
		s.SetLabel(1, 0)
	}
	return nil
}

func (r faultyRule) AppendMoves(dst []graph.Move, _ *graph.View, _ int) ([]graph.Move, error) {
	if r.fault == "a move has the rate 0" {
		return append(dst, graph.Move{}), nil
	}
	return append(dst, graph.Move{Rate: graph.NewInteger(1)}), nil
}

func (r faultyRule) Apply(s *graph.View, v, _ int) error {
	switch r.fault {
	case "index out of range":
		s.Label(1 << 20)
	case "the label 31":
		s.SetLabel((v+1)%3, 31)
	}
	return nil
}

func TestFaultyRulesGiveErrorsFromEveryEntryPoint(t *testing.T) {
	newLocalRules := func(radius int, findReceiver func(v int, survivors graph.Set) int) graph.RuleSet {
		return graph.LocalRules{Radius: radius, FindReceiver: func(_ graph.Graph, v int, survivors graph.Set) int {
			return findReceiver(v, survivors)
		}}
	}
	ruleSets := map[string]graph.RuleSet{
		"panic: with a radius": newLocalRules(1, func(int, graph.Set) int { panic("with a radius") }),
		"panic: without one":   newLocalRules(0, func(int, graph.Set) int { panic("without one") }),
		"receiver 2 is not a surviving neighbour": newLocalRules(1, func(v int, _ graph.Set) int {
			return append([]int{2}, graph.None)[min(v, 1)]
		}),
		"receiver -7": newLocalRules(0, func(int, graph.Set) int { return -7 }),
	}
	for _, fault := range []string{
		"panic: in Compile", "the label 0 of vertex 1", "a move has the rate 0", "index out of range", "the label 31",
	} {
		ruleSets[fault] = faultyRule{fault: fault}
	}
	for expected, rules := range ruleSets {
		t.Run(expected, func(t *testing.T) {
			ctx, m := t.Context(), ctmc.Model{Graph: Must(state.Path(3)), Rules: rules}
			ode := solve.TransientOptions{Method: solve.ODE, Times: []*big.Rat{big.NewRat(1, 1)}}
			ignoreVisit := func(solve.StateVisit) error { return nil }
			plan := proofs.CensusPlan{MaxSize: 3, Rules: rules}
			for name, err := range map[string]error{
				"Exact":        selectError(solve.Exact(ctx, m, solve.Options{})),
				"decimals":     selectError(solve.Exact(ctx, m, solve.Options{DecimalDigits: 5})),
				"formulas":     selectError(solve.Transient(ctx, m, solve.TransientOptions{Method: solve.Formulas})),
				"ODE":          selectError(solve.Transient(ctx, m, ode)),
				"batch":        selectError(new(batch.Solver).AppendProbabilities(ctx, m, nil)),
				"VisitStates":  selectError(solve.VisitStates(ctx, m, ctmc.Options{}, ignoreVisit)),
				"CountStates":  selectError(ctmc.CountStates(ctx, m, ctmc.Options{})),
				"NewGenerator": selectError(ctmc.NewGenerator(ctx, m, ctmc.Options{}, false)),
				"Run":          selectError(simulate.Run(ctx, m, 100, 1, ctmc.Options{})),
				"TraceRun":     selectError(simulate.TraceRun(ctx, m, 1)),
				"Verify":       selectError(proofs.Verify(ctx, []ctmc.Model{m}, proofs.VerifyOptions{})),
				"RunCensus":    selectError(proofs.RunCensus(ctx, plan, ctmc.Options{})),
				"PRISM":        export.Chain{Model: m}.WritePRISM(ctx, io.Discard),
				"DOT":          export.Chain{Model: m}.WriteDOT(ctx, io.Discard),
				"state formulas": solve.VisitStateFormulas(ctx, m, ctmc.Options{},
					func(graph.State, poly.Poly) error { return nil }),
			} {
				require.Error(t, err, name)
				if name != "RunCensus" { // which meets smaller graphs first
					assert.ErrorContains(t, err, expected, name)
				}
			}
		})
	}
}

func selectError[T any](_ T, err error) error { return err }
