package backend

import (
	"context"
	"errors"
	"fmt"
	"image/color"
	"math/big"
	"slices"
	"time"

	"tggsolve/cmd/internal/heatmap"
	"tggsolve/cmd/internal/wording"
	"tggsolve/ctmc"
	"tggsolve/internal/numeral"
	"tggsolve/solve"
	"tggsolve/state/graph"
)

// The limits on one solve. WebAssembly has one thread and at most 4 GiB.
const (
	maxWork     = 4e9
	maxStates   = 20_000_000
	memoryLimit = 512 << 20
)

const (
	progressInterval = 100 * time.Millisecond
	decimalDigits    = 4
	legendColorCount = 9
)

// Progress counts the states or edges that a solve has finished. Total is 0 if it is unknown.
type Progress struct {
	Done  int64 `json:"done"`
	Total int64 `json:"total"`
}

// Answers holds the solutions so far, by variant, with colours on one scale.
type Answers struct {
	Solutions []*Solution `json:"solutions"` // nil for a variant whose analysis has a problem
	Legend    Legend      `json:"legend"`
}

// A Legend describes a [heatmap.Scale], from 0 through Center to Max.
type Legend struct {
	Colors []string `json:"colors"`
	Center string   `json:"center"`
	Max    string   `json:"max"`
}

// A Solution is the outcome of the election from the present state, or a Problem.
type Solution struct {
	Problem       *Problem      `json:"problem,omitzero"`
	IsUniform     bool          `json:"isUniform"`
	Verdict       string        `json:"verdict"`
	Probabilities []Probability `json:"probabilities"`
	NoLeader      Number        `json:"noLeader"`
	Mean          Number        `json:"mean"`
	Variance      Number        `json:"variance"`
}

// A Number is exact, and also correctly rounded.
type Number struct {
	Exact   string `json:"exact"`
	Decimal string `json:"decimal"`
}

// A Probability is that of one vertex's election.
type Probability struct {
	Number
	Brief     string `json:"brief"` // fits inside a vertex
	Color     string `json:"color"`
	TextColor string `json:"textColor"`

	value *big.Rat
}

func newNumber(value *big.Rat) Number {
	return Number{Exact: value.RatString(), Decimal: numeral.RoundRat(value, decimalDigits).String()}
}

func formatBriefly(value *big.Rat) string {
	const maxFractionLength, briefDigits = 7, 2
	if exact := value.RatString(); len(exact) <= maxFractionLength {
		return exact
	}
	return "≈" + numeral.RoundRat(value, briefDigits).String()
}

// solveJobs sends the answers after each job, so that a slow one does not delay those before it.
func solveJobs(ctx context.Context, jobs []*job, send func(Message)) {
	lastReport := time.Now()
	options := solve.Options{MaxWork: maxWork, MaxStates: maxStates, MemoryLimit: memoryLimit}
	options.Progress = func(done, total int64) {
		if time.Since(lastReport) >= progressInterval {
			lastReport = time.Now()
			send(Message{Progress: &Progress{Done: done, Total: total}})
		}
	}
	var answers Answers
	for _, j := range jobs {
		var solution *Solution
		if j != nil {
			solution = j.computeSolution(ctx, options)
		}
		answers.Solutions = append(answers.Solutions, solution)
		answers.assignColors()
		send(Message{Answers: &answers})
	}
}

func (j *job) computeSolution(ctx context.Context, options solve.Options) *Solution {
	result, err := j.solveFromState(ctx, options)
	if err != nil {
		return &Solution{Problem: j.graph.describeProblem(err)}
	}
	verdict := wording.FormatVerdict(result, 0)
	if _, greatest := result.Range(); greatest.Sign() == 0 {
		verdict = "not uniform: no vertex is ever elected"
	}
	return &Solution{
		IsUniform: result.Uniform(), Verdict: verdict,
		NoLeader: newNumber(result.NoLeader), Mean: newNumber(result.Mean), Variance: newNumber(result.Variance),
		Probabilities: mapSlice(result.Probabilities, func(value *big.Rat) Probability {
			return Probability{Number: newNumber(value), Brief: formatBriefly(value), value: value}
		}),
	}
}

// solveFromState returns a result whose probabilities are in the order of the drawing.
//
// A History forces the engine that hashes every state. The page's rule sets that transfer weights read only
// the surviving graph, so their state is also a new election on the survivors, which every engine can solve.
func (j *job) solveFromState(ctx context.Context, options solve.Options) (*solve.Result, error) {
	if len(j.model.History) > 0 && j.election.TransfersWeights() {
		labels := orderByIndex(j.graph, j.evaluator.CopyState())
		// After any other error, such as survivors that a user's rules have disconnected, the History decides.
		result, err := j.solveOnSurvivors(ctx, labels, options)
		if _, isLimit := errors.AsType[*graph.LimitError](err); err == nil || isLimit {
			return result, err
		}
	}
	return solveOnGraph(ctx, j.graph, j.model, options)
}

func (j *job) solveOnSurvivors(ctx context.Context, labels []uint32, options solve.Options) (*solve.Result, error) {
	survivors, err := j.graph.drawing.restrictToSurvivors(labels).buildGraph()
	if err != nil {
		return nil, err
	}
	model := ctmc.Model{Graph: survivors.Graph, Rules: j.model.Rules, Rate: j.model.Rate, Weights: survivors.Weights}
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

func (a *Answers) assignColors() {
	var probabilities []*Probability
	vertexCount := 0
	for _, solution := range a.Solutions {
		if solution != nil && solution.Problem == nil {
			vertexCount = len(solution.Probabilities)
			for i := range solution.Probabilities {
				probabilities = append(probabilities, &solution.Probabilities[i])
			}
		}
	}
	if vertexCount == 0 {
		return
	}
	greatest := slices.MaxFunc(probabilities, func(p, q *Probability) int { return p.value.Cmp(q.value) })
	scale := heatmap.NewScale(vertexCount, convertToFloat(greatest.value))
	for _, probability := range probabilities {
		background := scale.Color(convertToFloat(probability.value))
		probability.Color = formatColor(background)
		probability.TextColor = formatColor(heatmap.ChooseTextColor(background))
	}
	a.Legend = Legend{Center: formatBriefly(big.NewRat(1, int64(vertexCount))), Max: greatest.Brief}
	if scale.Max > convertToFloat(greatest.value) {
		a.Legend.Max = formatBriefly(big.NewRat(2, int64(vertexCount)))
	}
	for i := range legendColorCount {
		a.Legend.Colors = append(a.Legend.Colors, formatColor(heatmap.ColorAt(2*float64(i)/(legendColorCount-1)-1)))
	}
}

func convertToFloat(value *big.Rat) float64 {
	converted, _ := value.Float64()
	return converted
}

func formatColor(c color.Color) string {
	red, green, blue, _ := c.RGBA()
	return fmt.Sprintf("#%02x%02x%02x", red>>8, green>>8, blue>>8)
}
