package backend

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"

	"tggsolve/cmd/internal/wording"
	"tggsolve/internal/traversal"
	"tggsolve/state"
	"tggsolve/state/chordal"
	"tggsolve/state/graph"
	"tggsolve/state/graphio"
	"tggsolve/state/polyominoid"
)

// An Analysis is what the page shows of a document, apart from the answers.
type Analysis struct {
	Labels    []string          `json:"labels"`
	Order     []int             `json:"order"` // in which the command lists the vertices
	Downloads []Download        `json:"downloads"`
	Variants  []VariantAnalysis `json:"variants"`
}

// A VariantAnalysis has a Problem or a Position, unless the drawing is empty.
type VariantAnalysis struct {
	Name        string    `json:"name"`
	BaseName    string    `json:"baseName"`
	Changes     string    `json:"changes"` // from the base, as in "edited, rate constant"
	Description string    `json:"description"`
	Switches    []Switch  `json:"switches"`
	Command     string    `json:"command"`
	Problem     *Problem  `json:"problem,omitzero"`
	Position    *Position `json:"position,omitzero"`
}

// A Problem is a reason why there is no answer, with what the page marks.
type Problem struct {
	Message  string  `json:"message"`
	Field    string  `json:"field,omitzero"` // "source" or "rate", if the error is in that text
	Line     int     `json:"line,omitzero"`  // of the source, from 1
	Vertices []int   `json:"vertices"`
	Cycle    []int   `json:"cycle"`
	Gap      []int   `json:"gap"`           // two vertices that lack an edge or a path
	Hole     *Vertex `json:"hole,omitzero"` // a missing point
}

// analyzeDocument also returns a job for each variant that is to be solved, or nil if it has a problem.
func analyzeDocument(document Document, seed uint64) (analysis Analysis, jobs []*job, err error) {
	var g *drawnGraph
	var graphArguments []string
	if len(document.Drawing.Vertices) > 0 {
		if g, err = document.Drawing.buildGraph(); err != nil {
			return Analysis{}, nil, err
		}
		var file Download
		if file, graphArguments, err = g.writeGraphFile(); err != nil {
			return Analysis{}, nil, err
		}
		analysis = Analysis{
			Labels: mapSlice(g.vertices, g.Label), Order: mapSlice(g.Order(), g.index), Downloads: []Download{file},
		}
	}
	for i, variant := range document.Variants {
		var result VariantAnalysis
		rules, err := variant.loadRules(chooseDefaultRules(document.Drawing, g))
		if err == nil {
			result = analysis.describeVariant(variant, rules, graphArguments)
		}
		var j *job
		if err == nil && g != nil {
			j, err = newJob(g, variant, rules)
		}
		if j != nil {
			var run [][2]int
			if document.IsRunning && i == 0 {
				run = document.Run
			}
			result.Position, err = j.describePosition(run, rand.New(rand.NewPCG(seed, 0)))
		}
		if err != nil {
			j, result.Problem = nil, g.describeProblem(err)
		}
		analysis.Variants = append(analysis.Variants, result)
		if i == 0 || !document.IsRunning {
			jobs = append(jobs, j)
		}
	}
	return analysis, jobs, nil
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

// describeVariant adds the variant's rule file, if it has one, to the downloads.
func (a *Analysis) describeVariant(variant Variant, rules loadedRules, graphArguments []string) VariantAnalysis {
	result := VariantAnalysis{
		Name: rules.GetName(), Description: wording.DescribeRules(rules.RuleSet), Switches: rules.listSwitches(),
	}
	var changes []string
	if rules.GetName() != rules.baseName {
		changes = append(changes, "edited")
	}
	rulesArgument := rules.GetName()
	if rules.file != nil {
		file := *rules.file
		if len(a.Variants) > 0 {
			file.Name = "other-" + file.Name
		}
		a.Downloads = append(a.Downloads, file)
		rulesArgument = file.Name
	}
	arguments := slices.Concat([]string{"tggsolve", "exact"}, graphArguments, []string{"--rules", rulesArgument})
	if rate, err := variant.parseRate(); err == nil && rate != graph.WeightRate {
		result.Name += fmt.Sprint(", rate ", rate)
		changes = append(changes, fmt.Sprint("rate ", rate))
		arguments = append(arguments, "--rate", rate.String())
	}
	result.BaseName, result.Changes = rules.baseName, formatList(changes, "")
	if graphArguments != nil {
		result.Command = formatCommand(arguments)
	}
	return result
}

// describeProblem accepts a nil g for an error that does not concern the graph.
func (g *drawnGraph) describeProblem(err error) *Problem {
	problem := &Problem{Message: addCommandHint(err).Error()}
	if syntaxErr, ok := errors.AsType[*graph.SyntaxError](err); ok {
		problem.Field, problem.Line = "source", syntaxErr.Line
	}
	if _, ok := errors.AsType[rateError](err); ok {
		problem.Field = "rate"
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
		if ruleErr.Vertex != graph.None {
			problem.Vertices = []int{g.index(ruleErr.Vertex)}
		}
	}
	return problem
}
