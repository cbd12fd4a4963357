// Package intern numbers distinct values.
package intern

import (
	"hash/maphash"
	"math/big"
)

// A Pool assigns consecutive indexes to distinct values. Equal hashes are always
// confirmed by comparison. It is not safe for concurrent use.
type Pool[T any] struct {
	Values []T // by index

	hasher  maphash.Hasher[T]
	hash    maphash.Hash
	indexes map[uint64]uint32 // by hash; a collision moves to the next hash
}

// NewPool returns an empty pool.
func NewPool[T any](hasher maphash.Hasher[T]) *Pool[T] {
	return &Pool[T]{hasher: hasher, indexes: map[uint64]uint32{}}
}

// NewComparablePool returns an empty pool that compares values with ==.
func NewComparablePool[T comparable]() *Pool[T] { return NewPool[T](maphash.ComparableHasher[T]{}) }

// Intern returns the index of value, and appends it to p.Values if it is new.
func (p *Pool[T]) Intern(value T) uint32 {
	p.hash.Reset()
	p.hasher.Hash(&p.hash, value)
	for hash := p.hash.Sum64(); ; hash++ {
		index, exists := p.indexes[hash]
		if !exists {
			index = uint32(len(p.Values))
			p.indexes[hash] = index
			p.Values = append(p.Values, value)
			return index
		}
		if p.hasher.Equal(p.Values[index], value) {
			return index
		}
	}
}

// Reset empties p, and reuses the storage of p.Values.
func (p *Pool[T]) Reset() {
	p.Values = p.Values[:0]
	clear(p.indexes)
}

// MixWords folds words into a digest. A [maphash.Hasher] writes the digest once,
// which is several times faster than writing each word.
func MixWords[W big.Word | uint64](digest uint64, words ...W) uint64 {
	for _, word := range words {
		digest = (digest ^ digest>>29 ^ uint64(word)) * 0x9e3779b97f4a7c15
	}
	return digest
}
