package proofs

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"tggsolve/internal/limits"
	"tggsolve/internal/numeral"
	"tggsolve/state"
	"tggsolve/state/graph"
)

const (
	// maxCycleWork bounds the enumeration of cycles, in crossing tests.
	maxCycleWork = 200_000_000
	// pathExtensionWork is the cost of extending a path by one vertex, in crossing tests.
	pathExtensionWork = 16
	// maxVerticesForCycles bounds the checks that take quadratic time even without a cycle.
	maxVerticesForCycles = 2000
)

// A cycleSummary holds what the simple cycles of a grid graph enclose.
type cycleSummary struct {
	cycleCount     int
	enclosedPoints map[state.Point]bool
	requiredEdges  map[state.Edge]bool
	oddCycle       cycle // the shortest that some line intersects an odd number of times
}

// A cycleEnumerator visits each simple cycle once: from its least vertex, in one of its two directions.
type cycleEnumerator struct {
	cycleSummary
	graph    *state.GridGraph
	interior interiorDefinition
	path     cycle
	isOnPath []bool
	work     int
}

func summarizeCycles(ctx context.Context, g *state.GridGraph, interior interiorDefinition) (*cycleSummary, error) {
	const quantity = "the vertex count for enumerating every cycle"
	err := limits.Check(graph.Size, quantity, graph.ExactAmount, float64(g.Len()), maxVerticesForCycles)
	if err != nil {
		return nil, err
	}
	e := &cycleEnumerator{
		enclosedPoints: map[state.Point]bool{},
		requiredEdges:  map[state.Edge]bool{},
		graph:          g,
		interior:       interior,
		isOnPath:       make([]bool, g.Len()),
	}
	for start := range g.Len() {
		e.extendPath(start, start)
		if e.work > maxCycleWork {
			return nil, &graph.LimitError{
				Resource: graph.Work, Quantity: "the step count for enumerating every cycle", Limit: maxCycleWork,
			}
		}
		if ctx.Err() != nil {
			return nil, context.Cause(ctx)
		}
	}
	return &e.cycleSummary, nil
}

func (e *cycleEnumerator) extendPath(start, v int) {
	e.work += pathExtensionWork
	e.path = append(e.path, e.graph.Point(v))
	e.isOnPath[v] = true
	for d := state.E; d < state.DirectionCount && e.work <= maxCycleWork; d++ {
		switch u := e.graph.Neighbor(v, d); {
		case !e.graph.IncidentEdges(v).Has(d) || u < start:
		case u == start && len(e.path) > 2 && e.path[1].Compare(e.graph.Point(v)) < 0:
			e.addCycle(e.path)
		case !e.isOnPath[u]:
			e.extendPath(start, u)
		}
	}
	e.path = e.path[:len(e.path)-1]
	e.isOnPath[v] = false
}

// addCycle records what c encloses within its bounding box.
func (e *cycleEnumerator) addCycle(c cycle) {
	e.cycleCount++
	compareY := func(a, b state.Point) int { return cmp.Compare(a.Y, b.Y) }
	minX, maxX := c[0].X-1, slices.MaxFunc(c, state.Point.Compare).X
	minY, maxY := slices.MinFunc(c, compareY).Y, slices.MaxFunc(c, compareY).Y
	const testsPerPoint = 4
	e.work += testsPerPoint * len(c) * (maxX - minX + 1) * (maxY - minY + 1)
	for y := minY; y <= maxY && e.work <= maxCycleWork; y++ {
		if e.interior.countIntersections(c, y)%2 == 1 && (e.oddCycle == nil || len(c) < len(e.oddCycle)) {
			e.oddCycle = slices.Clone(c)
		}
		for x := minX; x <= maxX; x++ {
			e.testPoint(c, state.Point{X: x, Y: y})
		}
	}
}

// testPoint records whether c encloses point, and each of its edges to a later point.
func (e *cycleEnumerator) testPoint(c cycle, point state.Point) {
	index := slices.Index(c, point)
	if index < 0 && e.interior.containsPoint(c, point) {
		e.enclosedPoints[point] = true
	}
	for _, d := range [...]state.Direction{state.NE, state.E, state.SE} {
		edge := state.Edge{A: point, B: point.Step(d)}
		isOnCycle := index >= 0 && (c[(index+1)%len(c)] == edge.B || c[(index+len(c)-1)%len(c)] == edge.B)
		if !isOnCycle && e.interior.requiresEdge(c, edge) {
			e.requiredEdges[edge] = true
		}
	}
}

// hasHole applies the third condition of Definition 2.2.
func (s *cycleSummary) hasHole(g *state.GridGraph) bool {
	for point := range s.enclosedPoints {
		if g.FindVertex(point) == graph.None {
			return true
		}
	}
	for edge := range s.requiredEdges {
		d, _ := edge.A.FindDirection(edge.B)
		if v := g.FindVertex(edge.A); v == graph.None || !g.IncidentEdges(v).Has(d) {
			return true
		}
	}
	return false
}

func (c *checker) checkCycleClaims(ctx context.Context) error {
	summary, err := summarizeCycles(ctx, c.tgg.GridGraph, correctedInterior)
	if err != nil {
		return err
	}
	c.decideClaim(claimHoles, func() Verdict { return c.checkHoles(summary) })
	c.decideClaim(claimCrossings, func() Verdict { return c.checkCrossings(summary) })
	return nil
}

// checkHoles checks Definition 2.2 in both directions. The cycles must find no hole, and removing
// a vertex or an edge must create one by Euler's formula exactly if some cycle encloses it.
func (c *checker) checkHoles(summary *cycleSummary) Verdict {
	g := c.tgg.GridGraph
	if summary.hasHole(g) {
		return newFailure("the cycles find a hole, and Euler's formula does not", &Witness{})
	}
	isMismatch := func(subgraph *state.GridGraph, isEnclosed bool) bool {
		_, err := subgraph.ValidateTGG()
		shapeErr, isInvalid := errors.AsType[*state.ShapeError](err)
		return isInvalid != isEnclosed && (!isInvalid || shapeErr.Kind != state.Disconnected)
	}
	const mismatch = "the two tests differ on the graph without "
	for v, point := range g.Points() {
		if isMismatch(g.InduceSubgraph(func(u int) bool { return u != v }), summary.enclosedPoints[point]) {
			return newFailure(mismatch+c.formatVertex(v), &Witness{Marked: []int{v}})
		}
	}
	for v, d := range g.IterateEdges() {
		if isMismatch(g.RemoveEdge(v, d), summary.requiredEdges[g.Edge(v, d)]) {
			u := g.Neighbor(v, d)
			return newFailure(mismatch+c.formatEdge(v, u), &Witness{Marked: []int{v, u}})
		}
	}
	return newSuccess(summary.formatCount() + ", and with each vertex or edge removed")
}

func (c *checker) checkCrossings(summary *cycleSummary) Verdict {
	if summary.oddCycle == nil {
		return newSuccess(summary.formatCount() + ", against every horizontal line")
	}
	witness := new(Witness)
	for _, point := range summary.oddCycle {
		witness.Marked = append(witness.Marked, c.tgg.FindVertex(point))
	}
	detail := fmt.Sprintf("a line intersects a cycle of %d vertices an odd number of times", len(summary.oddCycle))
	return newFailure(detail, witness)
}

func (s *cycleSummary) formatCount() string {
	return numeral.FormatPlural(s.cycleCount, "cycle", "cycles")
}
