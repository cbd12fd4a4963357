package proofs

import (
	"cmp"
	"context"
	"iter"
	"maps"
	"slices"

	"tggsolve/ctmc"
	"tggsolve/internal/enumerator"
	"tggsolve/internal/traversal"
	"tggsolve/state"
	"tggsolve/state/graph"
	"tggsolve/state/polyominoid"
)

// A violation is a kind of state that contradicts a claim.
type violation int

const (
	invalidGraph     violation = iota // the survivors are outside the graph's class
	activityMismatch                  // a vertex is active but not a leaf, or the reverse
	deadlock                          // the state is absorbing, with several survivors
	nonSubtree                        // the survivors are not a subtree of the graph's tree
	violationCount
)

// A counterexample is a state with a violation. Its state is nil if there is none.
type counterexample struct {
	state         graph.State
	survivorCount int
	cause         error // of an invalidGraph
	vertex        int   // of an activityMismatch
	isActive      bool  // of that vertex
}

// keepSmaller orders counterexamples totally, so that the result does not depend on the workers.
func (c *counterexample) keepSmaller(other counterexample) {
	if other.state == nil {
		return
	}
	if c.state == nil || cmp.Or(other.survivorCount-c.survivorCount, slices.Compare(other.state, c.state)) < 0 {
		*c = other
	}
}

func (c counterexample) newWitness(marked ...int) *Witness {
	return &Witness{Survivors: c.state.ListSurvivors(), Marked: marked}
}

// A reachabilitySummary is the result of checking every reachable state.
type reachabilitySummary struct {
	size            ctmc.Size
	transferEdges   [][2]int // that some transition sends a weight across, sorted, with the lower endpoint first
	counterexamples [violationCount]counterexample
}

// An invariantChecker checks the states that one worker visits.
type invariantChecker struct {
	*checker
	counterexamples [violationCount]counterexample
	receivers       [][]int // by vertex, over all transitions

	// These describe the current state, by vertex.
	isActive    []bool
	treeDegrees []int32
	search      traversal.Search
}

// summarizeReachableStates enumerates literally, without relying on the
// local lemma, so that its result is independent evidence for that lemma.
func (c *checker) summarizeReachableStates(ctx context.Context) (*reachabilitySummary, error) {
	options := c.chooseEnumerationOptions(1)
	// Counting costs a small fraction of checking, so it rejects a chain that exceeds the limit sooner.
	if c.election.Kind == graph.General {
		if _, err := ctmc.CountStates(ctx, c.model, options); err != nil {
			return nil, err
		}
	}
	options.Literal = true
	stateEnumerator := enumerator.New(enumerator.Options(options))
	stateEnumerator.AcceptsFractions = true
	checkers := make([]*invariantChecker, stateEnumerator.WorkerCount())
	for worker := range checkers {
		checkers[worker] = &invariantChecker{checker: c}
	}
	size, err := stateEnumerator.Run(ctx, c.election, func(layer *enumerator.Layer) error {
		const operationsPerVertex = 20
		operations := operationsPerVertex * float64(layer.StateCount) * float64(c.election.Graph.Len())
		return layer.VisitChunks(ctx, operations, func(worker int, chunk *enumerator.Chunk) error {
			for i := range chunk.Len() {
				checkers[worker].checkState(chunk.State(i), chunk.IterateMoves(i))
			}
			return nil
		})
	})
	if err != nil {
		return nil, err
	}
	summary := &reachabilitySummary{size: ctmc.Size(size)}
	transferEdges := map[[2]int]bool{}
	for _, worker := range checkers {
		for kind, found := range worker.counterexamples {
			summary.counterexamples[kind].keepSmaller(found)
		}
		for v, receivers := range worker.receivers {
			for _, u := range receivers {
				transferEdges[[2]int{min(u, v), max(u, v)}] = true
			}
		}
	}
	summary.transferEdges = slices.SortedFunc(maps.Keys(transferEdges), compareEdges)
	return summary, nil
}

func compareEdges(a, b [2]int) int { return slices.Compare(a[:], b[:]) }

