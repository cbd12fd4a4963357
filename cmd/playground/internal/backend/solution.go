package backend

import (
	"context"
	"errors"
	"math/big"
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
		Probabilities: mapSlice(orderByIndex(s.graph, result.Probabilities), newProbability), Scale: newScale(result),
		NoLeader: newNumber(result.NoLeader), Mean: newNumber(result.Mean), Variance: newNumber(result.Variance),
	}
}

// solveFromState tries the tree engine first. The planner would enumerate any chain that takes
// a fraction of a second natively, which is too slow for an update after each edit.
func (s *stepper) solveFromState(ctx context.Context, options solve.Options) (*solve.Result, error) {
	options.Engine = solve.Tree
	result, treeErr := solve.Exact(ctx, s.buildModel(), options)
	isRefused := job.IsLimitError(treeErr)
	if !isRefused && !errors.Is(treeErr, solve.ErrNotLeafRemoval) {
		return result, treeErr
	}
	options.Engine = solve.States
	if _, isPredictable := ctmc.PredictSize(s.election); isRefused && !isPredictable {
		options.MaxWork = maxTrialWork // such a chain is rarely small, and its refusal must be quick
	}
	result, err := solve.Exact(ctx, s.buildModel(), options)
	if isRefused && job.IsLimitError(err) {
		return nil, treeErr // the command would use that engine, so its limit decides whether the command helps
	}
	return result, err
}
