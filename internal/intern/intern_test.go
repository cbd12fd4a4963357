package intern_test

import (
	"hash/maphash"
	"testing"

	"github.com/stretchr/testify/assert"

	"tggsolve/internal/intern"
)

type constantHasher struct{}

func (constantHasher) Hash(*maphash.Hash, string) {}
func (constantHasher) Equal(a, b string) bool     { return a == b }

func TestInternNumbersDistinctValues(t *testing.T) {
	for name, pool := range map[string]*intern.Pool[string]{
		"strong hash":   intern.NewComparablePool[string](),
		"constant hash": intern.NewPool[string](constantHasher{}),
	} {
		t.Run(name, func(t *testing.T) {
			var indexes []uint32
			for _, value := range []string{"a", "b", "a", "c", "b"} {
				indexes = append(indexes, pool.Intern(value))
			}
			assert.Equal(t, []uint32{0, 1, 0, 2, 1}, indexes)
			assert.Equal(t, []string{"a", "b", "c"}, pool.Values)
			pool.Reset()
			assert.Zero(t, pool.Intern("c"))
		})
	}
}
