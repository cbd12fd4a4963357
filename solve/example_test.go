package solve_test

import (
	"context"
	"fmt"
	"log"
	"math/big"
	"slices"

	"tggsolve/ctmc"
	"tggsolve/solve"
	"tggsolve/state"
	"tggsolve/state/graph"
)

func ExampleExact() {
	g, err := state.NewGraph([]state.Point{{X: 0, Y: 0}, {X: 1, Y: -1}, {X: 1, Y: 0}, {X: 2, Y: -2}, {X: 2, Y: -1}})
	if err != nil {
		log.Fatal(err)
	}
	r, err := solve.Exact(context.Background(), ctmc.Model{Graph: g, Rules: state.Printed()}, solve.Options{})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(r.Uniform(), r.Probabilities, r.Mean)
	// Output: false [0/1 1/10 2/5 1/5 3/10] 107/60
}

func ExampleTransient() {
	g, _ := state.Triangle(3)
	result, err := solve.Transient(context.Background(), ctmc.Model{Graph: g}, solve.TransientOptions{
		Times:  []*big.Rat{big.NewRat(1, 2)},
		Digits: 20,
	})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(result.Finished)
	fmt.Println(result.Points[0].Finished)
	// Output:
	// 6*(1 - exp(-t))^5 - 5*(1 - exp(-t))^6
	// 0.038031667852238567340
}

// A rule set of one's own, on a graph without coordinates: a vertex with at most two
// surviving neighbours is active if they are adjacent, and the first is its receiver.
func Example_customRules() {
	paw, err := graph.NewAdjacency(4, [][2]int{{0, 1}, {0, 2}, {1, 2}, {2, 3}})
	if err != nil {
		log.Fatal(err)
	}
	rules := graph.LocalRules{Name: "ears", FindReceiver: func(g graph.Graph, v int, survivors graph.Set) int {
		neighbors := graph.ListSurvivingNeighbors(g, v, survivors)
		isEar := len(neighbors) == 2 && slices.Contains(g.AppendNeighbors(nil, int(neighbors[0])), neighbors[1])
		if len(neighbors) == 1 || isEar {
			return int(neighbors[0])
		}
		return graph.None
	}}
	r, err := solve.Exact(context.Background(), ctmc.Model{Graph: paw, Rules: rules}, solve.Options{})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(r.Uniform(), r.Probabilities)
	// Output: false [5/36 2/9 11/36 1/3]
}
