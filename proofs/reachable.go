package proofs

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"tggsolve/internal/numeral"
	"tggsolve/internal/subtrees"
	"tggsolve/state"
	"tggsolve/state/graph"
)

func (c *checker) checkReachableStates(ctx context.Context) error {
	summary, err := c.summarizeReachableStates(ctx)
	if err != nil {
		return err
	}
	c.decideClaim(ClaimTermination, func() Verdict {
		if found := summary.counterexamples[deadlock]; found.state != nil {
			return newFailure(fmt.Sprintf("a run can stop with %d survivors", found.survivorCount), found.newWitness())
		}
		return newSuccess(summary.formatScope())
	})
	c.decideClaim(ClaimClosure, func() Verdict { return c.checkClosure(summary) })
	c.decideClaim(claimSpanningTree, func() Verdict { return c.checkTransferEdges(summary) })
	c.decideClaim(claimUniqueTree, func() Verdict { return c.checkUniqueTree(summary) })
	c.decideClaim(claimLeaves, func() Verdict { return c.checkLeaves(summary) })
	c.decideClaim(claimSubtrees, func() Verdict { return c.checkSubtrees(summary) })
	return nil
}

func (s *reachabilitySummary) formatScope() string {
	return formatReachableScope(int(s.size.States.Int64()))
}

func formatReachableScope(stateCount int) string {
	return "in all " + numeral.FormatPlural(stateCount, "reachable state", "reachable states")
}

func (c *checker) checkClosure(summary *reachabilitySummary) Verdict {
	found := summary.counterexamples[invalidGraph]
	if found.state == nil {
		return newSuccess(summary.formatScope())
	}
	detail := found.cause.Error()
	if shapeErr, ok := errors.AsType[*state.ShapeError](found.cause); ok {
		detail = shapeErr.FormatIn(c.options.Coords)
	}
	if classErr, ok := errors.AsType[*graph.ClassError](found.cause); ok {
		detail = classErr.FormatWithLabels(c.formatVertex)
	}
	return newFailure("in a reachable state, "+detail, found.newWitness())
}

func (c *checker) checkTransferEdges(summary *reachabilitySummary) Verdict {
	for _, edge := range summary.transferEdges {
		if !c.tree.HasEdge(edge[0], edge[1]) {
			detail := fmt.Sprintf("weight can cross %s, which is not in the tree", c.formatEdge(edge[0], edge[1]))
			return newFailure(detail, &Witness{Marked: edge[:]})
		}
	}
	for v := 1; v < len(c.tree.Parent); v++ {
		parent := int(c.tree.Parent[v])
		edge := [2]int{min(v, parent), max(v, parent)}
		if _, isTransferEdge := slices.BinarySearchFunc(summary.transferEdges, edge, compareEdges); !isTransferEdge {
			detail := "no weight ever crosses the tree edge " + c.formatEdge(edge[0], edge[1])
			return newFailure(detail, &Witness{Marked: edge[:]})
		}
	}
	transitionCount := int(summary.size.Transitions.Int64())
	return newSuccess("over all " + numeral.FormatPlural(transitionCount, "transition", "transitions"))
}

// checkUniqueTree uses the fact that a run that elects a leader sends weights across a spanning tree.
func (c *checker) checkUniqueTree(summary *reachabilitySummary) Verdict {
	if found := summary.counterexamples[deadlock]; found.state != nil {
		detail := fmt.Sprintf("a run can stop with %d survivors, so its edges do not span", found.survivorCount)
		return newFailure(detail, found.newWitness())
	}
	edgeCount, treeEdgeCount := len(summary.transferEdges), c.model.Graph.Len()-1
	if edgeCount != treeEdgeCount {
		detail := fmt.Sprintf("the runs use %d edges in total, and one tree has %d", edgeCount, treeEdgeCount)
		return newFailure(detail, &Witness{})
	}
	return newSuccess("every run elects a leader, over the same " + numeral.FormatPlural(edgeCount, "edge", "edges"))
}

func (c *checker) checkLeaves(summary *reachabilitySummary) Verdict {
	found := summary.counterexamples[activityMismatch]
	if found.state == nil {
		return newSuccess(summary.formatScope())
	}
	mismatch := "a leaf but not active"
	if found.isActive {
		mismatch = "active but not a leaf"
	}
	detail := fmt.Sprintf("%s is %s, with %d survivors", c.formatVertex(found.vertex), mismatch, found.survivorCount)
	return newFailure(detail, found.newWitness(found.vertex))
}

func (c *checker) checkSubtrees(summary *reachabilitySummary) Verdict {
	if found := summary.counterexamples[nonSubtree]; found.state != nil {
		return newFailure("the survivors of a reachable state are not a subtree", found.newWitness())
	}
	subtreeCount, _ := subtrees.Count(c.tree)
	stateCount := summary.size.States
	if subtreeCount.Cmp(stateCount) != 0 {
		detail := fmt.Sprintf("%s states, but %s subtrees",
			numeral.FormatCount(stateCount), numeral.FormatCount(subtreeCount))
		return newFailure(detail, nil)
	}
	return newSuccess(numeral.FormatCount(stateCount) + " of each")
}
