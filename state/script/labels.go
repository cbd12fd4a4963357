package script

import (
	"encoding/binary"
	"fmt"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"

	"go.starlark.net/starlark"

	"tggsolve/state/graph"
)

const (
	// maxLabelSize is the limit on the elements of one label, counted as maxSteps counts them.
	maxLabelSize = 4096
	// maxLabelBytes is the limit on the memory of all the distinct labels of one election.
	maxLabelBytes = 1 << 31
	// maxEffectBytes bounds the table of effects. Once it is full, a new effect is found by calling list_moves again.
	maxEffectBytes = 1 << 26
	// firstInternedLabel is the first code that is not the integer label of the same value.
	firstInternedLabel = 1 << 31
	bytesPerEntry      = 128
)

// checkLabel rejects a value that is mutable or too large.
func checkLabel(value starlark.Value) error {
	if measureSize(nil, value) > maxLabelSize {
		return newLimitError("the element count of a label", maxLabelSize)
	}
	switch value := value.(type) {
	case starlark.Int, fraction, starlark.Bool, starlark.String, starlark.NoneType:
		return nil
	case starlark.Tuple:
		for _, element := range value {
			if err := checkLabel(element); err != nil {
				return err
			}
		}
		return nil
	}
	return fmt.Errorf("a %s cannot be a label; expected a number, a bool, a string, None, or a tuple of those",
		value.Type())
}

// formatLabel is Starlark's repr without spaces between elements. Distinct labels have distinct texts.
func formatLabel(value starlark.Value) string {
	tuple, isTuple := value.(starlark.Tuple)
	if !isTuple {
		return value.String()
	}
	elements := make([]string, len(tuple))
	for i, element := range tuple {
		elements[i] = formatLabel(element)
	}
	return "(" + strings.Join(elements, ",") + ")"
}

// An internTable numbers distinct values by a key. Reading a value takes no lock.
type internTable[T any] struct {
	mutex     sync.Mutex
	indexes   map[string]int32
	values    atomic.Pointer[[]T]
	byteCount atomic.Int64
}

// intern returns false if the key is new and the table has maxBytes.
func (t *internTable[T]) intern(key string, value T, maxBytes int64) (index int32, ok bool) {
	t.mutex.Lock()
	defer t.mutex.Unlock()
	if index, ok = t.indexes[key]; ok || t.byteCount.Load() >= maxBytes {
		return index, ok
	}
	if t.indexes == nil {
		t.indexes = map[string]int32{}
		t.values.Store(new([]T))
	}
	index = int32(len(t.indexes))
	t.indexes[key] = index
	t.values.Store(new(append(*t.values.Load(), value)))
	t.byteCount.Add(int64(bytesPerEntry + 4*len(key)))
	return index, true
}

func (t *internTable[T]) at(index int32) *T { return &(*t.values.Load())[index] }

// An effect is what a move does besides the removal.
type effect struct {
	name     string
	relabels []relabel
}

type relabel struct {
	vertex int32
	label  uint32
}

// A session holds the labels, effects and calls of one script. Graphs share it, because a census repeats most calls.
type session struct {
	labels  internTable[starlark.Value]
	effects internTable[effect]
	calls   callCache
}

// isFull reports whether the next graph should start a new session.
func (s *session) isFull() bool {
	return s.labels.byteCount.Load() >= maxEffectBytes || s.effects.byteCount.Load() >= maxEffectBytes
}

// encodeLabel returns the code that states store for value.
func (s *session) encodeLabel(value starlark.Value) (uint32, error) {
	if integer, ok := value.(starlark.Int); ok {
		if small, ok := integer.Int64(); ok && small > 0 && small < firstInternedLabel {
			return uint32(small), nil
		}
	}
	if err := checkLabel(value); err != nil {
		return 0, err
	}
	index, ok := s.labels.intern(formatLabel(value), value, maxLabelBytes)
	if !ok {
		return 0, &graph.LimitError{Resource: graph.Memory, Quantity: "the memory for labels", Limit: maxLabelBytes}
	}
	return firstInternedLabel + uint32(index), nil
}

func (s *session) decodeLabel(code uint32) starlark.Value {
	if code < firstInternedLabel {
		return starlark.MakeInt(int(code))
	}
	return *s.labels.at(int32(code - firstInternedLabel))
}

func (s *session) formatCode(code uint32) string {
	if code < firstInternedLabel {
		return strconv.Itoa(int(code))
	}
	return formatLabel(s.decodeLabel(code))
}

// internEffect returns the index of e, unless the table is full.
func (s *session) internEffect(e effect) (index int32, ok bool) {
	key := binary.AppendUvarint(make([]byte, 0, 64), uint64(len(e.relabels)))
	for _, r := range e.relabels {
		key = binary.LittleEndian.AppendUint64(key, uint64(r.vertex)<<32|uint64(r.label))
	}
	return s.effects.intern(string(append(key, e.name...)), e, maxEffectBytes)
}
