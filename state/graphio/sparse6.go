package graphio

import (
	"errors"
	"fmt"
	"math/bits"
	"strings"

	"tggsolve/internal/limits"
)

// Each character of graph6 and sparse6 holds six bits, as its distance from '?'.
const (
	bitsPerCharacter = 6
	zeroCharacter    = '?'
	maxCharacter     = '~'
)

// A bitReader reads the bits of sparse6 text, most significant first.
type bitReader struct {
	rest        string
	buffer      uint64
	bufferedLen int
}

func (r *bitReader) readBits(count int) (value int, ok bool) {
	for ; r.bufferedLen < count; r.bufferedLen += bitsPerCharacter {
		if r.rest == "" {
			return 0, false
		}
		r.buffer = r.buffer<<bitsPerCharacter | uint64(r.rest[0]-zeroCharacter)
		r.rest = r.rest[1:]
	}
	r.bufferedLen -= count
	return int(r.buffer >> r.bufferedLen & (1<<count - 1)), true
}

// readVertexCount reads 1 character, or 3 after "~", or 6 after "~~".
func (r *bitReader) readVertexCount() (vertexCount int, ok bool) {
	length := 1
	for _, longerLength := range []int{3, 6} {
		if rest, isLonger := strings.CutPrefix(r.rest, string(maxCharacter)); isLonger {
			r.rest, length = rest, longerLength
		}
	}
	return r.readBits(length * bitsPerCharacter)
}

func isSparse6(encoded string) bool {
	data, ok := strings.CutPrefix(encoded, ":")
	isInvalid := func(r rune) bool { return r < zeroCharacter || r > maxCharacter }
	return ok && data != "" && !strings.ContainsFunc(data, isInvalid)
}

// decodeSparse6 follows nauty's formats.txt. Each record is a bit that advances the current vertex v,
// and a vertex u, which is a neighbour of v or, if it is greater, replaces v. Padding moves v past the end.
func decodeSparse6(encoded string) (vertexCount int, edges [][2]int, err error) {
	reader := bitReader{rest: encoded[1:]}
	vertexCount, ok := reader.readVertexCount()
	if !ok || vertexCount == 0 {
		return 0, nil, errors.New("the sparse6 vertex count is truncated or 0")
	}
	if err := limits.CheckVertexCount(vertexCount); err != nil {
		return 0, nil, err
	}
	vertexBits := bits.Len(uint(vertexCount - 1))
	for v := 0; err == nil; {
		record, ok := reader.readBits(1 + vertexBits)
		u := record & (1<<vertexBits - 1)
		v += record >> vertexBits
		switch {
		case !ok || max(u, v) >= vertexCount:
			if reader.rest != "" {
				return 0, nil, fmt.Errorf("the sparse6 data continues after the last of %d vertices", vertexCount)
			}
			return vertexCount, edges, nil
		case u > v:
			v = u
		case u == v:
			err = fmt.Errorf("the edge from %d to itself is a loop", v)
		default:
			edges = append(edges, [2]int{u, v})
			err = limits.CheckEdgeCount(len(edges))
		}
	}
	return 0, nil, err
}
