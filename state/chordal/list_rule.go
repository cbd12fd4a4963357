package chordal

import (
	"slices"
	"sync"

	"tggsolve/state/graph"
)

// A listRule is simplicial elimination on adjacency lists, for a graph of any size.
//
// The survivors adjacent to a removed component always form a clique. So removing v
// merges v and its adjacent components into one component of weights[v] vertices, which
// is adjacent to exactly the surviving neighbours of v. Each of those gains weights[v],
// less the sizes of the merged components that it had already counted.
type listRule struct {
	*searchOrder
	maxValue uint32
}

func newListRule(order *searchOrder) (*listRule, error) {
	// A final clique of k vertices has weights of at most n − k + 1, and each rate sums k − 1 of them.
	vertexCount := order.graph.Len()
	k := min(order.maxCliqueSize, vertexCount/2+1)
	maxValue := max(float64(vertexCount), float64(k-1)*float64(vertexCount-k+1))
	err := graph.CheckLimit(graph.Size, "the largest removal rate", graph.Estimate, maxValue, graph.MaxTotalWeight)
	if err != nil {
		return nil, err
	}
	return &listRule{searchOrder: order, maxValue: uint32(maxValue)}, nil
}

// A workspace holds the buffers of one call. Between calls, isMarked is all false.
type workspace struct {
	isMarked                   []bool
	neighbors, visited, clique []int32
}

var workspacePool = sync.Pool{New: func() any { return new(workspace) }}

func (r *listRule) GetMaxValue() uint32 { return r.maxValue }

func (r *listRule) Initialize(weights graph.State, rates []uint32) {
	for v := range weights {
		weights[v] = 1
	}
	if r.maxCliqueSize == len(weights) {
		setCliqueRates(weights, rates, r.vertices)
		return
	}
	var w workspace
	for v := range weights {
		rates[v] = 0
		if r.isSimplicial(&w, weights, int32(v)) {
			rates[v] = 1
		}
	}
}

func (r *listRule) RemoveVertex(weights graph.State, rates []uint32, v int) (isDeterminedBySurvivors bool) {
	w := workspacePool.Get().(*workspace)
	defer workspacePool.Put(w)
	w.neighbors = r.appendSurvivingNeighbors(w.neighbors[:0], weights, int32(v))
	wasClique := areAllActive(rates, w.neighbors)
	if !wasClique {
		r.transferWeight(w, weights, int32(v))
	}
	weights[v] = 0
	rates[v] = 0
	if wasClique {
		setCliqueRates(weights, rates, w.neighbors)
		return false
	}
	for _, u := range w.neighbors {
		if rates[u] != 0 || r.isSimplicial(w, weights, u) {
			rates[u] = weights[u]
		}
	}
	first := w.neighbors[0]
	if rates[first] == 0 {
		return true
	}
	w.clique = append(r.appendSurvivingNeighbors(w.clique[:0], weights, first), first)
	if !areAllActive(rates, w.clique) {
		return true
	}
	fixCliqueWeights(weights, w.clique)
	setCliqueRates(weights, rates, w.clique)
	return false
}

// areAllActive detects the final clique from the neighbours of an active vertex. Adjacent
// simplicial vertices have equal closed neighbourhoods, and the survivors are connected,
// so if those neighbours are all active then there is no other survivor.
func areAllActive(rates []uint32, vertices []int32) bool {
	return !slices.ContainsFunc(vertices, func(u int32) bool { return rates[u] == 0 })
}

func (r *listRule) appendSurvivingNeighbors(dst []int32, weights graph.State, v int32) []int32 {
	for _, u := range r.graph.Neighbors(int(v)) {
		if weights[u] != 0 {
			dst = append(dst, u)
		}
	}
	return dst
}

func (r *listRule) isSimplicial(w *workspace, weights graph.State, v int32) bool {
	w.clique = w.clique[:0]
	for _, u := range r.graph.Neighbors(int(v)) {
		if weights[u] == 0 {
			continue
		}
		if len(w.clique) > 0 && !r.hasEdge(u, w.clique[0]) { // ends the scan of a high degree early
			return false
		}
		w.clique = append(w.clique, u)
	}
	_, _, hasNonAdjacentPair := r.findNonAdjacentPair(w.clique)
	return !hasNonAdjacentPair
}

// transferWeight updates the weights of w.neighbors for the removal of v, which still survives.
func (r *listRule) transferWeight(w *workspace, weights graph.State, v int32) {
	if len(w.isMarked) < len(weights) {
		w.isMarked = make([]bool, len(weights))
	}
	for _, u := range w.neighbors {
		weights[u] += weights[v]
	}
	w.visited = w.visited[:0]
	for _, root := range r.graph.Neighbors(int(v)) {
		// In a chordal graph, a component adjacent to both ends of an edge contains a common neighbour.
		isAdjacentToRoot := func(u int32) bool { return r.hasEdge(u, root) }
		if weights[root] == 0 && !w.isMarked[root] && slices.ContainsFunc(w.neighbors, isAdjacentToRoot) {
			r.subtractComponent(w, weights, v, root)
		}
	}
	for _, u := range w.visited {
		w.isMarked[u] = false
	}
}

// subtractComponent subtracts the size of the removed component of root from each
// adjacent survivor other than v. It marks that component and appends it to w.visited.
func (r *listRule) subtractComponent(w *workspace, weights graph.State, v, root int32) {
	start := len(w.visited)
	w.visited = append(w.visited, root)
	w.isMarked[root] = true
	w.clique = w.clique[:0]
	for i := start; i < len(w.visited); i++ {
		for _, u := range r.graph.Neighbors(int(w.visited[i])) {
			if u == v || w.isMarked[u] {
				continue
			}
			w.isMarked[u] = true
			if weights[u] == 0 {
				w.visited = append(w.visited, u)
			} else {
				w.clique = append(w.clique, u)
			}
		}
	}
	for _, u := range w.clique {
		w.isMarked[u] = false
		weights[u] -= uint32(len(w.visited) - start)
	}
}

// fixCliqueWeights replaces each weight 1 + c(v) by a(v) = 1 + m − c(v).
func fixCliqueWeights(weights graph.State, clique []int32) {
	removedCount := uint32(len(weights) - len(clique))
	for _, v := range clique {
		weights[v] = removedCount + 2 - weights[v]
	}
}

// setCliqueRates sets each rate to the sum of the other weights.
func setCliqueRates(weights graph.State, rates []uint32, clique []int32) {
	var totalWeight uint32
	for _, v := range clique {
		totalWeight += weights[v]
	}
	for _, v := range clique {
		rates[v] = totalWeight - weights[v]
	}
}
