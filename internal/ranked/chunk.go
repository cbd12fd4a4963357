package ranked

import (
	"cmp"
	"slices"

	"tggsolve/state/graph"
)

// An Arc is a transition, as stored at the state that it enters.
type Arc struct {
	Source uint32 // an index in the previous layer
	Rate   uint32
}

// A Chunk is a range of the states of a layer.
type Chunk struct {
	Start, Len int

	e        *Enumerator
	segments []segment // nil if there is no cut
}

// AppendExitRates appends the exit rate of each state.
func (b *Chunk) AppendExitRates(dst []uint32) []uint32 {
	if b.segments == nil {
		return append(dst, b.e.uncut.exitRates...)
	}
	dst = slices.Grow(dst, b.Len)
	for _, s := range b.segments {
		rates := s.row.exitRates.byDepth[b.e.depth-int(s.rowDepth)]
		sums, common := dst[len(dst):][:len(rates)], s.row.exitRate
		for i, rate := range rates {
			sums[i] = rate + common
		}
		dst = dst[:len(dst)+len(rates)]
	}
	return dst
}

// StoreSurvivors overwrites dst with the survivors of state i of the chunk, and returns it.
func (b *Chunk) StoreSurvivors(dst graph.Set, i int) graph.Set {
	if b.segments == nil {
		return append(dst[:0], b.e.uncut.tables[b.e.depth&1].survivors(i)...)
	}
	index := uint32(b.Start + i)
	k, _ := slices.BinarySearchFunc(b.segments, index, func(s segment, index uint32) int {
		return cmp.Compare(s.start+s.count-1, index)
	})
	s := b.segments[k]
	column := s.row.closure.set.byDepth[b.e.depth-int(s.rowDepth)][index-s.start]
	row := b.e.level(int(s.rowDepth)).table.survivors(int(s.rowIndex))
	return storeUnion(dst, row, b.e.columns.table.survivors(int(column)))
}

// ArcLists has the arcs into each state of a chunk.
type ArcLists struct {
	arcs  []Arc
	spans []span
}

// Incoming returns the arcs into state i of the chunk.
func (l *ArcLists) Incoming(i int) []Arc { return l.arcs[l.spans[i].start:l.spans[i].end] }

// addArcs appends to each list its arcs, whose targets count from start and whose sources count from sourceStart.
func (l *ArcLists) addArcs(start int, sourceStart uint32, arcs []rankArc) {
	spans, lists := l.spans[start:], l.arcs
	for _, arc := range arcs {
		end := &spans[arc.target].end
		lists[*end] = Arc{Source: sourceStart + arc.source, Rate: arc.rate}
		*end++
	}
}

// ListArcs overwrites lists with the arcs of b.
func (b *Chunk) ListArcs(lists *ArcLists) {
	e, parity := b.e, (b.e.depth-1)&1
	lists.spans = slices.Grow(lists.spans[:0], b.Len)[:b.Len]
	if b.segments == nil {
		e.uncut.listArcs(lists, e.depth)
		return
	}
	var capacity uint32
	for _, s := range b.segments {
		for i := range s.count {
			lists.spans[int(s.start+i)-b.Start] = span{start: capacity, end: capacity}
			capacity += s.row.maxInDegree
		}
	}
	lists.arcs = slices.Grow(lists.arcs[:0], int(capacity))[:capacity]
	arcs := lists.arcs
	for _, s := range b.segments {
		start, columnDepth := int(s.start)-b.Start, e.depth-int(s.rowDepth)
		lists.addArcs(start, s.row.starts[parity], s.row.closure.link.byDepth[columnDepth])
		inflows, sources := e.level(int(s.rowDepth)).inflows, e.level(int(s.rowDepth)-1).rows
		for k := s.row.lastInflow; k >= 0; k = inflows[k].previous {
			in := &inflows[k]
			sourceStart := sources[in.source].starts[parity]
			if in.link != nil {
				lists.addArcs(start, sourceStart, in.link.byDepth[columnDepth])
				continue
			}
			spans := lists.spans[start:][:s.count]
			for i := range spans {
				arcs[spans[i].end] = Arc{Source: sourceStart + uint32(i), Rate: in.rate}
				spans[i].end++
			}
		}
	}
}