func (c *invariantChecker) checkState(labels graph.State, moves iter.Seq2[int, int]) {
	if c.receivers == nil {
		c.receivers = make([][]int, len(labels))
		c.isActive = make([]bool, len(labels))
		c.search.Graph = c.model.Graph
		c.treeDegrees = make([]int32, len(labels))
	}
	if c.election.FormatLabel != nil {
		eraseLabels(labels)
	}
	clear(c.isActive)
	isAbsorbing := true
	for v, receiver := range moves {
		c.isActive[v] = true
		isAbsorbing = false
		if c.election.TransfersWeights() && !slices.Contains(c.receivers[v], receiver) {
			c.receivers[v] = append(c.receivers[v], receiver)
		}
	}
	current := counterexample{state: labels, survivorCount: countSurvivors(labels)}
	if isAbsorbing && current.survivorCount > 1 {
		c.counterexamples[deadlock].keepSmaller(current)
	}
	if c.tree != nil && computeTreeDegrees(c.treeDegrees, c.tree, labels) != current.survivorCount-1 {
		c.counterexamples[nonSubtree].keepSmaller(current)
	}
	current.cause = c.checkSurvivingGraph(labels)
	if current.cause != nil {
		c.counterexamples[invalidGraph].keepSmaller(current)
	}
	if c.tree == nil {
		return
	}
	for v := range labels {
		if labels.IsAlive(v) && c.isActive[v] != (c.treeDegrees[v] == 1) {
			current.vertex = v
			current.isActive = c.isActive[v]
			c.counterexamples[activityMismatch].keepSmaller(current)
			return
		}
	}
}

// eraseLabels gives every survivor the label 1. The numbers that encode a script's labels depend
// on the timing of the workers, so they must not decide which counterexample is reported.
func eraseLabels(labels graph.State) {
	for v, label := range labels {
		labels[v] = min(label, 1)
	}
}

func countSurvivors(labels graph.State) (survivorCount int) {
	for _, label := range labels {
		survivorCount += int(min(label, 1))
	}
	return survivorCount
}

// computeTreeDegrees overwrites degrees with those of the forest that the survivors induce in tree.
func computeTreeDegrees(degrees []int32, tree *graph.Tree, labels graph.State) (edgeCount int) {
	clear(degrees)
	for v, parent := range tree.Parent {
		if labels.IsAlive(v) && parent != graph.None && labels.IsAlive(int(parent)) {
			degrees[v]++
			degrees[parent]++
			edgeCount++
		}
	}
	return edgeCount
}

// checkSurvivingGraph returns an error if the survivors are outside the graph's class. If the
// rules define a tree on every graph of that class, it sets c.treeDegrees from the survivors' own tree.
func (c *invariantChecker) checkSurvivingGraph(labels graph.State) error {
	switch g := c.model.Graph.(type) {
	case *state.Graph:
		subgraph := g.InduceSubgraph(labels.IsAlive)
		if c.gridTree != nil {
			c.setTreeDegrees(labels, func(v int) state.DirectionSet { return c.gridTree.Edges(subgraph, v) })
		}
		_, err := subgraph.ValidateTGG()
		return err
	case *polyominoid.Graph:
		subgraph, err := polyominoid.NewGraphFromGrid(g.Grid().InduceSubgraph(labels.IsAlive))
		if err == nil && c.model.ResolveRules() == polyominoid.Rules() {
			c.setTreeDegrees(labels, subgraph.TreeEdges)
		}
		return err
	}
	// A connected induced subgraph of a tree is a tree, and one of a chordal graph is chordal.
	return c.search.CheckConnected(labels.IsAlive)
}

// setTreeDegrees calls getTreeEdges with the index of each survivor in the induced subgraph.
func (c *invariantChecker) setTreeDegrees(labels graph.State, getTreeEdges func(v int) state.DirectionSet) {
	index := 0
	for v := range labels {
		if labels.IsAlive(v) {
			c.treeDegrees[v] = int32(getTreeEdges(index).Len())
			index++
		}
	}
}
