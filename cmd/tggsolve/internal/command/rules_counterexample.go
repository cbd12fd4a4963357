package command

import (
	"context"
	"fmt"
	"math/big"
	"slices"

	"tggsolve/cmd/tggsolve/internal/figure"
	"tggsolve/cmd/tggsolve/internal/report"
	"tggsolve/ctmc"
	"tggsolve/proofs/rulesearch"
	"tggsolve/solve"
	"tggsolve/state"
	"tggsolve/state/graph"
)

// A counterexample is a non-uniform graph with its solution. A nil pointer means that none was found.
type counterexample struct {
	*rulesearch.Counterexample
	probabilities []*big.Rat
}

func findCounterexample(ctx context.Context, rules *state.RuleSet) (*counterexample, error) {
	found, err := rulesearch.FindCounterexample(ctx, rules, graph.WeightRate)
	if found == nil {
		return nil, err
	}
	result, err := solve.Exact(ctx, ctmc.Model{Graph: found.Graph, Rules: rules}, solve.Options{})
	if err != nil {
		return nil, err
	}
	return &counterexample{Counterexample: found, probabilities: result.Probabilities}, nil
}

func (c *counterexample) buildBlocks(tree state.SpanningTree) []report.Block {
	exhaustiveScope := fmt.Sprintf("uniform on every induced TGG of up to %d vertices", rulesearch.MaxExhaustiveSize)
	if c == nil {
		return []report.Block{report.Note("A quick search found no non-uniform graph: the rules are " +
			exhaustiveScope + ". 'tggsolve census --partial' also solves the non-induced graphs.")}
	}
	introduction := "The rules are not uniform. A smallest induced counterexample"
	if !c.IsSmallest {
		introduction = "The rules are " + exhaustiveScope + ", but not in general. A counterexample"
	}
	least := slices.MinFunc(c.probabilities, (*big.Rat).Cmp)
	point := c.Graph.Point(slices.Index(c.probabilities, least))
	note := fmt.Sprintf("%s has the %d vertices %s, in axial coordinates. "+
		"It elects %v with probability %s, not 1/%[2]d:",
		introduction, c.Graph.Len(), formatPoints(c.Graph), point, least.RatString())
	picture := figure.FormatGridGraph(c.Graph.GridGraph, tree.HasEdge, point)
	return []report.Block{report.Note(note), report.Picture(picture)}
}

func (c *counterexample) buildJSON() report.Value {
	if c == nil {
		return report.Cell{}
	}
	probabilities := report.NewList(c.probabilities, func(p *big.Rat) report.Value { return report.NewRatCell(p, 0) })
	return newGraphObject(c.Graph).
		WithField("probabilities", probabilities).
		WithField("smallest", report.NewBoolCell(c.IsSmallest))
}
