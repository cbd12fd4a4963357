package command

import (
	"errors"

	"tggsolve/ctmc"
	"tggsolve/state/graph"
	"tggsolve/state/graphio"
)

// A job is one graph under one rule set and rate law.
type job struct {
	graphio.Input
	model ctmc.Model // its Graph and Weights are those of Input, and its Rules is not nil
}

// newJob applies a variant, which is a model without a graph, to an input. If
// variant.Rules is nil, the graph decides the rule set.
func newJob(input graphio.Input, variant ctmc.Model) (job, error) {
	j := job{Input: input, model: variant}
	j.model.Graph = input.Graph
	j.model.Weights = input.Weights
	if variant.Rules != nil {
		j.model.Rules = bindRules(variant.Rules, input)
		return j, nil
	}
	var err error
	j.model.Rules, err = input.ChooseDefaultRules()
	return j, j.locateError(err)
}

// locateError prefixes err with the graph's name, and names the vertices of a
// [*graph.ClassError] with the user's labels. It returns nil for nil.
func (j job) locateError(err error) error {
	if err == nil {
		return nil
	}
	return &graph.SyntaxError{File: j.Name, Err: j.LabelError(err)}
}

// locateClassError is locateError for a [*graph.ClassError] or a [*graph.RuleError], which name
// vertices. It returns any other error unchanged.
func (j job) locateClassError(err error) error {
	if _, isRuleError := errors.AsType[*graph.RuleError](err); isRuleError {
		return j.locateError(err)
	}
	if _, isClassError := errors.AsType[*graph.ClassError](err); isClassError {
		return j.locateError(err)
	}
	return err
}

func listModels(jobs []job) []ctmc.Model {
	models := make([]ctmc.Model, len(jobs))
	for i, j := range jobs {
		models[i] = j.model
	}
	return models
}
