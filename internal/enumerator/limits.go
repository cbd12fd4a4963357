package enumerator

import (
	"fmt"
	"math"
	"math/big"
	"slices"

	"tggsolve/internal/memory"
	"tggsolve/state/graph"
)

const (
	// minVerticesForPrecheck is the vertex count below which enumerating is cheaper than counting first.
	minVerticesForPrecheck = 16
	// maxVerticesForLayerCount bounds the quadratic count of the states in each layer.
	maxVerticesForLayerCount = 20_000
	// samplingThresholdWords is the total size of the records after which a chain
	// of unknown size is sampled. Sampling would slow down a shorter enumeration.
	samplingThresholdWords = 1 << 24
)

// ComputeStateLowerBound returns a lower bound on the number of states, in about
// linear time, and whether it is the exact count.
func ComputeStateLowerBound(e *graph.Election) (count *big.Int, accuracy graph.Accuracy) {
	switch {
	case e.Class == graph.LeafRemoval:
		count, _ = e.Tree.CountSubtrees()
		return count, graph.ExactAmount
	case e.ComputeStateLowerBound != nil:
		return e.ComputeStateLowerBound(), graph.LowerBound
	case !e.HasDependencies() || len(e.History) > 0:
		return big.NewInt(1), graph.LowerBound
	}
	// Active vertices that do not depend on one another can be removed in any combination.
	survivors := graph.NewFullSet(e.Graph.Len())
	isChosen, isExcluded := make([]bool, e.Graph.Len()), make([]bool, e.Graph.Len())
	var dependencies []int32
	var chosenCount uint
	for v := range isChosen {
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
		Resource: graph.States, Quantity: "the state count", Limit: float64(maxStates),
		Required: new(big.Float).SetInt(count), Accuracy: accuracy,
	}
}

// checkStateLimit rejects a chain that is known to have too many states. It
// returns their number if that is known, and otherwise 0.
func (e *Enumerator) checkStateLimit(election *graph.Election) (int64, error) {
	if election.Graph.Len() < minVerticesForPrecheck && e.options.MaxStates >= 1<<minVerticesForPrecheck {
		return 0, nil
	}
	count, accuracy := ComputeStateLowerBound(election)
	if err := CheckStateCount(count, accuracy, e.options.MaxStates); err != nil || accuracy != graph.ExactAmount {
		return 0, err
	}
	return count.Int64(), nil
}

func (e *Enumerator) checkStateLimitBySampling() error {
	limit := float64(e.options.MaxStates)
	if !newSampler(&e.codec).provesMoreStatesThan(limit) {
		return nil
	}
	quantity := fmt.Sprintf("the state count (sampled, with an error probability below %.0e)", 1/rejectionOdds)
	return &graph.LimitError{Resource: graph.States, Quantity: quantity, Limit: limit}
}

// checkWidestLayers rejects a chain of known size whose widest layers exceed the memory limit.
func (e *Enumerator) checkWidestLayers(stateCount int64) error {
	if e.checkRecordMemory(float64(stateCount)) == nil {
		return nil
	}
	recordCount := 2 * float64(stateCount) / float64(e.codec.vertexCount+1)
	if e.codec.vertexCount <= maxVerticesForLayerCount {
		layerSizes := e.codec.Tree.CountSubtreesBySize()
		widest := slices.Index(layerSizes, slices.Max(layerSizes))
		recordCount = float64(layerSizes[widest]) + float64(layerSizes[widest-1])
	}
	return e.checkRecordMemory(recordCount)
}

// checkNextLayer rejects the layer that outgoingCount transitions lead to, if it
// must exceed a limit. Where the survivors determine the state, each removed
// vertex accounts for at most one arc into it.
func (e *Enumerator) checkNextLayer(stateCount int64, current Layer, outgoingCount int64) error {
	maxInDegree := int64(e.codec.vertexCount - current.SurvivorCount + 1)
	minNextCount := (outgoingCount + maxInDegree - 1) / maxInDegree
	if e.codec.storesLabels {
		minNextCount = min(outgoingCount, 1)
	}
	if stateCount+minNextCount > e.options.MaxStates {
		return CheckStateCount(big.NewInt(stateCount+minNextCount), graph.LowerBound, e.options.MaxStates)
	}
	layerSize := float64(current.StateCount)
	err := graph.CheckLimit(graph.Size, "the size of a layer", graph.ExactAmount, layerSize, math.MaxInt32)
	if err != nil {
		return err
	}
	return e.checkRecordMemory(float64(minNextCount) + layerSize)
}

// checkArenas stops a layer that exceeds the memory limit while it is built.
func (e *Enumerator) checkArenas(b *builder) error {
	const wordsPerTwoMoves = 3
	moveWords := (b.moveArenas[0].Capacity() + b.moveArenas[1].Capacity()) / 2 * wordsPerTwoMoves
	growth := b.arenas[0].Capacity() + b.arenas[1].Capacity() + moveWords - b.reportedWords
	if growth == 0 {
		return nil
	}
	b.reportedWords += growth
	return e.checkRecordMemory(float64(e.arenaWords.Add(int64(growth))) / float64(e.codec.stride))
}

func (e *Enumerator) checkRecordMemory(recordCount float64) error {
	requiredBytes := 8 * recordCount * float64(e.codec.stride)
	const quantity = "the memory for two layers of states"
	return memory.CheckLimit(quantity, graph.LowerBound, requiredBytes, e.options.MemoryLimit)
}
