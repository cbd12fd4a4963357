package chordal

import (
	"slices"
	"sync"

	"tggsolve/internal/traversal"
	"tggsolve/state/graph"
)

// A searchOrder is the order in which maximum cardinality search visits a graph.
// The graph is chordal if and only if the earlier neighbours of each vertex form a
// clique, so that the reverse is a perfect elimination ordering (Tarjan and Yannakakis).
type searchOrder struct {
	graph         *graph.Adjacency
	vertices      []int32 // the component of the start vertex, in order
	ranks         []int32 // by vertex: its index in vertices, or graph.None
	parents       []int32 // by vertex: its latest earlier neighbour, which is its parent in the elimination tree
	maxCliqueSize int     // if the graph is chordal

	sortNeighborsOnce sync.Once // on first use, because the simulator's records do not need them
	sortedNeighbors   [][]int32
	laterCounts       []int32 // by vertex: its later neighbours, which start its sorted list
}

// searchMaximumCardinality repeatedly visits a vertex that has the most visited neighbours, in linear time.
func searchMaximumCardinality(g *graph.Adjacency, start int32) *searchOrder {
	order := &searchOrder{
		graph:    g,
		vertices: make([]int32, 0, g.Len()),
		ranks:    slices.Repeat([]int32{graph.None}, g.Len()),
		parents:  slices.Repeat([]int32{graph.None}, g.Len()),
	}
	visitedNeighborCounts := make([]int32, g.Len())
	// buckets[k] holds the vertices whose count has been k. An outdated entry is reached
	// only after its vertex was visited from a higher bucket.
	buckets := [][]int32{{start}}
	for count := 0; count >= 0; {
		bucket := buckets[count]
		if len(bucket) == 0 {
			count--
			continue
		}
		v := bucket[len(bucket)-1]
		buckets[count] = bucket[:len(bucket)-1]
		if order.ranks[v] != graph.None {
			continue
		}
		order.ranks[v] = int32(len(order.vertices))
		order.vertices = append(order.vertices, v)
		count++
		order.maxCliqueSize = max(order.maxCliqueSize, count)
		if count == len(buckets) {
			buckets = append(buckets, nil)
		}
		for _, u := range g.Neighbors(int(v)) {
			if order.ranks[u] == graph.None {
				order.parents[u] = v
				visitedNeighborCounts[u]++
				buckets[visitedNeighborCounts[u]] = append(buckets[visitedNeighborCounts[u]], u)
			}
		}
	}
	return order
}

// checkChordal returns a [*graph.ClassError] unless the graph is connected and chordal.
func (o *searchOrder) checkChordal() error {
	if unreached := slices.Index(o.ranks, graph.None); unreached >= 0 {
		return &graph.ClassError{Class: "connected", Witness: "no path joins", Vertices: []int{0, unreached}}
	}
	for _, v := range o.vertices {
		for _, u := range o.graph.Neighbors(int(v)) {
			if o.ranks[u] < o.ranks[v] && u != o.parents[v] && !o.hasEdge(u, o.parents[v]) {
				cycle := o.findChordlessCycle(v)
				return &graph.ClassError{Class: "chordal", Witness: "it has the chordless cycle", Vertices: cycle}
			}
		}
	}
	return nil
}

func (o *searchOrder) hasEdge(u, v int32) bool { return o.graph.HasEdge(int(u), int(v)) }

// findNonAdjacentPair returns two of the vertices that are not adjacent. Because earlier
// neighbours form a clique, it is enough to compare each vertex with the latest one.
func (o *searchOrder) findNonAdjacentPair(vertices []int32) (first, second int32, ok bool) {
	if len(vertices) == 0 {
		return 0, 0, false
	}
	latest := slices.MaxFunc(vertices, func(a, b int32) int { return int(o.ranks[a] - o.ranks[b]) })
	for _, u := range vertices {
		if u != latest && !o.hasEdge(u, latest) {
			return u, latest, true
		}
	}
	return 0, 0, false
}

// findChordlessCycle takes the first vertex v whose earlier neighbours are not a clique.
// The vertices before v induce a chordal graph, and with v they do not, so a chordless
// cycle passes through v. Without v and its two neighbours on it, that cycle lies in one
// component of the earlier vertices that are not adjacent to v.
func (o *searchOrder) findChordlessCycle(v int32) []int {
	isEarlier := func(u int) bool { return o.ranks[u] < o.ranks[v] }
	isInComponent := func(u int) bool { return isEarlier(u) && !o.hasEdge(int32(u), v) }
	search := traversal.Search{Graph: o.graph}
	var boundary []int32
	for _, root := range o.vertices[:o.ranks[v]] {
		if !isInComponent(int(root)) {
			continue
		}
		boundary = boundary[:0]
		for _, u := range search.Extend(int(root), isInComponent) {
			boundary = o.graph.AppendNeighbors(boundary, int(u))
		}
		boundary = slices.DeleteFunc(boundary, func(u int32) bool { return !isEarlier(int(u)) || !o.hasEdge(u, v) })
		if first, second, ok := o.findNonAdjacentPair(boundary); ok {
			search.Reset()
			search.Extend(int(first), func(u int) bool { return u == int(second) || isInComponent(u) })
			return append(search.ListPath(int(second)), int(v))
		}
	}
	return nil
}
