package proofs

import (
	"encoding/binary"
	"fmt"
	"hash/fnv"
	"sync/atomic"

	"gonum.org/v1/gonum/stat/combin"

	"tggsolve/ctmc"
	"tggsolve/state"
	"tggsolve/state/graph"
	"tggsolve/state/graphio"
)

// MaxFullyRenumberedSize is the largest graph that a census solves in every numbering under a script. There are too
// few such graphs for a sample to find a fault. A larger one gets its own numbering, the reverse, and a random one.
const MaxFullyRenumberedSize = 4

// A numberedResult is the result on one numbering of a graph.
type numberedResult[T any] struct {
	result  T
	witness CensusGraph // gives that result when it is written to a file and read back
}

// solveNumberings appends the results on g to dst, starting with the graph's own numbering. Only a script gets others.
//
// A lattice graph is always numbered in the order of its points, so a witness in another numbering has no points.
// It would not reproduce the result of a script that reads them, which therefore gets only the graph's own numbering.
func solveNumberings[T any](
	dst []numberedResult[T], plan *CensusPlan, g graph.Graph, solveModel func(ctmc.Model) (T, error),
) ([]numberedResult[T], error) {
	model := ctmc.Model{Graph: g, Rules: plan.Rules, Rate: plan.Rate}
	if findScript(plan.Rules) == "" {
		result, err := solveModel(model)
		return append(dst, numberedResult[T]{result: result, witness: CensusGraph{Graph: g}}), err
	}
	input := graphio.Input{Graph: g, Coords: plan.Coords}
	var hasReadPoint atomic.Bool
	var findPoint func(v int) state.Point
	if input.HasPoints() {
		findPoint = func(v int) state.Point {
			hasReadPoint.Store(true)
			return input.Point(v)
		}
	}
	start := len(dst)
	for i, order := range listCensusOrders(input) {
		renumbered, err := renumberModel(model, order, findPoint)
		if err != nil {
			return nil, err
		}
		numbered := numberedResult[T]{witness: CensusGraph{Graph: g}}
		numbered.result, err = solveModel(renumbered)
		if i == 0 {
			err = labelRenumberedError(err, renumbered, input, order)
		} else {
			numbered.witness.Graph = renumbered.Graph
		}
		switch {
		case err != nil && i == 0:
			return nil, err
		case hasReadPoint.Load():
			return append(dst, numbered)[:start+1], nil
		case err != nil:
			return nil, fmt.Errorf("renumbered as graph6:%s: %w", graphio.FormatGraph6(renumbered.Graph), err)
		}
		dst = append(dst, numbered)
	}
	return dst, nil
}

// listCensusOrders returns the graph's own order, and then at least one more.
func listCensusOrders(input graphio.Input) [][]int {
	own := input.Order()
	if len(own) <= MaxFullyRenumberedSize {
		return append([][]int{own}, combin.Permutations(len(own), len(own))...)
	}
	return append([][]int{own}, sampleOrders(own, 1, hashEdges(input))...)
}

// hashEdges seeds the random numbering of a graph, which then depends on neither the workers nor the shards.
func hashEdges(input graphio.Input) uint64 {
	digest := fnv.New64a()
	var encoded []byte
	for u, v := range input.IterateEdges() {
		encoded = binary.AppendUvarint(binary.AppendUvarint(encoded, uint64(u)), uint64(v))
	}
	digest.Write(encoded)
	return digest.Sum64()
}
