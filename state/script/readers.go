package script

import (
	"sync"

	"tggsolve/state/graph"
)

// A readerIndex lists, for each part of the state, the vertices whose calls have ever read it. A move
// can change the moves of only the readers of the parts that it changes, so only they are evaluated again.
type readerIndex struct {
	mutex    sync.RWMutex
	isListed map[reading]bool
	readers  [topicCount][][]int32 // by topic and vertex; the whole graph is at vertex 0
}

// A topic is a part of the state that belongs to one vertex.
type topic uint8

const (
	survivalTopic topic = iota
	labelTopic
	neighborhoodTopic // the survival of the vertex and of its neighbours
	wholeGraphTopic   // the survival of every vertex
	topicCount        // also the topic of a query about the input graph, which never changes
)

type reading struct {
	topic          topic
	vertex, reader int32
}

func newReaderIndex(vertexCount int) *readerIndex {
	index := &readerIndex{isListed: map[reading]bool{}}
	for t := range index.readers {
		index.readers[t] = make([][]int32, vertexCount)
	}
	return index
}

func (index *readerIndex) addReader(reader int, queries []query) {
	index.mutex.Lock()
	defer index.mutex.Unlock()
	for _, q := range queries {
		r := reading{topic: queryKinds[q.kind].topic, vertex: q.vertex, reader: int32(reader)}
		if r.topic == wholeGraphTopic {
			r.vertex = 0
		}
		if r.topic != topicCount && !index.isListed[r] {
			index.isListed[r] = true
			index.readers[r.topic][r.vertex] = append(index.readers[r.topic][r.vertex], r.reader)
		}
	}
}

func (index *readerIndex) appendAffected(dst []int32, s *graph.View, g *graph.Adjacency, removed int) []int32 {
	index.mutex.RLock()
	dst = append(dst, index.readers[wholeGraphTopic][0]...)
	for _, t := range [...]topic{survivalTopic, labelTopic, neighborhoodTopic} {
		dst = append(dst, index.readers[t][removed]...)
	}
	for _, u := range g.Neighbors(removed) {
		dst = append(dst, index.readers[neighborhoodTopic][u]...)
	}
	for _, u := range s.Relabelled() {
		dst = append(dst, index.readers[labelTopic][u]...)
	}
	index.mutex.RUnlock()
	return dst
}
