package proofs

import (
	"math/rand/v2"
	"slices"

	"tggsolve/ctmc"
	"tggsolve/internal/scripting"
	"tggsolve/state"
	"tggsolve/state/graph"
	"tggsolve/state/graphio"
)

// renumberModel returns the script model m on a copy of its graph, in which vertex i is the vertex
// order[i] of m. Initial weights move with their vertices, and so do the points of findPoint, which may be nil.
//
// Renumbering the graph instead of the script lets all numberings share the script's cache.
func renumberModel(m ctmc.Model, order []int, findPoint func(v int) state.Point) (ctmc.Model, error) {
	numbers := make([]int, len(order))
	for number, v := range order {
		numbers[v] = number
	}
	edges := make([][2]int, 0, m.Graph.CountEdges())
	for u, v := range (graphio.Input{Graph: m.Graph}).IterateEdges() {
		edges = append(edges, [2]int{numbers[u], numbers[v]})
	}
	g, err := graph.NewAdjacency(len(order), edges)
	if err != nil {
		return ctmc.Model{}, err
	}
	var findMovedPoint func(number int) state.Point
	if findPoint != nil {
		findMovedPoint = func(number int) state.Point { return findPoint(order[number]) }
	}
	renumbered := ctmc.Model{Graph: g, Rules: scripting.BindVertices(m.Rules, nil, findMovedPoint), Rate: m.Rate}
	for i := 0; i < len(order) && m.Weights != nil; i++ {
		renumbered.Weights = append(renumbered.Weights, m.Weights[order[i]])
	}
	return renumbered, nil
}

// labelRenumberedError names the vertices in an error of a renumbered model as input does.
func labelRenumberedError(err error, renumbered ctmc.Model, input graphio.Input, order []int) error {
	if err == nil {
		return nil
	}
	names := make([]string, len(order))
	for number, v := range order {
		names[number] = input.Label(v)
	}
	return graphio.Input{Graph: renumbered.Graph, Names: names}.LabelError(err)
}

// sampleOrders returns the reverse of order, followed by randomCount random orders.
func sampleOrders(order []int, randomCount int, seed uint64) [][]int {
	reversed := slices.Clone(order)
	slices.Reverse(reversed)
	orders := [][]int{reversed}
	random := rand.New(rand.NewPCG(seed, 0))
	for range randomCount {
		orders = append(orders, random.Perm(len(order)))
	}
	return orders
}
