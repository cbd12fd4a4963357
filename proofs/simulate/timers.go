package simulate

import "math"

type timer struct {
	deadline float64
	vertex   int32
}

// heapArity makes the children of a node fill one cache line.
const heapArity = 4

// A timerQueue is an indexed min-heap of deadlines. It does not use container/heap,
// whose calls through an interface dominate the time of a run.
type timerQueue struct {
	heap        []timer
	heapIndexes []int32 // by vertex; valid while the vertex has a timer
}

func newTimerQueue(vertexCount int) timerQueue {
	return timerQueue{heap: makePadded[timer](vertexCount)[:0], heapIndexes: makePadded[int32](vertexCount)}
}

func (q *timerQueue) isEmpty() bool   { return len(q.heap) == 0 }
func (q *timerQueue) earliest() timer { return q.heap[0] }
func (q *timerQueue) clear()          { q.heap = q.heap[:0] }

func (q *timerQueue) add(v int32, deadline float64) {
	q.heap = append(q.heap, timer{})
	q.siftUp(len(q.heap)-1, timer{deadline: deadline, vertex: v})
}

func (q *timerQueue) update(v int32, deadline float64) {
	q.replace(int(q.heapIndexes[v]), timer{deadline: deadline, vertex: v})
}

func (q *timerQueue) remove(v int32) {
	last := q.heap[len(q.heap)-1]
	q.heap = q.heap[:len(q.heap)-1]
	if last.vertex != v {
		q.replace(int(q.heapIndexes[v]), last)
	}
}

// replace overwrites the timer at index with t. It moves the vacancy down to a leaf and then sifts t up.
func (q *timerQueue) replace(index int, t timer) {
	heap := q.heap
	for first := heapArity*index + 1; first < len(heap); first = heapArity*index + 1 {
		// Deadlines are positive, so their bits have the same order, and integers compare without a branch.
		child, earliest := first, math.Float64bits(heap[first].deadline)
		for i, sibling := range heap[first+1 : min(first+heapArity, len(heap))] {
			deadline := math.Float64bits(sibling.deadline)
			child += (first + 1 + i - child) & (int(deadline-earliest) >> 63)
			earliest = min(earliest, deadline)
		}
		q.store(index, heap[child])
		index = child
	}
	q.siftUp(index, t)
}

func (q *timerQueue) siftUp(index int, t timer) {
	for index > 0 && t.deadline < q.heap[(index-1)/heapArity].deadline {
		q.store(index, q.heap[(index-1)/heapArity])
		index = (index - 1) / heapArity
	}
	q.store(index, t)
}

func (q *timerQueue) store(index int, t timer) {
	q.heap[index] = t
	q.heapIndexes[t.vertex] = int32(index)
}
