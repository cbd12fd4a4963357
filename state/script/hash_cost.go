package script

import (
	"go.starlark.net/starlark"
)

// An operation on a dict or a set takes constant time only if few keys share a bucket, and if the table is no larger
// than its elements need. Starlark shows neither. Its hash of an integer ignores all but the low bits, so the keys
// i << 32 share one bucket, and a table never shrinks. A hashLog bounds both costs from what a call has done.

// hashLogKey is the thread-local name of the hashLog.
const hashLogKey = "hashes"

type hashLog struct {
	// topLevel has the keys of the script's global dicts and sets. It is nil while they are built.
	topLevel *hashLog
	// buckets has the distinct keys of all tables, by the low bits of their hashes.
	buckets map[uint32][]hashedKey
	// peakLengths has the greatest length of each large table that has lost elements.
	peakLengths map[starlark.Value]int
}

type hashedKey struct {
	hash uint32
	key  starlark.Value
}

const (
	bucketCount   = 1 << 12
	hashesPerStep = 16 // that are compared, or cleared from a table
	// An integer below maxPlainKey in magnitude shares its bucket with few others like it, and is not logged.
	maxPlainKey = 1 << 16
)

func getHashLog(thread *starlark.Thread) *hashLog { return thread.Local(hashLogKey).(*hashLog) }

// countCollisionSteps logs key, and returns the steps of comparing it with the other keys of its bucket.
func countCollisionSteps(thread *starlark.Thread, key starlark.Value) (stepCount int) {
	if integer, isInteger := key.(starlark.Int); isInteger {
		if small, fits := integer.Int64(); fits && -maxPlainKey < small && small < maxPlainKey {
			return 0
		}
	}
	keySize := measureSize(nil, key)
	if keySize >= maxSteps { // even hashing it takes too long
		return maxSteps
	}
	hash, err := key.Hash()
	if err != nil { // the operation reports it
		return 0
	}
	log := getHashLog(thread)
	isLogged := false
	for l := log; l != nil; l = l.topLevel {
		bucket := l.buckets[hash%bucketCount]
		stepCount += len(bucket) / hashesPerStep
		for i := 0; i < len(bucket) && stepCount < maxSteps; i++ {
			if bucket[i].hash != hash {
				continue
			}
			if isEqual, _ := starlark.Equal(key, bucket[i].key); isEqual {
				isLogged = true
			} else {
				stepCount += keySize
			}
		}
	}
	if !isLogged {
		if log.buckets == nil {
			log.buckets = map[uint32][]hashedKey{}
		}
		log.buckets[hash%bucketCount] = append(log.buckets[hash%bucketCount], hashedKey{hash: hash, key: key})
	}
	return stepCount
}

// countInsertionSteps is countCollisionSteps for each element of a set, or each pair of a dict, that is
// built from source. The size of a source that is itself a table already includes its collisions.
func countInsertionSteps(thread *starlark.Thread, source starlark.Value, hasPairs bool) (stepCount int) {
	elements, isIterable := source.(starlark.Iterable)
	if !isIterable || isTable(source) {
		return 0
	}
	for key := range starlark.Elements(elements) {
		if pair, isPair := key.(starlark.Indexable); hasPairs && isPair && pair.Len() > 0 {
			key = pair.Index(0)
		}
		if stepCount += countCollisionSteps(thread, key); stepCount >= maxSteps {
			break
		}
	}
	return stepCount
}

func isTable(value starlark.Value) bool {
	switch value.(type) {
	case *starlark.Dict, *starlark.Set:
		return true
	}
	return false
}

// recordPeakLength is called before a method removes elements of table.
func recordPeakLength(thread *starlark.Thread, table starlark.Value) {
	if length := starlark.Len(table); length >= hashesPerStep {
		log := getHashLog(thread)
		if log.peakLengths == nil {
			log.peakLengths = map[starlark.Value]int{}
		}
		log.peakLengths[table] = max(length, log.peakLengths[table])
	}
}

// countUnusedBucketSteps returns the steps of a pass over the buckets that table has outgrown.
func countUnusedBucketSteps(thread *starlark.Thread, table starlark.Value) (stepCount int) {
	for l := getHashLog(thread); l != nil; l = l.topLevel {
		stepCount += l.peakLengths[table] / hashesPerStep
	}
	return stepCount
}
