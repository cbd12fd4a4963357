package proofs

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"tggsolve/state"
	"tggsolve/state/graph"
)

// A constructionStep adds the edge from a vertex in a direction.
type constructionStep struct {
	vertex    int32
	direction state.Direction
}

// A construction builds a graph by the rules of Proposition 3.1. Rule a creates vertex 0.
type construction struct {
	steps []constructionStep
	// attachmentCount is the number of initial steps that apply rule b, which attaches a new
	// vertex. The other steps apply rule c, which adds the third edge of a cell.
	attachmentCount int
}

// addEdge adds the edge of step to edges, which holds the incident edges of each vertex of g.
func (s constructionStep) addEdge(g *state.GridGraph, edges []state.DirectionSet) {
	neighbor := g.Neighbor(int(s.vertex), s.direction)
	edges[s.vertex] = edges[s.vertex].With(s.direction)
	edges[neighbor] = edges[neighbor].With(s.direction.Reverse())
}

// findConstruction builds as much of g as the rules can, in linear time: a spanning
// tree by rule b, and then every edge that closes a cell.
func findConstruction(g *state.GridGraph) construction {
	steps := make([]constructionStep, 0, g.CountEdges())
	builtEdges := make([]state.DirectionSet, g.Len())
	addStep := func(v int, d state.Direction) {
		step := constructionStep{vertex: int32(v), direction: d}
		step.addEdge(g, builtEdges)
		steps = append(steps, step)
	}
	attachNeighbors := func(v int) {
		for d := range g.IncidentEdges(v).All() {
			if builtEdges[g.Neighbor(v, d)] == 0 {
				addStep(v, d)
			}
		}
	}
	// closeCells adds the missing third edge of each cell at v that contains its edge in direction d.
	closeCells := func(v int, d state.Direction) {
		u := g.Neighbor(v, d)
		for _, rotation := range [...]int{1, -1} {
			thirdEdge := d.Rotate(2 * rotation)
			if builtEdges[v].Has(d.Rotate(rotation)) && (g.IncidentEdges(u) &^ builtEdges[u]).Has(thirdEdge) {
				addStep(u, thirdEdge)
			}
		}
	}
	attachNeighbors(0)
	for i := 0; i < len(steps); i++ { //nolint:intrange // the loop appends to steps
		attachNeighbors(g.Neighbor(int(steps[i].vertex), steps[i].direction))
	}
	attachmentCount := len(steps)
	for i := 0; i < len(steps); i++ { //nolint:intrange // the loop appends to steps
		v, d := int(steps[i].vertex), steps[i].direction
		closeCells(v, d)
		closeCells(g.Neighbor(v, d), d.Reverse())
	}
	return construction{steps: steps, attachmentCount: attachmentCount}
}

// replaySteps checks each step against its rule, and that the result is exactly g.
func (c construction) replaySteps(g *state.GridGraph) error {
	edges := make([]state.DirectionSet, g.Len())
	isCreated := func(v int) bool { return v == 0 || edges[v] != 0 }
	for i, step := range c.steps {
		v, d := int(step.vertex), step.direction
		u := g.Neighbor(v, d)
		if u == graph.None {
			return fmt.Errorf("step %d adds a point that is not a vertex", i+2)
		}
		closesCell := edges[v].Has(d.Rotate(1)) && edges[u].Has(d.Rotate(2)) ||
			edges[v].Has(d.Rotate(-1)) && edges[u].Has(d.Rotate(-2))
		switch {
		case i < c.attachmentCount && (!isCreated(v) || isCreated(u)):
			return fmt.Errorf("step %d is not rule b", i+2)
		case i >= c.attachmentCount && (edges[v].Has(d) || !closesCell):
			return fmt.Errorf("step %d is not rule c", i+2)
		}
		step.addEdge(g, edges)
	}
	for v := range edges {
		if !isCreated(v) || edges[v] != g.IncidentEdges(v) {
			return errors.New("the rules build a different graph")
		}
	}
	return nil
}

func (c *checker) checkConstruction(context.Context) error {
	g := c.tgg.GridGraph
	result := findConstruction(g)
	c.decideClaim(ClaimConstructible, func() Verdict {
		if err := result.replaySteps(g); err != nil {
			return newFailure(err.Error(), &Witness{})
		}
		return newSuccess("replayed " + c.formatConstruction(result))
	})
	return nil
}

func (c *checker) formatConstruction(result construction) string {
	const maxListedSteps = 40
	if len(result.steps) > maxListedSteps {
		return fmt.Sprintf("a at %s, b %d times, c %d times",
			c.formatVertex(0), result.attachmentCount, len(result.steps)-result.attachmentCount)
	}
	descriptions := []string{"a " + c.formatVertex(0)}
	for i, step := range result.steps {
		ruleName := "b "
		if i >= result.attachmentCount {
			ruleName = "c "
		}
		v := int(step.vertex)
		descriptions = append(descriptions, ruleName+c.formatEdge(v, c.tgg.Neighbor(v, step.direction)))
	}
	return strings.Join(descriptions, ", ")
}
