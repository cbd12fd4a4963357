package result

import (
	"slices"
	"strings"

	"tggsolve/cmd/tggsolve/internal/figure"
	"tggsolve/cmd/tggsolve/internal/report"
	"tggsolve/proofs"
	"tggsolve/state"
	"tggsolve/state/graph"
	"tggsolve/state/polyominoid"
)

// maxListedSurvivors bounds the survivors that a sentence names. JSON lists them all.
const maxListedSurvivors = 20

func induceWitness(g *state.GridGraph, witness *proofs.Witness) *state.GridGraph {
	if witness.Survivors == nil {
		return g
	}
	return g.InduceSubgraph(func(v int) bool {
		_, isSurvivor := slices.BinarySearch(witness.Survivors, v)
		return isSurvivor
	})
}

func listPoints(g *state.GridGraph, vertices []int) (points []state.Point) {
	for _, v := range vertices {
		points = append(points, g.Point(v))
	}
	return points
}

// drawWitness returns nil if there is no witness, or if describeSurvivors gives it.
func (r *VerifiedGraph) drawWitness(witness *proofs.Witness, rules graph.RuleSet) []string {
	tgg, isTGG := r.Graph.(*state.Graph)
	switch {
	case witness == nil:
		return nil
	case isTGG:
		var isTreeEdge figure.TreeEdgeFunc
		if gridRules, ok := rules.(*state.RuleSet); ok {
			isTreeEdge = gridRules.Lemma().Tree.HasEdge
		}
		marked := listPoints(tgg.GridGraph, witness.Marked)
		return figure.FormatGridGraph(induceWitness(tgg.GridGraph, witness), isTreeEdge, marked...)
	case witness.Survivors == nil:
		return figure.FormatInput(r.Input, nil, witness.Marked...)
	}
	return nil
}

// describeSurvivors returns a sentence that names the survivors in a graph that is not a TGG, or "".
func (r *VerifiedGraph) describeSurvivors(witness *proofs.Witness) string {
	if _, isTGG := r.Graph.(*state.Graph); isTGG || witness == nil || witness.Survivors == nil {
		return ""
	}
	var labels []string
	for _, v := range witness.Survivors[:min(len(witness.Survivors), maxListedSurvivors)] {
		labels = append(labels, r.Label(v))
	}
	if len(witness.Survivors) > maxListedSurvivors {
		labels = append(labels, "and others that --format json lists")
	}
	return " The survivors are " + strings.Join(labels, ", ") + "."
}

func (r *VerifiedGraph) newWitnessObject(witness *proofs.Witness) report.Object {
	object := r.newSubgraphObject(witness)
	if witness.Run != nil {
		object = object.WithField("run", r.newVertexList(witness.Run))
	}
	if witness.Numbering != nil {
		object = object.WithField("numbering", r.newVertexList(witness.Numbering))
	}
	return object
}

func (r *VerifiedGraph) newVertexList(vertices []int) report.List {
	return report.NewList(vertices, func(v int) report.Value { return appendVertexFields(r.Job, nil, "", v) })
}

func (r *VerifiedGraph) newSubgraphObject(witness *proofs.Witness) report.Object {
	newGridWitness := func(g *state.GridGraph, lattice state.DirectionSet) report.Object {
		return newGridObject(induceWitness(g, witness), lattice, r.Coords).
			WithField("marked", newPointList(listPoints(g, witness.Marked), r.Coords))
	}
	switch g := r.Graph.(type) {
	case *state.Graph:
		return newGridWitness(g.GridGraph, state.AllDirections)
	case *polyominoid.Graph:
		return newGridWitness(g.Grid(), polyominoid.Directions)
	}
	survivors := witness.Survivors
	if survivors == nil {
		survivors = r.Order()
	}
	return report.Object{}.
		WithField("vertices", r.newVertexList(survivors)).
		WithField("marked", r.newVertexList(witness.Marked))
}
