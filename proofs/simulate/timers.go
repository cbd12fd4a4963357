package simulate

type timer struct {
	deadline float64
	vertex   int32
}

// A timerQueue is an indexed binary min-heap of deadlines. It does not use container/heap,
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

// replace overwrites the timer at index with t. It moves the vacancy down to a leaf
// and then sifts t up, which takes one comparison a level.
func (q *timerQueue) replace(index int, t timer) {
	for child := 2*index + 1; child < len(q.heap); child = 2*index + 1 {
		if child+1 < len(q.heap) && q.heap[child+1].deadline < q.heap[child].deadline {
			child++
		}
		q.store(index, q.heap[child])
		index = child
	}
	q.siftUp(index, t)
}

func (q *timerQueue) siftUp(index int, t timer) {
	for index > 0 && t.deadline < q.heap[(index-1)/2].deadline {
		q.store(index, q.heap[(index-1)/2])
		index = (index - 1) / 2
	}
	q.store(index, t)
}

func (q *timerQueue) store(index int, t timer) {
	q.heap[index] = t
	q.heapIndexes[t.vertex] = int32(index)
}
