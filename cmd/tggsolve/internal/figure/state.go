package figure

import "image/color"

// A State is one state of the chain, by vertex.
type State []VertexState

// A VertexState is the part of a [State] that belongs to one vertex.
type VertexState struct {
	IsAlive, IsActive bool
	Label             string // such as the weight
}

var (
	activeStyle = vertexStyle{fill: paleOrange, isActive: true}
	leaderStyle = vertexStyle{fill: blue}
)

func (s State) listSurvivors() (survivors []int) {
	for v, vertex := range s {
		if vertex.IsAlive {
			survivors = append(survivors, v)
		}
	}
	return survivors
}

// listStyles fills the inactive survivors with black if they are too small for labels.
func (s State) listStyles(hasLabels bool) []vertexStyle {
	hasLeader := len(s.listSurvivors()) == 1
	styles := make([]vertexStyle, len(s))
	for v, vertex := range s {
		switch {
		case !vertex.IsAlive:
			styles[v].isRemoved = true
		case hasLeader:
			styles[v] = leaderStyle
		case vertex.IsActive:
			styles[v] = activeStyle
		case hasLabels:
			styles[v].fill = color.White
		default:
			styles[v].fill = color.Black
		}
		if showsLabel(vertex, hasLeader) {
			styles[v].lines = []string{vertex.Label}
		}
	}
	return styles
}

// showsLabel reports whether a vertex is drawn with its label. A leader shows its final weight, but
// no label of another kind, which is a placeholder once the election is over.
func showsLabel(vertex VertexState, hasLeader bool) bool {
	return vertex.IsAlive && (!hasLeader || isInteger(vertex.Label))
}
