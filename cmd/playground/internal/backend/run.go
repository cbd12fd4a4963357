package backend

import (
	"fmt"
	"math/rand/v2"
	"slices"

	"tggsolve/ctmc"
	"tggsolve/internal/compiled"
	"tggsolve/state"
	"tggsolve/state/graph"
	"tggsolve/state/graphio"
	"tggsolve/state/script"
)

// A Position is a state of a run.
type Position struct {
	LabelName  string   `json:"labelName"` // "weight" or "label"
	Vertices   []Status `json:"vertices"`
	Moves      []Move   `json:"moves"`
	RandomMove *Move    `json:"randomMove,omitzero"` // drawn in proportion to the rates
	History    []Move   `json:"history"`
	Summary    string   `json:"summary"`
	Leader     int      `json:"leader"` // or −1
}

// A Status describes one vertex of a state.
type Status struct {
	IsAlive     bool   `json:"isAlive"`
	Label       string `json:"label"`
	Rate        string `json:"rate"` // the sum over its moves; "" if it is inactive
	Explanation string `json:"explanation"`
}

// A Move removes a vertex.
type Move struct {
	Vertex      int    `json:"vertex"`
	Index       int    `json:"index"`    // among the moves of Vertex
	Receiver    int    `json:"receiver"` // or −1
	Name        string `json:"name"`
	Effect      string `json:"effect"`
	Rate        string `json:"rate"`
	Probability string `json:"probability"` // that it is the next move

	rate graph.Fraction
}

// A job is a variant on a graph, in the state that a run has reached.
type job struct {
	graph     *drawnGraph
	rules     loadedRules
	model     ctmc.Model
	election  *ctmc.Election // without the model's History
	evaluator *compiled.Evaluator
}

func newJob(g *drawnGraph, variant Variant, rules loadedRules) (*job, error) {
	rate, err := variant.parseRate()
	if err != nil {
		return nil, err
	}
	j := &job{graph: g, rules: rules}
	j.model = ctmc.Model{Graph: g.Graph, Rules: rules.RuleSet, Rate: rate, Weights: g.Weights}
	scriptRules, isScript := rules.RuleSet.(*script.RuleSet)
	defective, isDefective := g.Graph.(*graphio.DefectiveGraph)
	if isDefective && (!isScript || defective.Defect.Kind == state.Disconnected) {
		return nil, defective.Defect
	}
	if g.HasPoints() && isScript {
		j.model.Rules = scriptRules.WithVertices(g.Order(), g.Point)
	}
	if j.election, err = j.model.Compile(); err != nil {
		return nil, err
	}
	j.evaluator = j.election.NewEvaluator()
	return j, nil
}

// replayRun brings the evaluator and the model to the end of the run, and describes its moves.
func (j *job) replayRun(run [][2]int) (history []Move, err error) {
	if err := j.evaluator.Reset(); err != nil {
		return nil, err
	}
	for i, step := range run {
		v, index := j.graph.vertices[step[0]], step[1]
		var moves []graph.Move
		if j.evaluator.IsAlive(v) {
			if moves, err = j.evaluator.ListMoves(v); err != nil {
				return nil, err
			}
		}
		if index < 0 || index >= len(moves) {
			return nil, fmt.Errorf("step %d of the run is not a move of vertex %s", i+1, j.graph.Label(v))
		}
		move, err := j.applyMove(v, index, moves[index])
		if err != nil {
			return nil, err
		}
		history = append(history, move)
		j.model.History = append(j.model.History, graph.Step{Vertex: v, Index: index})
	}
	return history, nil
}

