package backend

import (
	"slices"
	"strconv"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// runMoves removes the vertices with these labels, each by its first move.
func runMoves(t *testing.T, document Document, labels ...string) *Position {
	t.Helper()
	document.IsRunning, document.HidesAnswers = true, true
	allLabels := submitDocument(t, document).Graph.Labels
	for _, label := range labels {
		document.Run = append(document.Run, [2]int{slices.Index(allLabels, label), 0})
	}
	analysis := submitDocument(t, document).Analysis
	require.Nil(t, analysis.Problem)
	return analysis.Position
}

func TestMoveIsExplained(t *testing.T) {
	const paw, diamond = "source target\n0 1\n1 2\n0 2\n2 3\n", "source target\n0 1\n0 2\n1 2\n1 3\n2 3\n"
	const path = "source target\n0 1\n1 2\n2 3\n3 4\n"
	const raisingScript = "def list_moves(g, v):\n    return [move(3, {v + 1: 2})] if v == 0 or g.label(v) == 2 else []"
	for name, test := range map[string]struct {
		content                          string
		variant                          Variant
		labels                           []string
		cause, rate, probability, effect string
	}{
		"grid rules": {
			"path:4", Variant{}, []string{"(0,0)", "(1,0)"},
			"It is active because it matches rule R1. Its rate is its weight.", "2", "2/3",
			"Vertex (2,0) receives weight 2. Vertex (2,0) becomes active at rate 3, because it matches rule R1.",
		},
		"rate law": {
			path, Variant{Rate: "weight * 5"}, []string{"0"},
			"It is active because it has one surviving neighbour. Its rate follows the law weight * 5.", "5", "1/2",
			"Vertex 1 receives weight 1. Vertex 1 becomes active at rate 10, because it has one surviving neighbour.",
		},
		"simplicial": {
			paw, Variant{Rules: "simplicial"}, []string{"3", "0"},
			"It is active because its neighbours are all adjacent to each other. " +
				"The survivors form a clique, so its rate is the sum of the other weights.", "3", "3/10",
			"No weight changes. No vertex becomes active.",
		},
		"script": {
			path, Variant{Rules: "script", Script: raisingScript}, []string{"0"},
			"It is active because the script's list_moves(g, 0) returns 1 move.", "3", "1",
			"Vertex 1 takes the label 2. " +
				"Vertex 1 becomes active at rate 3, because the script's list_moves(g, 1) returns 1 move.",
		},
		"chordal activation": {
			path, Variant{Rules: "chordal"}, []string{"0", "1"},
			"Move 1 activated it at rate 2.", "2", "2/3",
			"Vertex 2 becomes active at rate 3: it is the only inactive neighbour that is then simplicial. " +
				"The removed components next to its twin class {2} have 2 vertices, so its rate is 1 + 2.",
		},
		"chordal without activation": {
			paw, Variant{}, []string{"0"},
			"It has been active at rate 1 from the start, when it was simplicial.", "1", "1/3",
			"No vertex becomes active, because no inactive neighbour is then simplicial.",
		},
		"chordal choice": {
			diamond, Variant{}, []string{"0"},
			"It has been active at rate 1 from the start, when it was simplicial. Its 2 moves share its rate equally.",
			"1/2", "1/4",
			"Vertex 1 becomes active at rate 2: it is drawn at random from the 2 inactive neighbours that are then " +
				"simplicial. The removed components next to its twin class {1, 2, 3} have 1 vertex, " +
				"so its rate is 1 + 1.",
		},
		"chordal reset": {
			diamond, Variant{}, []string{"0", "3", "1"},
			"Move 1 activated it at rate 2. Move 2 reset its rate to 1.", "1", "1/4", "Vertex 2 is elected.",
		},
	} {
		t.Run(name, func(t *testing.T) {
			history := runMoves(t, newDocument(t, test.content, test.variant), test.labels...).History
			last := history[len(history)-1]
			assert.Equal(t,
				[]string{test.cause, test.rate, test.probability, test.effect},
				[]string{last.Cause, last.Rate, last.Probability, last.Effect})
		})
	}
}

// The explanation finds twin classes and removed components by its own search, so they must give the rule's rates.
func TestTwinClassesAgreeWithTheRule(t *testing.T) {
	activationCount := 0
	for _, shape := range []string{"ktree:1x12", "ktree:2x14", "ktree:4x14"} {
		document := newDocument(t, shape, Variant{Rules: "chordal"})
		document.IsRunning, document.HidesAnswers = true, true
		for seed := uint64(0); ; seed++ {
			position := mergeMessages(t, Request{Document: &document, Seed: seed}).Analysis.Position
			if position.RandomMove == nil {
				break
			}
			for index, status := range position.Vertices {
				if status.Rate != "" && status.Rate != "1" {
					activationCount++
					assert.Contains(t, status.TwinClass.Members, index)
					assert.Equal(t, strconv.Itoa(1+len(status.TwinClass.Counted)), status.Rate)
				}
			}
			document.Run = append(document.Run, [2]int{position.RandomMove.Vertex, position.RandomMove.Index})
		}
	}
	assert.Greater(t, activationCount, 20)
}
