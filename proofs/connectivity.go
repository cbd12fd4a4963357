package proofs

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"tggsolve/ctmc"
	"tggsolve/internal/traversal"
	"tggsolve/state/graph"
)

// checkConnectivity visits the states in the order of their layers, so the first
// disconnected one ends a shortest run.
func (c *checker) checkConnectivity(ctx context.Context) error {
	var predecessors []int // by state: one from which it is reached
	var survivorSums []int // by state; the difference along a transition is the removed vertex
	search := traversal.Search{Graph: c.model.Graph}
	for node, err := range ctmc.IterateStates(ctx, c.model, c.chooseEnumerationOptions(1)) {
		if err != nil {
			return err
		}
		labels := node.GetState()
		survivors := labels.ListSurvivors()
		survivorSum, predecessor := 0, 0
		for _, v := range survivors {
			survivorSum += v
		}
		if len(node.Incoming) > 0 {
			predecessor = node.Incoming[0].Source
		}
		survivorSums = append(survivorSums, survivorSum)
		predecessors = append(predecessors, predecessor)
		gap, isDisconnected := errors.AsType[*graph.ClassError](search.CheckConnected(labels.IsAlive))
		if !isDisconnected {
			continue
		}
		witness := &Witness{Survivors: survivors, Marked: gap.Vertices}
		for index := node.Index; index > 0; index = predecessors[index] {
			witness.Run = append(witness.Run, survivorSums[predecessors[index]]-survivorSums[index])
		}
		slices.Reverse(witness.Run)
		detail := fmt.Sprintf("a shortest run removes %s, and then no path joins %s and %s",
			c.formatVertices(witness.Run), c.formatVertex(gap.Vertices[0]), c.formatVertex(gap.Vertices[1]))
		c.verdicts[ClaimConnectivity] = newFailure(detail, witness)
		return nil
	}
	c.verdicts[ClaimConnectivity] = newSuccess(formatReachableScope(len(predecessors)))
	return nil
}

// A cutDetector finds whether some move disconnects the survivors. It is not safe for concurrent use.
type cutDetector struct {
	search    traversal.Search
	isChecked map[uint64]bool // by the survivors after a move, in a graph of up to 64 vertices
	hasCut    bool
}

func newCutDetector(g graph.Graph) *cutDetector {
	return &cutDetector{search: traversal.Search{Graph: g}, isChecked: map[uint64]bool{}}
}

func (d *cutDetector) observeMove(s *graph.View, removed int) {
	if d.hasCut {
		return
	}
	if survivors := s.Survivors(); len(survivors) == 1 {
		key := survivors[0] &^ (1 << removed)
		if d.isChecked[key] {
			return
		}
		d.isChecked[key] = true
	}
	d.hasCut = d.search.CheckConnected(func(v int) bool { return v != removed && s.IsAlive(v) }) != nil
}
