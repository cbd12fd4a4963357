package ranked

import (
	"cmp"
	"context"
	"math/bits"

	"tggsolve/internal/compiled"
	"tggsolve/internal/memory"
	"tggsolve/internal/work"
	"tggsolve/state/graph"
)

const (
	// targetChunkLength is the number of states at which a chunk ends, after a whole segment.
	targetChunkLength = 512
	// stepsPerCheck is the interval at which the context and the limits are checked.
	stepsPerCheck = 1024
)

// A Size counts the states of a chain, including the absorbing ones, and its transitions.
type Size struct{ States, Transitions int64 }

// An Enumerator yields the layers of one election after another, and reuses its
// storage. It is not safe for concurrent use, but the chunks of a layer are.
type Enumerator struct {
	MemoryLimit int64 // in bytes; 0 selects the default

	rule    leafRule
	cut     cut
	uncut   uncutChain
	columns *columnIndex // nil if there is no cut
	levels  []level      // a ring buffer, whose length is a power of two
	size    Size         // of the expanded rows

	ctx        context.Context
	err        error
	stepCount  int
	countLimit int64 // on the states, during a count; otherwise 0

	depth    int // of the current layer
	chunks   []Chunk
	segments []segment
}

// A Summary describes a layer: the states that have the same number of survivors.
type Summary struct {
	StateCount  int
	ArcCount    int64 // into the layer; an upper bound, as are the fields below
	MaxInDegree int
	MaxRateSum  uint64 // of the rates into one state, or out of one
}

// A segment is the states of one row in the current layer.
type segment struct {
	row          *row
	rowDepth     int32
	rowIndex     int32
	start, count uint32
}

// Reset prepares e for an election of full or partial leaf removal. ctx applies until the next call.
func (e *Enumerator) Reset(ctx context.Context, election *compiled.Election) {
	e.rule.compile(election)
	e.applyCut(ctx, chooseColumnPart(election))
}

func (e *Enumerator) applyCut(ctx context.Context, columnVertices []int32) {
	e.ctx, e.err, e.stepCount, e.depth = ctx, nil, 0, -1
	e.cut.assign(&e.rule, columnVertices)
	if len(columnVertices) == 0 {
		e.columns, e.levels = nil, nil
		return
	}
	e.columns = newColumnIndex(&e.rule, &e.cut, e.recordStep)
	// A layer reads one level for each depth of a column, and the level before those, and writes the next.
	e.levels = make([]level, 1<<bits.Len(uint(len(columnVertices)+2)))
}

// expandLevel expands every row of the given depth. It starts the chain at depth 0.
func (e *Enumerator) expandLevel(depth int) error {
	if depth == 0 {
		e.addInitialRow()
	}
	rowCount := len(e.level(depth).rows)
	e.level(depth+1).reset(&e.rule, rowCount)
	for i := 0; i < rowCount && e.recordStep(); i++ {
		e.expandRow(depth, i)
	}
	return e.err
}

// recordStep counts the expansion of a row or a column. It returns false once e.err is set.
func (e *Enumerator) recordStep() bool {
	if e.stepCount++; e.stepCount%stepsPerCheck == 0 && e.err == nil {
		e.err = e.checkLimits()
	}
	return e.err == nil
}

func (e *Enumerator) checkLimits() error {
	const quantity = "the memory for the index of the states"
	const operationsPerStep, operationsPerWord = 100, 2
	if e.countLimit > 0 && e.stepCount > maxStepsPastLimit && e.countKnownStates() > e.countLimit {
		return errOverCountLimit
	}
	byteCount := e.uncut.countBytes()
	if e.columns != nil {
		byteCount += e.columns.countBytes()
	}
	for i := range e.levels {
		byteCount += e.levels[i].countBytes()
	}
	return cmp.Or(
		work.Charge(e.ctx, float64(stepsPerCheck*(operationsPerStep+operationsPerWord*len(e.cut.rowPart)))),
		memory.CheckLimit(quantity, graph.LowerBound, float64(byteCount), e.MemoryLimit))
}

// Size returns the size of the chain, after its last layer.
func (e *Enumerator) Size() Size { return e.size }

// NextLayer returns the next layer, which is empty after the last, and invalidates the previous
// one. The order of its chunks, states and arcs depends only on the election.
func (e *Enumerator) NextLayer() (layer Summary, _ []Chunk, _ error) {
	e.depth++
	if e.columns == nil {
		layer = e.nextUncutLayer()
		e.chunks = append(e.chunks[:0], Chunk{Len: layer.StateCount, e: e})
		return layer, e.chunks, e.err
	}
	if err := e.expandLevel(e.depth); err != nil {
		return layer, nil, err
	}
	e.linkRows(e.depth)
	layer.MaxRateSum = e.rule.boundRateSum()
	e.chunks, e.segments = e.chunks[:0], e.segments[:0]
	for rowDepth := max(0, e.depth-e.cut.columnVertexCount); rowDepth <= e.depth; rowDepth++ {
		rows := e.level(rowDepth).rows
		for i := range rows {
			r := &rows[i]
			count := len(r.closure.set.byDepth[e.depth-rowDepth])
			r.starts[e.depth&1] = uint32(layer.StateCount)
			if count == 0 {
				continue
			}
			e.segments = append(growGeometrically(e.segments, 1), segment{
				row: r, rowDepth: int32(rowDepth), rowIndex: int32(i),
				start: uint32(layer.StateCount), count: uint32(count),
			})
			layer.StateCount += count
			layer.ArcCount += int64(len(r.closure.link.byDepth[e.depth-rowDepth]) + count*int(r.inflowCount))
			layer.MaxInDegree = max(layer.MaxInDegree, int(r.maxInDegree))
		}
	}
	e.groupSegments()
	return layer, e.chunks, nil
}

// groupSegments divides the segments among chunks.
func (e *Enumerator) groupSegments() {
	first := 0
	for i, s := range e.segments {
		start := e.segments[first].start
		if count := s.start + s.count - start; count >= targetChunkLength || i == len(e.segments)-1 {
			b := Chunk{Start: int(start), Len: int(count), e: e, segments: e.segments[first : i+1]}
			e.chunks = append(e.chunks, b)
			first = i + 1
		}
	}
}
