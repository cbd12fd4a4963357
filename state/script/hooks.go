package script

import (
	"slices"
	"sync/atomic"

	"tggsolve/internal/scripting"
	"tggsolve/state"
	"tggsolve/state/graph"
)

func init() {
	scripting.BindVertices = bindVertices
	scripting.TrackReads = trackReads
}

func bindVertices(rules graph.RuleSet, order []int, findPoint func(v int) state.Point) graph.RuleSet {
	s, isScript := rules.(*RuleSet)
	if !isScript || s == nil {
		return rules
	}
	bound := *s
	bound.findPoint, bound.order, bound.scriptIndexes = findPoint, nil, nil
	if !slices.IsSorted(order) {
		bound.order = slices.Clone(order)
		bound.scriptIndexes = slices.Repeat([]int32{graph.None}, len(order))
		for scriptIndex, v := range order {
			if v >= 0 && v < len(order) {
				bound.scriptIndexes[v] = int32(scriptIndex)
			}
		}
	}
	if s.order != nil || bound.order != nil { // the cache holds the graph's indexes, so numberings cannot share it
		bound.currentSession = new(atomic.Pointer[session])
	}
	return &bound
}

// trackReads gives the copy an empty cache. Each cached result then comes from a call
// for the same vertex of the same graph, and the log already has the reads of that call.
func trackReads(rules graph.RuleSet, log *scripting.ReadLog) graph.RuleSet {
	s, isScript := rules.(*RuleSet)
	if !isScript || s == nil {
		return rules
	}
	tracked := *s
	tracked.readLog = log
	tracked.currentSession = new(atomic.Pointer[session])
	return &tracked
}

// logQuery records a query of list_moves(g, reader).
func logQuery(log *scripting.ReadLog, reader int, q query) {
	kind := queryKinds[q.kind]
	if kind.topic == wholeGraphTopic {
		log.AddWholeGraphQuery("g." + kind.name)
		return
	}
	includesNeighbors := kind.topic == neighborhoodTopic || q.kind == initialNeighborsQuery
	log.AddRead(reader, scripting.Read{Vertex: int(q.vertex), IncludesNeighbors: includesNeighbors})
	if kind.argumentCount == 2 {
		log.AddRead(reader, scripting.Read{Vertex: int(q.other)})
	}
}
