package compiled

import (
	"tggsolve/state/graph"
)

// ExtractRemainder returns the rest of a leaf removal after its history, as an election of its own.
// Its graph is the surviving subtree, and its initial weights are the present ones. It has no history,
// so it keeps the kind of the rules, and the engines that need that kind can solve it.
//
// vertices lists the survivors by their new indexes. Both results are nil if there is no history or no leaf removal.
func (e *Election) ExtractRemainder() (remainder *Election, vertices []int, err error) {
	if e.kindBeforeHistory == graph.General {
		return nil, nil, nil
	}
	evaluator := e.NewEvaluator()
	if err := evaluator.Reset(); err != nil {
		return nil, nil, err
	}
	subtree, indexes, err := e.InduceSurvivors(e.Tree.AppendNeighbors)
	if err != nil {
		return nil, nil, err
	}
	var weights []uint32
	for v := range evaluator.Survivors().All() {
		vertices = append(vertices, v)
		weights = append(weights, evaluator.Label(v))
	}
	rules := remainderRules{original: e, vertices: vertices, indexes: indexes}
	remainder, err = NewElection(subtree, rules, e.Rate, weights)
	return remainder, vertices, err
}

// InduceSurvivors returns the graph of the edges that appendNeighbors lists among the vertices that survive the
// history. They keep their order. indexes has the new index of each vertex, or [graph.None] for a removed one.
func (e *Election) InduceSurvivors(
	appendNeighbors func(dst []int32, v int) []int32,
) (induced *graph.Adjacency, indexes []int32, err error) {
	indexes = make([]int32, e.Graph.Len())
	for _, step := range e.History {
		indexes[step.Vertex] = graph.None
	}
	var edges [][2]int
	var neighbors []int32
	survivorCount := 0
	for v := range indexes {
		if indexes[v] == graph.None {
			continue
		}
		indexes[v] = int32(survivorCount)
		neighbors = appendNeighbors(neighbors[:0], v)
		for _, u := range neighbors {
			if int(u) < v && indexes[u] != graph.None {
				edges = append(edges, [2]int{int(indexes[u]), survivorCount})
			}
		}
		survivorCount++
	}
	induced, err = graph.NewAdjacency(survivorCount, edges)
	return induced, indexes, err
}

// remainderRules runs the rule of an election on the subtree that survives its history.
type remainderRules struct {
	original *Election
	vertices []int   // of the original, by new index
	indexes  []int32 // by vertex of the original; [graph.None] for a removed one
}

func (r remainderRules) GetName() string { return r.original.RulesName }

func (r remainderRules) Compile(subtree graph.Graph) (program graph.Program, err error) {
	transfer := &graph.WeightTransfer{
		Graph: subtree, FindReceiver: r.findReceiver, AppendDependencies: r.appendDependencies,
	}
	program = transfer.Program()
	program.Kind = r.original.kindBeforeHistory
	program.Tree, err = graph.NewTree(subtree.Len(), subtree.AppendNeighbors)
	return program, err
}

func (r remainderRules) findReceiver(index int, survivors graph.Set) int {
	originalSurvivors := make(graph.Set, (len(r.indexes)+63)/64)
	for survivor := range survivors.All() {
		originalSurvivors.Toggle(r.vertices[survivor])
	}
	if receiver := r.original.FindReceiver(r.vertices[index], originalSurvivors); receiver != graph.None {
		return int(r.indexes[receiver])
	}
	return graph.None
}

func (r remainderRules) appendDependencies(dst []int32, index int) []int32 {
	for _, v := range r.original.AppendDependencies(nil, r.vertices[index]) {
		if r.indexes[v] != graph.None {
			dst = append(dst, r.indexes[v])
		}
	}
	return dst
}