// applyMove makes a move, and describes what it has changed.
func (j *job) applyMove(v, index int, move graph.Move) (Move, error) {
	transition, err := j.evaluator.DescribeMove(v, move)
	if err != nil {
		return Move{}, err
	}
	result := Move{
		Vertex: j.graph.index(v), Index: index, Receiver: graph.None,
		Name: transition.Name, Rate: move.Rate.String(), rate: move.Rate,
	}
	before := j.evaluator.CopyState()
	if err := j.evaluator.Apply(v, int(move.Choice)); err != nil {
		return Move{}, err
	}
	if transition.Receiver != graph.None {
		result.Receiver = j.graph.index(transition.Receiver)
		result.Effect = fmt.Sprintf("vertex %s receives weight %d", j.graph.Label(transition.Receiver), before[v])
		return result, nil
	}
	var changes []string
	for u, label := range j.evaluator.CopyState() {
		if label != 0 && j.evaluator.SurvivorCount() == 1 {
			changes = append(changes, "vertex "+j.graph.Label(u)+" is elected")
		} else if label != 0 && label != before[u] {
			changes = append(changes, "vertex "+j.graph.Label(u)+" takes the label "+j.election.FormatOneLabel(label))
		}
	}
	result.Effect = formatList(changes, "no label changes")
	return result, nil
}

// listMoves describes the moves of the survivor v, and leaves the evaluator in its state.
func (j *job) listMoves(v, earlierMoveCount int) (described []Move, err error) {
	moves, err := j.evaluator.ListMoves(v)
	if err == nil {
		err = checkCount("the move count of a state", graph.LowerBound, earlierMoveCount+len(moves), maxMoves)
	}
	if err != nil {
		return nil, err
	}
	current := j.evaluator.CopyState()
	for index, move := range slices.Clone(moves) {
		description, err := j.applyMove(v, index, move)
		if err == nil {
			err = j.evaluator.Load(current)
		}
		if err != nil {
			return nil, err
		}
		described = append(described, description)
	}
	return described, nil
}

func (j *job) describePosition(run [][2]int, random *rand.Rand) (*Position, error) {
	history, err := j.replayRun(run)
	if err != nil {
		return nil, err
	}
	current := j.evaluator.CopyState()
	position := &Position{
		LabelName: "weight", Vertices: make([]Status, len(current)), History: history, Leader: graph.None,
	}
	if j.election.FormatLabel != nil {
		position.LabelName = "label"
	}
	labels := j.election.FormatLabels(current)
	for _, v := range j.graph.Order() {
		status := &position.Vertices[j.graph.index(v)]
		if !current.IsAlive(v) {
			step := slices.IndexFunc(history, func(move Move) bool { return move.Vertex == j.graph.index(v) })
			status.Explanation = fmt.Sprintf("Removed in step %d: %s.", step+1, history[step].Effect)
			continue
		}
		moves, err := j.listMoves(v, len(position.Moves))
		if err != nil {
			return nil, err
		}
		*status = Status{IsAlive: true, Label: labels[v], Explanation: j.explainSurvivor(v, moves)}
		if len(moves) > 0 {
			status.Rate = sumRates(moves).String()
		}
		position.Moves = append(position.Moves, moves...)
	}
	position.drawRandomMove(random)
	switch survivors := current.ListSurvivors(); {
	case len(survivors) == 1:
		position.Leader = j.graph.index(survivors[0])
		position.Summary = "Vertex " + j.graph.Label(survivors[0]) + " is elected."
	case len(position.Moves) == 0:
		position.Summary = fmt.Sprintf("No leader: %d vertices survive, and none is active.", len(survivors))
	default:
		position.Summary = fmt.Sprintf("%d survivors, total rate %v", len(survivors), sumRates(position.Moves))
	}
	return position, nil
}

func sumRates(moves []Move) (sum graph.Fraction) {
	for _, move := range moves {
		sum = sum.Add(move.rate)
	}
	return sum
}

// drawRandomMove sets RandomMove and the Probability of every move.
func (p *Position) drawRandomMove(random *rand.Rand) {
	exitRate, remainder := sumRates(p.Moves), random.Float64()
	for i := range p.Moves {
		probability := p.Moves[i].rate.Quo(exitRate)
		p.Moves[i].Probability = probability.String()
		if remainder >= 0 {
			p.RandomMove = &p.Moves[i]
		}
		remainder -= probability.Float64()
	}
}
