package backend

import (
	"errors"
	"fmt"
	"slices"

	"tggsolve/cmd/internal/job"
	"tggsolve/ctmc"
	"tggsolve/internal/compiled"
	"tggsolve/state"
	"tggsolve/state/graph"
	"tggsolve/state/graphio"
)

var errInvalidStep = errors.New("the rules do not allow that move")

// A stepper runs a variant on a graph, one move at a time.
type stepper struct {
	graph     *drawnGraph
	order     []int // of the results, which is also a script's numbering
	rules     loadedRules
	job       job.Job
	election  *ctmc.Election
	evaluator *compiled.Evaluator
	history   []graph.Step

	activities       []activity       // by vertex, in the present state of the run
	exitRate         graph.Fraction   // the sum of their rates
	activationCauses map[int]string   // under the rules chordal: why a vertex that was inactive has its rate
	survivingGrid    *state.GridGraph // at the end of the run; nil until it is needed
}

// An activity sums up the moves of one vertex.
type activity struct {
	rate      graph.Fraction
	moveCount int
	moveName  string // of the first
}

func (a activity) isActive() bool { return a.moveCount > 0 }

func newStepper(g *drawnGraph, variant Variant, rules loadedRules) (*stepper, error) {
	withRate, err := variant.addRateLaw(rules)
	if err != nil {
		return nil, err
	}
	s := &stepper{graph: g, order: g.Order(), rules: rules, activationCauses: map[int]string{}}
	if s.job, err = job.New(g.Input, withRate); err != nil {
		return nil, err
	}
	defective, isDefective := g.Graph.(*graphio.DefectiveGraph)
	if isDefective && (!s.job.IsScript() || defective.Defect.Kind == state.Disconnected) {
		return nil, defective.Defect
	}
	if s.election, err = s.job.Model().Compile(); err != nil {
		return nil, s.attributeCompileError(err)
	}
	s.evaluator = s.election.NewEvaluator()
	return s, nil
}

// attributeCompileError blames the rate law if the model compiles without it.
func (s *stepper) attributeCompileError(err error) error {
	model := s.job.Model()
	model.Rate = graph.WeightRate
	if _, otherErr := model.Compile(); otherErr != nil {
		return otherErr
	}
	return fieldError{"rate", err}
}

// attributeError blames a rate expression for a failure during the election. A rule set that allows one cannot fail.
func (s *stepper) attributeError(err error) error {
	if err == nil || s.job.Rate.IsBuiltIn() || job.IsLimitError(err) {
		return err
	}
	return fieldError{"rate", err}
}

// buildModel returns the election from the present state.
func (s *stepper) buildModel() ctmc.Model {
	model := s.job.Model()
	model.History = s.history
	return model
}

// listMoves returns the moves of v, or none if it is removed.
func (s *stepper) listMoves(v int) ([]graph.Move, error) {
	if !s.evaluator.IsAlive(v) {
		return nil, nil
	}
	moves, err := s.evaluator.ListMoves(v)
	return slices.Clone(moves), err
}

// findMove returns the vertex and the move of an element of [Document.Run].
func (s *stepper) findMove(step [2]int) (v int, move graph.Move, err error) {
	v, index := s.graph.vertices[step[0]], step[1]
	moves, err := s.listMoves(v)
	if err != nil {
		return v, move, err
	}
	if index < 0 || index >= len(moves) {
		stepNumber := s.graph.Graph.Len() - s.evaluator.SurvivorCount() + 1
		return v, move, fmt.Errorf("move %d removes vertex %s: %w", stepNumber, s.graph.Label(v), errInvalidStep)
	}
	return v, moves[index], nil
}

// applyStep makes the move of an element of [Document.Run].
func (s *stepper) applyStep(step [2]int) error {
	v, move, err := s.findMove(step)
	if err != nil {
		return err
	}
	return s.evaluator.Apply(v, int(move.Choice))
}

// updateActivities replaces s.activities and s.exitRate. It leaves the previous slice unchanged.
func (s *stepper) updateActivities() error {
	s.activities, s.exitRate = make([]activity, len(s.order)), graph.Fraction{}
	for _, v := range s.order {
		if !s.evaluator.IsAlive(v) {
			continue
		}
		moves, err := s.evaluator.ListMoves(v)
		if err != nil {
			return err
		}
		if len(moves) == 0 {
			continue
		}
		for _, move := range moves {
			s.activities[v].rate = s.activities[v].rate.Add(move.Rate)
		}
		s.exitRate = s.exitRate.Add(s.activities[v].rate)
		transition, err := s.evaluator.DescribeMove(v, moves[0])
		if err != nil {
			return err
		}
		s.activities[v].moveCount, s.activities[v].moveName = len(moves), transition.Name
	}
	return nil
}

// listNeighbors returns the surviving neighbours of v.
func (s *stepper) listNeighbors(v int) (neighbors []int) {
	for _, u := range s.graph.Graph.AppendNeighbors(nil, v) {
		if s.evaluator.IsAlive(int(u)) {
			neighbors = append(neighbors, int(u))
		}
	}
	return neighbors
}

// listRelabelled returns the survivors whose labels differ from those in before.
func (s *stepper) listRelabelled(before graph.State) (relabelled []int) {
	for _, v := range s.order {
		if s.evaluator.IsAlive(v) && s.evaluator.Label(v) != before[v] {
			relabelled = append(relabelled, v)
		}
	}
	return relabelled
}

func (s *stepper) formatLabel(v int) string { return s.election.FormatOneLabel(s.evaluator.Label(v)) }

// nameLabels returns what a label means under the rules.
func (s *stepper) nameLabels() string {
	switch {
	case s.isChordal():
		return "rate"
	case s.election.FormatLabel != nil:
		return "label"
	}
	return "weight"
}
