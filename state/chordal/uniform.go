package chordal

import (
	"slices"
	"strconv"

	"tggsolve/state/graph"
)

func formatRateLabel(label uint32) string { return strconv.Itoa(int(decodeRateLabel(label))) }

func isActive(s *graph.View, v int32) bool { return s.Label(int(v)) > inactiveLabel }

// A uniformRule is the rule of "chordal". The choice of a move is the vertex that it activates, or [graph.None].
type uniformRule struct{ workspace }

func (r *uniformRule) Initialize(s *graph.View) error {
	for v := range r.graph.Len() {
		if r.isSimplicial(s, v, graph.None) {
			s.SetLabel(v, activateTwin(0))
		}
	}
	return nil
}

func (r *uniformRule) AppendMoves(dst []graph.Move, s *graph.View, v int) ([]graph.Move, error) {
	if !isActive(s, int32(v)) {
		return dst, nil
	}
	start := len(dst)
	for _, u := range r.graph.Neighbors(v) {
		if s.Label(int(u)) == inactiveLabel && r.isSimplicial(s, int(u), v) {
			dst = append(dst, graph.Move{Choice: u})
		}
	}
	if len(dst) == start {
		dst = append(dst, graph.Move{Choice: graph.None})
	}
	rate := graph.NewInteger(int64(decodeRateLabel(s.Label(v))))
	if moveCount := len(dst) - start; moveCount > 1 {
		rate = rate.Quo(graph.NewInteger(int64(moveCount)))
	}
	for i := start; i < len(dst); i++ {
		dst[i].Rate = rate
	}
	return dst, nil
}

func (r *uniformRule) Apply(s *graph.View, v, activated int) error {
	member := activated // of the twin class
	if member == graph.None {
		index := slices.IndexFunc(r.graph.Neighbors(v), func(u int32) bool { return isActive(s, u) })
		if index < 0 {
			return nil
		}
		member = int(r.graph.Neighbors(v)[index])
	}
	// The twin class is the simplicial part of the closed neighbourhood of any member.
	r.neighbors = append(r.appendNeighbors(r.neighbors[:0], s, member, v), int32(member))
	resetRates(s, r.neighbors)
	if activated == graph.None {
		return nil
	}
	s.SetLabel(activated, activateTwin(uint32(r.countAdjacentRemoved(s, v, activated))))
	return nil
}

// countAdjacentRemoved returns M(C) once v is removed, for the twin class of activated.
// r.neighbors is its closed neighbourhood.
func (r *uniformRule) countAdjacentRemoved(s *graph.View, v, activated int) (removedCount int) {
	if len(r.neighbors) == s.SurvivorCount()-1 { // the twin class is all the survivors
		return r.graph.Len() - len(r.neighbors)
	}
	isRemoved := func(u int) bool { return u == v || !s.IsAlive(u) }
	r.search.Reset()
	for _, u := range r.neighbors {
		if isActive(s, u) || int(u) == activated || r.isSimplicial(s, int(u), v) {
			removedCount += len(r.search.Extend(int(u), isRemoved)) - 1
		}
	}
	return removedCount
}

// resetRates gives rate 1 to those of the vertices that are active.
func resetRates(s *graph.View, vertices []int32) {
	for _, u := range vertices {
		if label := s.Label(int(u)); resetRate(label) != label {
			s.SetLabel(int(u), resetRate(label))
		}
	}
}
