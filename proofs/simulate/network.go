package simulate

import (
	"fmt"

	"tggsolve/state/graph"
)

// A network is the immutable data that all runs under a [graph.LocalRule] share.
type network struct {
	election *graph.Election

	// dependents[dependentOffsets[v]:dependentOffsets[v+1]] are the vertices whose rule reads v.
	dependents       []int32
	dependentOffsets []int32

	allVertices      graph.Set
	initialProcesses []process
	initiallyActive  []int32
}

func newNetwork(e *graph.Election) (*network, error) {
	vertexCount := e.Graph.Len()
	n := &network{
		election: e, allVertices: graph.NewFullSet(vertexCount), initialProcesses: make([]process, vertexCount),
	}
	if err := n.invertDependencies(); err != nil {
		return nil, err
	}
	for v := range vertexCount {
		receiver, err := n.findReceiver(v, n.allVertices)
		if err != nil {
			return nil, err
		}
		n.initialProcesses[v] = process{weight: e.InitialWeight(v), receiver: int32(receiver)}
		if receiver != graph.None {
			n.initiallyActive = append(n.initiallyActive, int32(v))
		}
	}
	return n, nil
}

// invertDependencies lists the dependents of each vertex, by counting sort.
func (n *network) invertDependencies() error {
	vertexCount := n.election.Graph.Len()
	offsets := make([]int32, vertexCount+1)
	var dependencies []int32
	total := 0
	for v := range vertexCount {
		dependencies = n.election.Local.AppendDependencies(dependencies[:0], v)
		total += len(dependencies)
		err := graph.CheckLimit(graph.Size, "the dependency count", graph.LowerBound, float64(total), MaxDependencies)
		if err != nil {
			return err
		}
		for _, u := range dependencies {
			if u < 0 || int(u) >= vertexCount {
				return fmt.Errorf("rule set %q: dependency %d of vertex %d is not a vertex", n.election.RulesName, u, v)
			}
			offsets[u]++
		}
	}
	for v := range vertexCount {
		offsets[v+1] += offsets[v]
	}
	n.dependents = make([]int32, total)
	for v := vertexCount - 1; v >= 0; v-- {
		dependencies = n.election.Local.AppendDependencies(dependencies[:0], v)
		for _, u := range dependencies {
			offsets[u]--
			n.dependents[offsets[u]] = int32(v)
		}
	}
	n.dependentOffsets = offsets
	return nil
}

func (n *network) getDependents(v int) []int32 {
	return n.dependents[n.dependentOffsets[v]:n.dependentOffsets[v+1]]
}

// findReceiver evaluates the rule at v, and validates the result, which may come from a user's function.
func (n *network) findReceiver(v int, survivors graph.Set) (int, error) {
	receiver := n.election.Local.FindReceiver(v, survivors)
	isSurvivor := uint(receiver) < uint(len(n.initialProcesses)) && survivors.Has(receiver)
	if receiver == graph.None || isSurvivor && receiver != v {
		return receiver, nil
	}
	return graph.None, n.newReceiverError(v, receiver)
}

func (n *network) newReceiverError(v, receiver int) error {
	return fmt.Errorf("rule set %q: receiver %d of vertex %d is not a surviving neighbour",
		n.election.RulesName, receiver, v)
}
