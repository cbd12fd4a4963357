package backend

import (
	"errors"

	"tggsolve/state"
	"tggsolve/state/graph"
)

// A Problem is a reason why there is no answer, with what the page marks.
type Problem struct {
	Message  string  `json:"message"`
	Field    string  `json:"field,omitzero"` // "source", "rate" or "parameter", if the error is in that text
	Line     int     `json:"line,omitzero"`  // of the source, from 1
	Vertices []int   `json:"vertices"`
	Cycle    []int   `json:"cycle"`
	Gap      []int   `json:"gap"`           // two vertices that lack an edge or a path
	Hole     *Vertex `json:"hole,omitzero"` // a missing point
}

// A fieldError is an error in the text of a [Problem.Field].
type fieldError struct {
	field string
	error
}

func (e fieldError) Unwrap() error { return e.error }

// describeProblem accepts a nil g for an error that does not concern the graph.
// The command solves an election from its start, so it is no help if isWithinRun is set.
func (g *drawnGraph) describeProblem(err error, isWithinRun bool) *Problem {
	problem := &Problem{Message: explainLimit(err, !isWithinRun).Error()}
	if fieldErr, ok := errors.AsType[fieldError](err); ok {
		problem.Field = fieldErr.field
	} else if syntaxErr, ok := errors.AsType[*graph.SyntaxError](err); ok {
		problem.Field, problem.Line = "source", syntaxErr.Line
	}
	if shapeErr, ok := errors.AsType[*state.ShapeError](err); ok {
		problem.Message = shapeErr.FormatIn(g.Coords)
		if shapeErr.Kind == state.MissingPoint {
			problem.Hole = &Vertex{X: float64(shapeErr.A.X), Y: float64(shapeErr.A.Y)}
		} else {
			problem.Gap = []int{g.index(g.grid.FindVertex(shapeErr.A)), g.index(g.grid.FindVertex(shapeErr.B))}
		}
	} else if classErr, ok := errors.AsType[*graph.ClassError](err); ok {
		problem.Message = g.LabelError(err).Error()
		if witness := mapSlice(classErr.Vertices, g.index); len(witness) == 2 {
			problem.Gap = witness
		} else {
			problem.Cycle = witness
		}
	} else if ruleErr, ok := errors.AsType[*graph.RuleError](err); ok {
		problem.Message = g.LabelError(err).Error()
		if problem.Field == "rate" { // whose own message gives the weight and the degree
			problem.Message = ruleErr.Err.Error()
		}
		if ruleErr.Vertex != graph.None {
			problem.Vertices = []int{g.index(ruleErr.Vertex)}
		}
	}
	return problem
}
