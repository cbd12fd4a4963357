// Package job pairs a graph with a rule set, and holds the names, sentences and
// number formats that the command and the browser page share.
package job

import (
	"errors"
	"fmt"

	"tggsolve/ctmc"
	"tggsolve/internal/scripting"
	"tggsolve/state/graph"
	"tggsolve/state/graphio"
)

// A Job is one graph under one variant, whose Rules is not nil.
type Job struct {
	graphio.Input
	Variant
}

// New applies variant to input. If variant.Rules is nil, the graph's class decides the rule set.
func New(input graphio.Input, variant Variant) (Job, error) {
	j := Job{Input: input, Variant: variant}
	if variant.IsScript() && input.HasPoints() {
		// A script sees the order and the coordinates in which results list the vertices.
		j.Rules = scripting.BindVertices(variant.Rules, input.Order(), input.Point)
	}
	if variant.Rules != nil {
		return j, nil
	}
	var err error
	j.Rules, err = input.ChooseDefaultRules()
	return j, j.LocateError(err)
}

// Model returns the model to solve.
func (j Job) Model() ctmc.Model {
	return ctmc.Model{Graph: j.Graph, Rules: j.Rules, Rate: j.Rate, Weights: j.Weights}
}

// LocateError prefixes err with the graph's name, and replaces the indexes
// of vertices in its message by the user's names. It returns nil for nil, and adds no second prefix.
func (j Job) LocateError(err error) error {
	located, isLocated := errors.AsType[*graph.SyntaxError](err)
	if err == nil || isLocated && located.File == j.Name {
		return err
	}
	return &graph.SyntaxError{File: j.Name, Err: j.LabelError(err)}
}

// LocateVertexError is LocateError for the errors that name vertices: a [*graph.ClassError]
// and a [*graph.RuleError]. It returns any other error unchanged.
func (j Job) LocateVertexError(err error) error {
	_, isRuleError := errors.AsType[*graph.RuleError](err)
	_, isClassError := errors.AsType[*graph.ClassError](err)
	if isRuleError || isClassError {
		return j.LocateError(err)
	}
	return err
}

// FormatName returns the graph's name, with the seed if it is a random shape.
func (j Job) FormatName() string {
	if j.Seed == nil {
		return j.Name
	}
	return fmt.Sprintf("%s (seed %d)", j.Name, *j.Seed)
}

// CoordinateSystem returns "axial", "offset" or "cartesian", or "" if the vertices have no coordinates.
func (j Job) CoordinateSystem() string {
	lattice, ok := j.Lattice()
	switch {
	case !ok:
		return ""
	case lattice == graphio.Square:
		return "cartesian"
	}
	return j.Coords.String()
}

// SumWeights returns the sum of the initial weights, or 0 if the input gave none.
func (j Job) SumWeights() (total int64) {
	for _, weight := range j.Weights {
		total += int64(weight)
	}
	return total
}

// ListVariants returns the variant of each job.
func ListVariants(jobs []Job) []Variant {
	variants := make([]Variant, len(jobs))
	for i, j := range jobs {
		variants[i] = j.Variant
	}
	return variants
}

// IsLimitError reports whether err says that a job exceeds a limit.
func IsLimitError(err error) bool {
	_, isLimit := errors.AsType[*graph.LimitError](err)
	return isLimit
}
