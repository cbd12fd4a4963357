package backend

import (
	"fmt"
	"math/rand/v2"
	"slices"

	"tggsolve/cmd/internal/job"
	"tggsolve/internal/traversal"
	"tggsolve/state"
	"tggsolve/state/chordal"
	"tggsolve/state/graph"
	"tggsolve/state/graphio"
	"tggsolve/state/polyominoid"
)

// An Analysis is what the page shows of a variant, apart from its solution.
// It has a Problem or a Position, unless the drawing is empty.
type Analysis struct {
	Name        string      `json:"name"`     // with the switches, the parameters and the rate law
	BaseName    string      `json:"baseName"` // without them
	Description string      `json:"description"`
	Condition   string      `json:"condition"` // when a vertex is active, if there are no switches to show it
	Switches    []Switch    `json:"switches"`
	Parameters  []Parameter `json:"parameters"`
	File        *Download   `json:"file,omitzero"` // nil if the rule set is built in
	Command     string      `json:"command"`
	Problem     *Problem    `json:"problem,omitzero"`
	Position    *Position   `json:"position,omitzero"`
}

// An analyzer describes one variant of a document.
type analyzer struct {
	document     Document
	variantIndex int
	graph        *drawnGraph // nil if the drawing is empty
	graphInfo    *GraphInfo
	output       *outputBuffer
}

func (a analyzer) variant() Variant { return a.document.Variants[a.variantIndex] }

// analyze also returns the stepper to solve, or nil if there is a problem or no graph.
func (a analyzer) analyze(seed uint64) (*Analysis, *stepper) {
	var run [][2]int
	if a.document.IsRunning && a.variantIndex == 0 {
		run = a.document.Run
	}
	var s *stepper
	rules, err := a.loadRules()
	analysis := &Analysis{Parameters: rules.declaredParameters}
	if err == nil {
		err = a.describeRules(analysis, rules)
	}
	if err == nil && a.graph != nil {
		s, err = newStepper(a.graph, a.variant(), rules)
	}
	if s != nil {
		analysis.Position, err = s.describePosition(run, rand.New(rand.NewPCG(seed, 0)))
		err = s.attributeError(err)
	}
	if err != nil {
		analysis.Problem = a.graph.describeProblem(err, len(run) > 0)
		return analysis, nil
	}
	return analysis, s
}

func (a analyzer) loadRules() (loadedRules, error) {
	defaultRules := chooseDefaultRules(a.document.Drawing, a.graph)
	return a.variant().loadRules(a.document.nameRulesFile(a.variantIndex), defaultRules, a.output)
}

// chooseDefaultRules does not depend on whether the drawing is valid, so that the rules stay while it is edited.
func chooseDefaultRules(drawing Drawing, g *drawnGraph) graph.RuleSet {
	switch drawing.Lattice {
	case graphio.Triangular.String():
		return state.Completed()
	case graphio.Square.String():
		return polyominoid.Rules()
	}
	if g != nil && (&traversal.Search{Graph: g.Graph}).CheckConnected(func(int) bool { return true }) == nil {
		if rules, err := g.ChooseDefaultRules(); err == nil {
			return rules
		}
	}
	return chordal.UniformRules()
}

// describeRules fills the fields of analysis that do not depend on a state. Its error is that of the rate law.
func (a analyzer) describeRules(analysis *Analysis, rules loadedRules) error {
	analysis.Name, analysis.BaseName, analysis.File = rules.GetName(), rules.baseName, rules.file
	analysis.Condition, analysis.Switches = builtInWordings[rules.RuleSet].condition, rules.listSwitches()
	analysis.Description = job.DescribeRules(rules.RuleSet)
	if a.document.HidesAnswers { // a description may call the rules uniform
		analysis.Description = rules.GetName()
	}
	options := []string{"--rules", rules.GetName()}
	if rules.file != nil {
		options = []string{"--rules", rules.file.Name}
	}
	for _, parameter := range rules.givenParameters {
		analysis.Name += fmt.Sprint(", ", parameter)
		options = append(options, "--param", parameter.String())
	}
	withRate, err := a.variant().addRateLaw(rules)
	if err != nil {
		return err
	}
	if rate := withRate.Rate; rate != graph.WeightRate {
		analysis.Name += fmt.Sprint(", rate ", rate)
		analysis.Description += fmt.Sprint(", at the rate ", rate)
		options = append(options, "--rate", rate.String())
	}
	if a.graphInfo != nil {
		words := slices.Concat([]string{"tggsolve", "exact"}, a.graphInfo.arguments, options)
		analysis.Command = job.FormatCommand(words)
	}
	return nil
}
