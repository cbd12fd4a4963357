// Command oracle gives the library's odds for a model that a test has read off the page. It uses
// no code of the page's backend. It reads one model in JSON, and prints one result in JSON.
package main

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json/jsontext"
	"encoding/json/v2"
	"errors"
	"log"
	"maps"
	"os"
	"slices"

	"tggsolve/cmd/internal/job"
	"tggsolve/ctmc"
	"tggsolve/internal/compiled"
	"tggsolve/solve"
	"tggsolve/state"
	"tggsolve/state/graph"
	"tggsolve/state/graphio"
	"tggsolve/state/script"
)

type displayedModel struct {
	Graph      jsontext.Value    `json:"graph"` // in node-link form
	Lattice    string            `json:"lattice"`
	Rules      string            `json:"rules"`  // a built-in name, unless Script is set
	Script     string            `json:"script"` // its source
	Parameters map[string]string `json:"parameters"`
	Switched   []string          `json:"switched"`
	Rate       string            `json:"rate"`
	Removed    []string          `json:"removed"` // in the order of the run
	Labels     map[string]string `json:"labels"`  // the badges, after the run
}

type result struct {
	Probabilities map[string]string `json:"probabilities,omitzero"` // by the vertex's label
	Mean          string            `json:"mean,omitzero"`
	Error         string            `json:"error,omitzero"` // why the library rejects the model
}

func main() {
	var model displayedModel
	if err := json.UnmarshalRead(os.Stdin, &model, json.RejectUnknownMembers(true)); err != nil {
		log.Fatal(err)
	}
	solved, err := model.solve()
	if err != nil {
		solved.Error = err.Error()
	}
	if err := json.MarshalWrite(os.Stdout, solved); err != nil {
		log.Fatal(err)
	}
}

func (m displayedModel) solve() (result, error) {
	lattice := map[string]graphio.Lattice{"square": graphio.Square, "none": graphio.NoLattice}[m.Lattice]
	options := graphio.Options{Lattice: lattice, AllowsHoles: m.Script != ""}
	input, inputErr := graphio.Decode("graph.json", bytes.NewReader(m.Graph), options)
	rules, rulesErr := m.loadRules()
	rate, rateErr := script.ParseRate(cmp.Or(m.Rate, "weight"))
	if err := errors.Join(inputErr, rulesErr, rateErr); err != nil {
		return result{}, err
	}
	j, err := job.New(input, job.Variant{Rules: rules, Rate: rate})
	if err != nil {
		return result{}, err
	}
	model, err := m.findHistory(input, j.Model())
	if err != nil {
		return result{}, err
	}
	solution, err := solve.Exact(context.Background(), model, solve.Options{Engine: solve.States})
	if err != nil {
		return result{}, err
	}
	solved := result{Probabilities: map[string]string{}, Mean: solution.Mean.RatString()}
	for v, probability := range solution.Probabilities {
		solved.Probabilities[input.Label(v)] = probability.RatString()
	}
	return solved, nil
}

func (m displayedModel) loadRules() (graph.RuleSet, error) {
	if m.Script != "" {
		return m.loadScript()
	}
	rules, isBuiltIn := graphio.FindRules(m.Rules)
	if !isBuiltIn {
		return nil, errors.New("the rule set " + m.Rules + " does not exist")
	}
	base, isTable := rules.(*state.RuleSet)
	if !isTable || len(m.Switched) == 0 {
		return rules, nil
	}
	offered := base
	if base == state.Printed() {
		offered = state.Completed()
	}
	return state.NewRuleSet("switched", slices.DeleteFunc(slices.Clone(offered.Rules()), func(rule state.Rule) bool {
		return slices.Contains(base.Rules(), rule) == slices.Contains(m.Switched, rule.Name)
	}))
}

func (m displayedModel) loadScript() (graph.RuleSet, error) {
	rules, err := script.Parse("rules.star", m.Script)
	if err != nil {
		return nil, err
	}
	var parameters []script.Parameter
	for name, text := range m.Parameters {
		value, err := script.ParseNumber(text)
		if err != nil {
			return nil, err
		}
		parameters = append(parameters, script.Parameter{Name: name, Value: value})
	}
	return rules.WithParameters(parameters...)
}

// listBadges returns what the page shows on each survivor: its label, or its rate under the rules chordal.
func (m displayedModel) listBadges(
	input graphio.Input, election *ctmc.Election, evaluator *compiled.Evaluator,
) map[string]string {
	badges, current := map[string]string{}, evaluator.CopyState()
	for _, v := range current.ListSurvivors() {
		if m.Rules != "chordal" {
			badges[input.Label(v)] = election.FormatLabels(current)[v]
			continue
		}
		var rate graph.Fraction
		moves, _ := evaluator.ListMoves(v) // the solver reports an error
		for _, move := range moves {
			rate = rate.Add(move.Rate)
			badges[input.Label(v)] = rate.String()
		}
	}
	return badges
}

// findHistory extends the history of model to one that removes the displayed vertices and gives the displayed badges.
func (m displayedModel) findHistory(input graphio.Input, model ctmc.Model) (ctmc.Model, error) {
	election, err := model.Compile()
	if err != nil {
		return model, err
	}
	evaluator := election.NewEvaluator()
	if err := evaluator.Reset(); err != nil {
		return model, err
	}
	errNoRun := errors.New("no run leads to the displayed state")
	if len(model.History) == len(m.Removed) {
		if len(m.Removed) > 0 && !maps.Equal(m.Labels, m.listBadges(input, election, evaluator)) {
			return model, errNoRun
		}
		return model, nil
	}
	order := input.Order()
	v := order[slices.IndexFunc(order, func(v int) bool { return input.Label(v) == m.Removed[len(model.History)] })]
	moves, err := evaluator.ListMoves(v)
	for index := range moves {
		extended := model
		extended.History = append(slices.Clone(model.History), graph.Step{Vertex: v, Index: index})
		if found, err := m.findHistory(input, extended); err == nil {
			return found, nil
		}
	}
	return model, cmp.Or(err, errNoRun)
}
