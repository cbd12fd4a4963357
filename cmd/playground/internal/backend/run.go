package backend

import (
	"fmt"
	"math/rand/v2"

	"tggsolve/state/graph"
)

// A Position is a state of a run.
type Position struct {
	LabelName  string     `json:"labelName"` // "weight", "rate" or "label"
	Vertices   []Status   `json:"vertices"`
	Moves      []Move     `json:"moves"`
	RandomMove *Move      `json:"randomMove,omitzero"` // drawn in proportion to the rates
	History    []Move     `json:"history"`
	TwinClass  *TwinClass `json:"twinClass,omitzero"` // on which the last move has acted
	Summary    string     `json:"summary"`
	Leader     int        `json:"leader"` // or −1
}

// A Status describes one vertex of a state.
type Status struct {
	IsAlive     bool       `json:"isAlive"`
	Label       string     `json:"label"`
	Rate        string     `json:"rate"` // the sum over its moves; "" if it is inactive
	Explanation string     `json:"explanation"`
	TwinClass   *TwinClass `json:"twinClass,omitzero"`
}

// A Move removes a vertex.
type Move struct {
	Vertex      int    `json:"vertex"`
	Index       int    `json:"index"`    // among the moves of Vertex
	Receiver    int    `json:"receiver"` // or −1
	Name        string `json:"name"`
	Cause       string `json:"cause"` // why Vertex is active, and why at its rate
	Rate        string `json:"rate"`
	ExitRate    string `json:"exitRate"`    // the sum over the moves of its state
	Probability string `json:"probability"` // that it is the next move
	Effect      string `json:"effect"`      // what it changes, and why

	probability  graph.Fraction
	effectClause string // Effect, to follow a comma
}

// applyMove makes a move from the state before, and describes it.
func (s *stepper) applyMove(step graph.Step, move graph.Move, before graph.State) (Move, error) {
	v := step.Vertex
	transition, err := s.evaluator.DescribeMove(v, move)
	if err != nil {
		return Move{}, err
	}
	probability := move.Rate.Quo(s.exitRate)
	result := Move{
		Vertex: s.graph.index(v), Index: step.Index, Receiver: graph.None,
		Name: transition.Name, Cause: s.explainCause(v, transition.Name),
		Rate: move.Rate.String(), ExitRate: s.exitRate.String(),
		Probability: probability.String(), probability: probability,
	}
	if transition.Receiver != graph.None {
		result.Receiver = s.graph.index(transition.Receiver)
	}
	if err := s.evaluator.Apply(v, int(move.Choice)); err != nil {
		return Move{}, err
	}
	result.effectClause = s.explainEffect(v, transition.Receiver, before)
	result.Effect = capitalize(result.effectClause)
	return result, nil
}

// advance makes the move of an element of [Document.Run]. Its description also says which vertices it has activated.
func (s *stepper) advance(runStep [2]int) (Move, error) {
	v, move, err := s.findMove(runStep)
	if err != nil {
		return Move{}, err
	}
	step := graph.Step{Vertex: v, Index: runStep[1]}
	before, previousActivities := s.evaluator.CopyState(), s.activities
	described, err := s.applyMove(step, move, before)
	if err == nil {
		err = s.updateActivities()
	}
	if err != nil {
		return Move{}, err
	}
	s.history = append(s.history, step)
	if s.evaluator.SurvivorCount() > 1 {
		if s.isChordal() {
			s.recordActivationCauses(before)
		} else {
			described.Effect += " " + s.explainActivations(previousActivities)
		}
	}
	return described, nil
}

// replayRun brings the evaluator to the end of the run, and describes its moves.
func (s *stepper) replayRun(run [][2]int) (history []Move, err error) {
	if err := s.evaluator.Reset(); err != nil {
		return nil, err
	}
	if err := s.updateActivities(); err != nil {
		return nil, err
	}
	for _, step := range run {
		move, err := s.advance(step)
		if err != nil {
			return nil, err
		}
		history = append(history, move)
	}
	return history, nil
}

// describeMoves describes the moves of the survivor v, and leaves the evaluator in the state current.
func (s *stepper) describeMoves(v int, current graph.State, earlierMoveCount int) ([]Move, error) {
	moves, err := s.listMoves(v)
	if err == nil {
		err = checkCount("the move count of a state", graph.LowerBound, earlierMoveCount+len(moves), maxMoves)
	}
	if err != nil {
		return nil, err
	}
	described := make([]Move, len(moves))
	for index, move := range moves {
		if described[index], err = s.applyMove(graph.Step{Vertex: v, Index: index}, move, current); err != nil {
			return nil, err
		}
		if err := s.evaluator.Load(current); err != nil {
			return nil, err
		}
	}
	return described, nil
}

func (s *stepper) describePosition(run [][2]int, random *rand.Rand) (*Position, error) {
	history, err := s.replayRun(run)
	if err != nil {
		return nil, err
	}
	current := s.evaluator.CopyState()
	position := &Position{
		LabelName: s.nameLabels(), Vertices: make([]Status, len(current)), History: history, Leader: graph.None,
	}
	for i, move := range history {
		position.Vertices[move.Vertex].Explanation = fmt.Sprintf("Removed by move %d. %s", i+1, move.Effect)
	}
	labels := s.election.FormatLabels(current)
	for _, v := range s.order {
		if !current.IsAlive(v) {
			continue
		}
		moves, err := s.describeMoves(v, current, len(position.Moves))
		if err != nil {
			return nil, err
		}
		status := Status{IsAlive: true, Label: labels[v], Explanation: s.explainSurvivor(v, moves)}
		if len(moves) > 0 {
			status.Rate = s.activities[v].rate.String()
		}
		if s.isChordal() { // whose labels are the rates before the rate law
			status.Label = status.Rate
		}
		position.Vertices[s.graph.index(v)] = status
		position.Moves = append(position.Moves, moves...)
	}
	if s.isChordal() && s.evaluator.SurvivorCount() > 1 {
		s.addTwinClasses(position)
	}
	position.RandomMove = drawMove(position.Moves, random)
	switch survivors := current.ListSurvivors(); {
	case len(survivors) == 1:
		position.Leader = s.graph.index(survivors[0])
		position.Summary = "Vertex " + s.graph.Label(survivors[0]) + " is elected."
	case len(position.Moves) == 0:
		position.Summary = fmt.Sprintf("No leader: %d vertices survive, and none is active.", len(survivors))
	default:
		position.Summary = fmt.Sprintf("%d survivors, total rate %v", len(survivors), s.exitRate)
	}
	return position, nil
}

// drawMove returns each move with its probability, or nil if there is none.
func drawMove(moves []Move, random *rand.Rand) (drawn *Move) {
	remainder := random.Float64()
	for i := 0; i < len(moves) && remainder >= 0; i++ {
		drawn = &moves[i]
		remainder -= drawn.probability.Float64()
	}
	return drawn
}
