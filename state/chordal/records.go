package chordal

import (
	"math/rand/v2"
	"slices"

	"tggsolve/state/graph"
)

// A recordRule is "chordal" as the vertices themselves would run it, for the simulator. It shares
// no search with [uniformRule], and a removal reads only the processes within distance 2.
//
// A removed vertex merges the records that name it into one, which holds the size of its removed
// component and names its surviving neighbours. So a vertex holds one record for each removed neighbour.
type recordRule struct {
	order  *searchOrder
	random *rand.Rand

	processes        []process
	neighbors, twins []int32
}

// A process is what one vertex knows. After its removal, it holds the record that it made.
type process struct {
	linkCount int64 // the edges among its surviving neighbours
	degree    int32

	recordSize int32 // 0 before the removal, and once the record is merged into another
	countedBy  int32 // 1 + the last removal whose M(C) included the record
}

func (p *process) isSimplicial() bool { return 2*p.linkCount == int64(p.degree)*int64(p.degree-1) }

func (r *recordRule) Initialize(s *graph.View) error {
	g := r.order.graph
	r.processes = append(r.processes[:0], make([]process, g.Len())...)
	for v := range r.processes {
		// Each triangle is counted from its latest vertex, whose earlier neighbours form a clique.
		r.neighbors = slices.DeleteFunc(g.AppendNeighbors(r.neighbors[:0], v), func(u int32) bool {
			return r.order.ranks[u] > r.order.ranks[v]
		})
		earlierCount := int64(len(r.neighbors))
		r.processes[v].degree = int32(len(g.Neighbors(v)))
		r.processes[v].linkCount += earlierCount * (earlierCount - 1) / 2
		for _, u := range r.neighbors {
			r.processes[u].linkCount += earlierCount - 1
		}
	}
	for v := range r.processes {
		if r.processes[v].isSimplicial() {
			s.SetLabel(v, unitRateLabel)
		}
	}
	return nil
}

func (r *recordRule) AppendMoves(dst []graph.Move, s *graph.View, v int) ([]graph.Move, error) {
	if rate := s.Label(v) - inactiveLabel; rate > 0 {
		dst = append(dst, graph.Move{Rate: graph.NewInteger(int64(rate))})
	}
	return dst, nil
}

func (r *recordRule) Apply(s *graph.View, v, _ int) error {
	r.sendRecord(s, v)
	r.neighbors = slices.DeleteFunc(r.neighbors, func(u int32) bool { return !r.processes[u].isSimplicial() })
	if len(r.neighbors) == 0 {
		return nil
	}
	r.twins = append(r.twins[:0], r.neighbors[0])
	for _, u := range r.order.graph.Neighbors(int(r.neighbors[0])) {
		if int(u) != v && s.IsAlive(int(u)) && r.processes[u].isSimplicial() {
			r.twins = append(r.twins, u)
		}
	}
	resetRates(s, r.twins)
	candidates := slices.DeleteFunc(r.neighbors, func(u int32) bool { return isActive(s, u) })
	if len(candidates) > 0 {
		activated := candidates[r.random.IntN(len(candidates))]
		s.SetLabel(int(activated), unitRateLabel+r.sumTwinRecords(int32(v)))
	}
	return nil
}

// sendRecord makes the record of v, and leaves its surviving neighbours in r.neighbors.
func (r *recordRule) sendRecord(s *graph.View, v int) {
	removed := &r.processes[v]
	removed.recordSize = 1
	r.neighbors = r.neighbors[:0]
	for _, u := range r.order.graph.Neighbors(v) {
		neighbor := &r.processes[u]
		if s.IsAlive(int(u)) {
			r.neighbors = append(r.neighbors, u)
			neighbor.degree--
			neighbor.linkCount -= int64(removed.degree - 1)
		} else {
			removed.recordSize += neighbor.recordSize
			neighbor.recordSize = 0
		}
	}
}

// sumTwinRecords returns M(C) for the twin class r.twins, after the removal of v.
func (r *recordRule) sumTwinRecords(v int32) (removedCount uint32) {
	for _, twin := range r.twins {
		for _, u := range r.order.graph.Neighbors(int(twin)) {
			if record := &r.processes[u]; record.countedBy != v+1 {
				record.countedBy = v + 1
				removedCount += uint32(record.recordSize)
			}
		}
	}
	return removedCount
}
