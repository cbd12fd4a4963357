// Package packed stores one state of an election in a few words. A rule sees it as a graph.View, which
// has the same underlying type and only the methods that a rule's author needs.
package packed

import (
	"errors"
	"fmt"
	"math/bits"

	"tggsolve/internal/guard"
)

// ErrLabelRange is wrapped by the error for a label that is 0 or exceeds the program's MaxLabel.
var ErrLabelRange = errors.New("outside the range")

// A State holds the survivors and their labels.
type State struct {
	// skipsHash leaves the hash in Words at 0.
	skipsHash bool

	vertexCount, survivorCount int
	labelBits                  uint // 8, 16 or 32
	labelMask, maxLabel        uint32

	words     []uint64 // the survivors, the labels, and a hash of the labels
	survivors []uint64
	labels    []uint64 // 0 for a removed vertex

	relabelled []int32
	meter      func(operations float64) error
}

// NewState returns a state without survivors, which can hold labels from 1 to maxLabel.
func NewState(vertexCount int, maxLabel uint32) State {
	s := State{vertexCount: vertexCount, maxLabel: maxLabel, labelBits: 8}
	for uint(bits.Len32(maxLabel)) > s.labelBits {
		s.labelBits *= 2
	}
	s.labelMask = 1<<s.labelBits - 1
	const padding = 16 // words, which prevent false sharing between workers
	survivorWords := (vertexCount + 63) / 64
	wordCount := survivorWords + (vertexCount*int(s.labelBits)+63)/64 + 1
	s.words = make([]uint64, wordCount, wordCount+padding)
	s.survivors, s.labels = s.words[:survivorWords], s.words[survivorWords:]
	s.relabelled = make([]int32, 0, 2*padding)
	return s
}

// SkipHash is for a caller that never looks a state up. It must precede the first label.
func (s *State) SkipHash() { s.skipsHash = true }

// VertexCount returns the number of vertices, including the removed ones.
func (s *State) VertexCount() int { return s.vertexCount }

// MaxLabel returns the greatest label that s can hold.
func (s *State) MaxLabel() uint32 { return s.maxLabel }

// IsAlive reports whether v survives.
func (s *State) IsAlive(v int) bool { return s.survivors[v>>6]>>(v&63)&1 != 0 }

// Survivors returns the surviving vertices as a bit set.
func (s *State) Survivors() []uint64 { return s.survivors }

// SurvivorCount returns the number of surviving vertices.
func (s *State) SurvivorCount() int { return s.survivorCount }

// Label returns the label of v, or 0 if v is removed.
func (s *State) Label(v int) uint32 {
	bit := uint(v) * s.labelBits
	return uint32(s.labels[bit/64]>>(bit%64)) & s.labelMask
}

// SetLabel relabels the survivor v for a rule. It panics with a [guard.Failure] if v or label is invalid.
func (s *State) SetLabel(v int, label uint32) {
	if label-1 >= s.maxLabel || !s.IsAlive(v) {
		panic(guard.Failure{Err: s.newLabelError(v, label)})
	}
	s.StoreLabel(v, label)
	s.relabelled = append(s.relabelled, int32(v))
}

func (s *State) newLabelError(v int, label uint32) error {
	if !s.IsAlive(v) {
		return fmt.Errorf("vertex %d is removed, so it cannot take a label", v)
	}
	return fmt.Errorf("the label %d of vertex %d is %w [1, %d]", label, v, ErrLabelRange, s.maxLabel)
}

// StoreLabel is SetLabel without its checks, and without listing v as relabelled.
func (s *State) StoreLabel(v int, label uint32) {
	bit := uint(v) * s.labelBits
	word := &s.labels[bit/64]
	previous := uint32(*word>>(bit%64)) & s.labelMask
	*word ^= uint64(previous^label) << (bit % 64)
	if s.skipsHash {
		return
	}
	factor := uint64(v+1) * 0x9e3779b97f4a7c15
	s.words[len(s.words)-1] += (uint64(label) - uint64(previous)) * (factor ^ factor>>29)
}

// Relabelled returns the vertices that SetLabel has received since the last call of ClearRelabelled.
func (s *State) Relabelled() []int32 { return s.relabelled }

// ClearRelabelled starts a move.
func (s *State) ClearRelabelled() { s.relabelled = s.relabelled[:0] }

// Clear removes every survivor.
func (s *State) Clear() {
	clear(s.words)
	s.survivorCount = 0
}

// AddSurvivor adds v, which must not survive.
func (s *State) AddSurvivor(v int, label uint32) {
	s.survivors[v>>6] |= 1 << (v & 63)
	s.StoreLabel(v, label)
	s.survivorCount++
}

// RemoveSurvivor removes v, which must survive.
func (s *State) RemoveSurvivor(v int) {
	s.StoreLabel(v, 0)
	s.survivors[v>>6] &^= 1 << (v & 63)
	s.survivorCount--
}

// Words returns the survivors, then the labels, and then a hash of the labels. Equal states have equal words.
func (s *State) Words() []uint64 { return s.words }

// LoadWords restores a copy of Words. Further words are ignored.
func (s *State) LoadWords(words []uint64, survivorCount int) {
	copy(s.words, words)
	s.survivorCount = survivorCount
}

// UnpackWords returns the label of each vertex in a copy of Words. It is safe for concurrent use.
func (s *State) UnpackWords(words []uint64) []uint32 {
	source := State{labelBits: s.labelBits, labelMask: s.labelMask, labels: words[len(s.survivors):]}
	labels := make([]uint32, s.vertexCount)
	for v := range labels {
		labels[v] = source.Label(v)
	}
	return labels
}

// SetMeter sets the function that ChargeWork calls.
func (s *State) SetMeter(meter func(operations float64) error) { s.meter = meter }

// ChargeWork reports that a slow rule has taken about this many nanoseconds. The
// error says that the computation is cancelled, or has exceeded its limit on work.
func (s *State) ChargeWork(operations int) error {
	if s.meter == nil {
		return nil
	}
	if err := s.meter(float64(operations)); err != nil {
		return &StopError{Cause: err}
	}
	return nil
}

// A StopError is an error of ChargeWork. It concerns the whole computation, not the state in which it occurs.
type StopError struct{ Cause error }

func (e *StopError) Error() string { return e.Cause.Error() }
