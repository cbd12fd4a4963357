package treeengine

import (
	"slices"

	"tggsolve/internal/compiled"
	"tggsolve/internal/intern"
	"tggsolve/state/graph"
)

// An orbitGraph is a chordal graph with its interchangeable vertices merged. An orbit is a maximal set
// of vertices that have the same closed neighbourhood and the same initial label. Exchanging two of them
// changes neither the graph nor the rule, so a block needs only the number that survive in each orbit.
type orbitGraph struct {
	*graph.Adjacency          // whose vertices are the orbits
	order            []int32  // the earlier neighbours of each orbit form a clique
	sizes            []uint32 // by orbit
	labels           []uint32 // by orbit; 0 if the election's history has removed it
	orbits           []int32  // by vertex of the election's graph
}

func newOrbitGraph(election *compiled.Election) (*orbitGraph, error) {
	g, err := graph.ConvertToAdjacency(election.Graph)
	if err != nil {
		return nil, err
	}
	evaluator := election.NewEvaluator()
	if err := evaluator.Reset(); err != nil {
		return nil, err
	}
	labels := evaluator.CopyState()
	representatives := findRepresentatives(g, labels)
	q := &orbitGraph{orbits: make([]int32, g.Len())}
	var edges [][2]int
	for v, representative := range representatives {
		if int(representative) != v {
			q.orbits[v] = q.orbits[representative]
			q.sizes[q.orbits[v]]++
			continue
		}
		q.orbits[v] = int32(len(q.sizes))
		q.sizes, q.labels = append(q.sizes, 1), append(q.labels, labels[v])
		for _, u := range g.Neighbors(v) {
			if int(u) < v && representatives[u] == u {
				edges = append(edges, [2]int{int(q.orbits[u]), int(q.orbits[v])})
			}
		}
	}
	isListed := make([]bool, len(q.sizes))
	for _, v := range election.Twins.Order() {
		if orbit := q.orbits[v]; !isListed[orbit] {
			isListed[orbit] = true
			q.order = append(q.order, orbit)
		}
	}
	q.Adjacency, err = graph.NewAdjacency(len(q.sizes), edges)
	return q, err
}

// findRepresentatives returns, by vertex, the least vertex of its orbit.
func findRepresentatives(g *graph.Adjacency, labels graph.State) []int32 {
	hashVertex := func(v int32) uint64 { return intern.MixWords[uint64](0, uint64(v)+1, 0) }
	hashes, representatives := make([]uint64, g.Len()), make([]int32, g.Len())
	for v := range int32(g.Len()) {
		neighbors := g.Neighbors(int(v))
		hashes[v] = hashVertex(v)
		for _, u := range neighbors {
			hashes[v] += hashVertex(u)
		}
		representatives[v] = v
		for _, u := range neighbors {
			if u < v && hashes[u] == hashes[v] && labels[u] == labels[v] && haveSameOtherNeighbors(g, u, v) {
				representatives[v] = u
				break
			}
		}
	}
	return representatives
}

func haveSameOtherNeighbors(g *graph.Adjacency, u, v int32) bool {
	listOthers := func(vertex int32) []int32 {
		return slices.DeleteFunc(g.AppendNeighbors(nil, int(vertex)), func(w int32) bool { return w == u || w == v })
	}
	return slices.Equal(listOthers(u), listOthers(v))
}

func (q *orbitGraph) isRemoved(orbit int32) bool { return q.labels[orbit] == 0 }
