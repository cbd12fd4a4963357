package simulate

import (
	"math"
	"math/bits"
	"slices"
)

type timer struct {
	key             uint64 // the bits of the deadline, which have the same order because it is not negative
	vertex, version int32
}

// A timerQueue is a radix heap of deadlines, which suits a monotonic clock. Unlike a binary
// heap it reads memory in sequence. A stopped timer stays in the queue, with an outdated version.
type timerQueue struct {
	baseKey  uint64      // of a timer that has expired, or 0
	buckets  [64][]timer // by the length of the bits in which a key differs from baseKey
	occupied uint64      // a bit for each bucket that is not empty
	count    int
	versions []int32 // by vertex
}

func newTimerQueue(vertexCount int) timerQueue {
	return timerQueue{versions: makePadded[int32](vertexCount)}
}

func (q *timerQueue) clear() {
	for ; q.occupied != 0; q.occupied &= q.occupied - 1 {
		index := bits.TrailingZeros64(q.occupied)
		q.buckets[index] = q.buckets[index][:0]
	}
	q.baseKey, q.count = 0, 0
}

func (q *timerQueue) isStopped(t timer) bool { return t.version != q.versions[t.vertex] }

func (q *timerQueue) stop(v int32) { q.versions[v]++ }

// start replaces the timer of v, if it has one. The deadline is not before the last that expired.
func (q *timerQueue) start(v int32, deadline float64) {
	q.stop(v)
	q.insert(timer{key: math.Float64bits(deadline), vertex: v, version: q.versions[v]})
	if q.count++; q.count > 2*len(q.versions) {
		q.deleteStopped()
	}
}

func (q *timerQueue) insert(t timer) {
	index := bits.Len64(t.key^q.baseKey) & 63
	q.buckets[index] = append(q.buckets[index], t)
	q.occupied |= 1 << index
}

func (q *timerQueue) deleteStopped() {
	q.count = 0
	for index := range q.buckets {
		q.buckets[index] = slices.DeleteFunc(q.buckets[index], q.isStopped)
		q.count += len(q.buckets[index])
		if len(q.buckets[index]) == 0 {
			q.occupied &^= 1 << index
		}
	}
}

// subtract moves every deadline earlier by offset, which is not after any of them.
func (q *timerQueue) subtract(offset float64) {
	running := slices.DeleteFunc(slices.Concat(q.buckets[:]...), q.isStopped)
	q.clear()
	for _, t := range running {
		t.key = math.Float64bits(math.Float64frombits(t.key) - offset)
		q.insert(t)
	}
	q.count = len(running)
}

// expire removes the earliest timer. It returns false if none is running.
func (q *timerQueue) expire() (v int32, deadline float64, ok bool) {
	// Scanning this many timers again at the next call is faster than dividing them among the lower buckets.
	const maxScannedCount = 32
	for q.occupied != 0 {
		index := bits.TrailingZeros64(q.occupied) & 63
		bucket := q.buckets[index]
		earliest := findEarliest(bucket)
		expired := bucket[earliest]
		bucket[earliest] = bucket[len(bucket)-1]
		bucket = bucket[:len(bucket)-1]
		q.buckets[index] = bucket
		if len(bucket) == 0 || len(bucket) > maxScannedCount {
			q.buckets[index] = bucket[:0]
			q.occupied &^= 1 << index
			q.redistribute(bucket, expired.key)
		}
		if q.count--; !q.isStopped(expired) {
			return expired.vertex, math.Float64frombits(expired.key), true
		}
	}
	return 0, 0, false
}

// findEarliest returns an index. Inlined, it would be compiled with a branch that is unpredictable.
//
//go:noinline
func findEarliest(timers []timer) (earliest int) {
	earliestKey := timers[0].key
	for i := 1; i < len(timers); i++ {
		if key := timers[i].key; key < earliestKey {
			earliest, earliestKey = i, key
		}
	}
	return earliest
}

// redistribute inserts the timers of the lowest bucket again, relative to a key that has just left that bucket.
func (q *timerQueue) redistribute(timers []timer, baseKey uint64) {
	if len(timers) == 0 { // a later base would only spread the next timers over more buckets
		return
	}
	q.baseKey = baseKey
	for _, t := range timers { // each moves to a lower bucket, or to an earlier index of bucket 0
		q.insert(t)
	}
}
