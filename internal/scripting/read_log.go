package scripting

import (
	"maps"
	"slices"
	"sync"

	"tggsolve/internal/traversal"
	"tggsolve/state/graph"
)

// A ReadLog records which parts of one graph the calls of list_moves have read. It is safe for concurrent use.
type ReadLog struct {
	graph graph.Graph

	mutex             sync.Mutex
	reads             map[int]map[Read]bool // by the vertex that list_moves was called for
	wholeGraphQueries map[string]bool
}

// A Read is an access to one vertex, or to a vertex and all its neighbours in the input graph.
type Read struct {
	Vertex            int
	IncludesNeighbors bool
}

// NewReadLog returns an empty log for g.
func NewReadLog(g graph.Graph) *ReadLog {
	return &ReadLog{graph: g, reads: map[int]map[Read]bool{}, wholeGraphQueries: map[string]bool{}}
}

// AddRead records a read by list_moves(g, reader).
func (l *ReadLog) AddRead(reader int, read Read) {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	if l.reads[reader] == nil {
		l.reads[reader] = map[Read]bool{}
	}
	l.reads[reader][read] = true
}

// AddWholeGraphQuery records a call of a method that reads every vertex.
func (l *ReadLog) AddWholeGraphQuery(name string) {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	l.wholeGraphQueries[name] = true
}

// ListWholeGraphQueries returns the sorted names of those methods, such as "g.survivors".
func (l *ReadLog) ListWholeGraphQueries() []string {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	return slices.Sorted(maps.Keys(l.wholeGraphQueries))
}

// ComputeRadius returns the greatest distance in the input graph from a vertex v to one that
// list_moves(g, v) has read. It does not count the whole-graph queries.
func (l *ReadLog) ComputeRadius() (radius int) {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	search := traversal.Search{Graph: l.graph}
	for reader, reads := range l.reads {
		unreached := l.collectVertices(reads)
		delete(unreached, reader)
		farthest := reader
		search.Reset()
		search.Extend(reader, func(v int) bool { // which is called in the order of the distances
			if len(unreached) == 0 {
				return false
			}
			delete(unreached, v)
			farthest = v
			return true
		})
		radius = max(radius, len(search.ListPath(farthest))-1)
	}
	return radius
}

func (l *ReadLog) collectVertices(reads map[Read]bool) map[int]bool {
	vertices := map[int]bool{}
	for read := range reads {
		vertices[read.Vertex] = true
		if read.IncludesNeighbors {
			for _, u := range l.graph.AppendNeighbors(nil, read.Vertex) {
				vertices[int(u)] = true
			}
		}
	}
	return vertices
}
