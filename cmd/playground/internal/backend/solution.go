package backend

import (
	"context"
	"math/big"
	"slices"
	"time"

	"tggsolve/cmd/internal/heatmap"
	"tggsolve/cmd/internal/job"
	"tggsolve/ctmc"
	"tggsolve/solve"
)

const (
	progressInterval = 100 * time.Millisecond
	decimalDigits    = 4
)

// Progress counts the states or edges that a solve has finished. Total is 0 if it is unknown.
type Progress struct {
	Done  int64 `json:"done"`
	Total int64 `json:"total"`
}

// A Solution is the outcome of the election from the present state, or a Problem.
type Solution struct {
	Problem       *Problem `json:"problem,omitzero"`
	IsUniform     bool     `json:"isUniform"`
	Verdict       string   `json:"verdict"`
	Probabilities []Number `json:"probabilities"`
	NoLeader      Number   `json:"noLeader"`
	Mean          Number   `json:"mean"`
	Variance      Number   `json:"variance"`
	Scale         Scale    `json:"scale"`
}

// A Scale is a [heatmap.Scale]. Two boards share the one with the greater Max.
type Scale struct {
	Center Number `json:"center"`
	Max    Number `json:"max"`
}

// A Number is a fraction in each form that the page uses.
type Number struct {
	Exact   string  `json:"exact"`
	Decimal string  `json:"decimal"` // correctly rounded
	Brief   string  `json:"brief"`   // fits inside a vertex
	Value   float64 `json:"value"`   // of a probability, for its colour
}

func newNumber(value *big.Rat) Number {
	return Number{Exact: value.RatString(), Decimal: job.FormatNumber(value, decimalDigits)}
}

func newProbability(value *big.Rat) Number {
	const maxBriefLength, briefDigits = 7, 2
	number := newNumber(value)
	number.Value, _ = value.Float64()
	number.Brief = number.Exact
	if len(number.Exact) > maxBriefLength {
		number.Brief = "≈" + job.FormatNumber(value, briefDigits)
	}
	return number
}

func newScale(result *solve.Result) Scale {
	vertexCount := len(result.Probabilities)
	_, greatest := result.Range()
	scale := Scale{Center: newProbability(big.NewRat(1, int64(vertexCount))), Max: newProbability(greatest)}
	if heatmap.NewScale(vertexCount, scale.Max.Value).Max > scale.Max.Value {
		scale.Max = newProbability(big.NewRat(2, int64(vertexCount)))
	}
	return scale
}

func (s *stepper) computeSolution(ctx context.Context, reportProgress func(Progress)) *Solution {
	lastReport := time.Now()
	options := solve.Options{MaxWork: maxWork, MaxStates: maxStates, MemoryLimit: memoryLimit}
	options.Progress = func(done, total int64) {
		if time.Since(lastReport) >= progressInterval {
			lastReport = time.Now()
			reportProgress(Progress{Done: done, Total: total})
		}
	}
	result, err := s.solveFromState(ctx, options)
	if err != nil {
		return &Solution{Problem: s.graph.describeProblem(s.attributeError(err), len(s.history) > 0)}
	}
	return &Solution{
		IsUniform: result.Uniform(), Verdict: job.FormatVerdict(result, 0),
		Probabilities: mapSlice(result.Probabilities, newProbability), Scale: newScale(result),
		NoLeader: newNumber(result.NoLeader), Mean: newNumber(result.Mean), Variance: newNumber(result.Variance),
	}
}

// solveFromState returns a result whose probabilities are in the order of the drawing.
//
// The page's rule sets that transfer weights read only the surviving graph. So their state is
// also a new election on the survivors, which faster engines can solve than a model with a History.
func (s *stepper) solveFromState(ctx context.Context, options solve.Options) (*solve.Result, error) {
	if len(s.history) > 0 && s.election.TransfersWeights() {
		// After any other error, such as survivors that a user's rules have disconnected, the History decides.
		result, err := s.solveOnSurvivors(ctx, options)
		if err == nil || job.IsLimitError(err) {
			return result, err
		}
	}
	return solveOnGraph(ctx, s.graph, s.buildModel(), options)
}

func (s *stepper) solveOnSurvivors(ctx context.Context, options solve.Options) (*solve.Result, error) {
	labels := orderByIndex(s.graph, s.evaluator.CopyState())
	survivors, err := s.graph.drawing.restrictToSurvivors(labels).buildGraph()
	if err != nil {
		return nil, err
	}
	model := job.Job{Input: survivors.Input, Variant: s.job.Variant}.Model()
	result, err := solveOnGraph(ctx, survivors, model, options)
	if err != nil {
		return nil, err
	}
	for index, label := range labels {
		if label == 0 {
			result.Probabilities = slices.Insert(result.Probabilities, index, new(big.Rat))
		}
	}
	return result, nil
}

// solveOnGraph tries the tree engine first. The planner would enumerate any chain that takes
// a fraction of a second natively, which is too slow for an update after each edit.
func solveOnGraph(ctx context.Context, g *drawnGraph, model ctmc.Model, options solve.Options) (*solve.Result, error) {
	options.Engine = solve.Tree
	result, err := solve.Exact(ctx, model, options)
	if err != nil {
		options.Engine = solve.Auto
		result, err = solve.Exact(ctx, model, options)
	}
	if err != nil {
		return nil, err
	}
	result.Probabilities = orderByIndex(g, result.Probabilities)
	return result, nil
}
