package result

import (
	"fmt"
	"math/big"
	"slices"

	"tggsolve/cmd/tggsolve/internal/figure"
	"tggsolve/cmd/tggsolve/internal/report"
	"tggsolve/proofs/rulesearch"
	"tggsolve/state"
)

// A Counterexample is a non-uniform graph with its solution. A nil pointer means that none was found.
type Counterexample struct {
	*rulesearch.Counterexample
	Probabilities []*big.Rat
}

func (c *Counterexample) buildSections(tree state.SpanningTree) []report.Section {
	exhaustiveScope := fmt.Sprintf("uniform on every induced TGG of up to %d vertices", rulesearch.MaxExhaustiveSize)
	if c == nil {
		return []report.Section{report.Note("A quick search found no non-uniform graph: the rules are " +
			exhaustiveScope + ". 'tggsolve census --partial' also solves the non-induced graphs.")}
	}
	introduction := "The rules are not uniform. A smallest induced counterexample"
	if !c.IsSmallest {
		introduction = "The rules are " + exhaustiveScope + ", but not in general. A counterexample"
	}
	least := slices.MinFunc(c.Probabilities, (*big.Rat).Cmp)
	point := c.Graph.Point(slices.Index(c.Probabilities, least))
	note := fmt.Sprintf("%s has the %d vertices %s, in axial coordinates. "+
		"It elects %v with probability %s, not 1/%[2]d:",
		introduction, c.Graph.Len(), formatPoints(c.Graph), point, least.RatString())
	picture := figure.FormatGridGraph(c.Graph.GridGraph, tree.HasEdge, point)
	return []report.Section{report.Note(note), report.Picture(picture)}
}

func (c *Counterexample) buildJSON() report.Value {
	if c == nil {
		return report.Cell{}
	}
	probabilities := report.NewList(c.Probabilities, func(p *big.Rat) report.Value { return report.NewRatCell(p, 0) })
	return newTGGObject(c.Graph).
		WithField("probabilities", probabilities).
		WithField("smallest", report.NewBoolCell(c.IsSmallest))
}
