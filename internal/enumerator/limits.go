package enumerator

import (
	"cmp"
	"context"
	"math/big"
	"slices"

	"tggsolve/internal/compiled"
	"tggsolve/internal/ranked"
	"tggsolve/internal/subtrees"
	"tggsolve/internal/work"
	"tggsolve/state/graph"
)

// minVerticesForPrecheck is the vertex count below which enumerating is cheaper than counting first.
const minVerticesForPrecheck = 16

const stateCountName = "the state count"

// ComputeStateLowerBound returns a lower bound on the number of states, in about
// linear time, and whether it is the exact count.
func ComputeStateLowerBound(e *compiled.Election) (count *big.Int, accuracy graph.Accuracy) {
	switch {
	case e.Kind == graph.LeafRemoval:
		count, _ = subtrees.Count(e.Tree)
		return count, graph.ExactAmount
	case e.ComputeStateLowerBound != nil:
		return e.ComputeStateLowerBound(), graph.LowerBound
	case !e.HasDependencies():
		return big.NewInt(1), graph.LowerBound
	}
	// Active vertices that do not depend on one another can be removed in any combination.
	survivors := graph.NewFullSet(e.Graph.Len())
	for _, step := range e.History {
		survivors.Toggle(step.Vertex)
	}
	isChosen, isExcluded := make([]bool, e.Graph.Len()), make([]bool, e.Graph.Len())
	var dependencies []int32
	var chosenCount uint
	for v := range survivors.All() {
		if isExcluded[v] {
			continue
		}
		if receiver, err := e.FindReceiverSafely(v, survivors); err != nil || receiver == graph.None {
			continue // the enumeration reports the error
		}
		dependencies = e.AppendDependencies(dependencies[:0], v)
		if slices.ContainsFunc(dependencies, func(u int32) bool { return isChosen[u] }) {
			continue
		}
		isChosen[v] = true
		chosenCount++
		for _, u := range dependencies {
			isExcluded[u] = true
		}
	}
	return new(big.Int).Lsh(big.NewInt(1), chosenCount), graph.LowerBound
}

// CheckStateCount returns a [*graph.LimitError] if count exceeds maxStates.
func CheckStateCount(count *big.Int, accuracy graph.Accuracy, maxStates int64) error {
	if count.IsInt64() && count.Int64() <= maxStates {
		return nil
	}
	return &graph.LimitError{
		Resource: graph.States, Quantity: stateCountName, Limit: float64(maxStates),
		Required: new(big.Float).SetInt(count), Accuracy: accuracy,
	}
}

// CountStates returns the size of the chain. Under full or partial leaf removal it
// visits no state, and a count that is quick to complete may exceed MaxStates.
func (e *Enumerator) CountStates(ctx context.Context, election *compiled.Election) (Size, error) {
	if election.Kind == graph.General || e.options.Literal {
		return e.Run(ctx, election, nil)
	}
	e.ranker.Reset(ctx, election)
	count, err := e.ranker.CountStates(e.options.MaxStates)
	if err == nil && !count.IsExact {
		err = CheckStateCount(big.NewInt(count.States), graph.LowerBound, e.options.MaxStates)
	}
	if err != nil {
		return Size{}, err
	}
	return Size{States: big.NewInt(count.States), Transitions: big.NewInt(count.Transitions)}, nil
}

// checkLimits rejects a chain that is known to exceed a limit. It sets e.count, and resets e.ranker.
func (e *Enumerator) checkLimits(ctx context.Context, election *compiled.Election, isRanked bool) (err error) {
	e.count = ranked.Count{}
	isSmall := election.Graph.Len() < minVerticesForPrecheck && e.options.MaxStates >= 1<<minVerticesForPrecheck
	if !isSmall && election.Kind != graph.PartialLeafRemoval {
		count, accuracy := ComputeStateLowerBound(election)
		if err := CheckStateCount(count, accuracy, e.options.MaxStates); err != nil {
			return err
		}
	}
	if election.Kind == graph.General {
		return nil
	}
	e.ranker.Reset(ctx, election)
	if isSmall {
		return nil
	}
	if e.count, err = e.ranker.CountStates(e.options.MaxStates); err != nil {
		return err
	}
	accuracy, bytesPerState := graph.LowerBound, e.BytesPerState
	if e.count.IsExact {
		accuracy = graph.ExactAmount
	}
	if !isRanked {
		bytesPerState += 8 * float64(survivorsOffset+len(election.NewEvaluator().Words()))
	}
	return cmp.Or(
		CheckStateCount(big.NewInt(e.count.States), accuracy, e.options.MaxStates),
		checkLayerSize(float64(e.count.MaxLayerSize)),
		checkLayerMemory(bytesPerState*float64(e.count.MaxPairSize), e.options.MemoryLimit),
		work.Charge(ctx, e.OperationsPerTransition*float64(e.count.Transitions)))
}
