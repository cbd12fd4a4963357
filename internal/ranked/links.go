package ranked

import (
	"slices"
)

// A link is the arcs from the segments of one row into those of another, or of the same row.
type link struct {
	byDepth     [][]rankArc // by the depth of the target column
	maxInDegree uint32
}

type rankArc struct{ source, target, rate uint32 }

type linkKey struct {
	filter         *filter // nil if every column of source has an arc of this rate
	rate           uint32
	source, target *columnSet
}

// exitRates has the part of an exit rate that depends on the column.
type exitRates struct {
	byDepth [][]uint32
}

type exitKey struct {
	base   *exitRates
	filter *filter
}

// loadRanks fills x.ranks for the members of set.
func (x *columnIndex) loadRanks(set *columnSet) {
	x.ranks = slices.Grow(x.ranks[:0], x.table.count)[:x.table.count]
	for _, columns := range x.sortColumns(set) {
		for rank, column := range columns {
			x.ranks[column] = uint32(rank)
		}
	}
}

// addDepth appends a copy of the arcs into the next depth, which has targetCount columns.
func (x *columnIndex) addDepth(l *link, arcs []rankArc, targetCount int) {
	l.byDepth = append(l.byDepth, slices.Clone(arcs))
	x.entryCount += len(arcs)
	x.inDegrees = resetSlice(x.inDegrees, targetCount)
	l.maxInDegree = max(l.maxInDegree, findMaxInDegree(x.inDegrees, arcs))
}

// findMaxInDegree counts the arcs into each target in inDegrees, which must be zero, and returns the maximum.
func findMaxInDegree(inDegrees []uint32, arcs []rankArc) (maxInDegree uint32) {
	for _, arc := range arcs {
		inDegrees[arc.target]++
		maxInDegree = max(maxInDegree, inDegrees[arc.target])
	}
	return maxInDegree
}

// completeClosure lists the arcs and the exit rates of c.
func (x *columnIndex) completeClosure(c *closure) {
	c.link = new(link)
	c.exitRates = &exitRates{byDepth: x.newRates(c.set)}
	x.loadRanks(c.set)
	x.arcs = x.arcs[:0]
	for depth, columns := range c.set.byDepth {
		x.addDepth(c.link, x.arcs, len(columns))
		x.arcs = x.arcs[:0]
		for rank, column := range columns {
			for _, cache := range [...]*moveCache{&x.innerMoves, c.context} {
				for _, m := range x.listMoves(cache, column) {
					x.arcs = append(x.arcs, rankArc{source: uint32(rank), target: x.ranks[m.column], rate: m.rate})
					c.exitRates.byDepth[depth][rank] += m.rate
				}
			}
		}
	}
}

// addFilter returns base plus the rates of f.
func (x *columnIndex) addFilter(base *exitRates, f *filter, set *columnSet) *exitRates {
	key := exitKey{base: base, filter: f}
	if x.exitRates[key] == nil {
		sum := &exitRates{byDepth: x.newRates(set)}
		for depth, rates := range f.rates {
			copy(sum.byDepth[depth], base.byDepth[depth])
			for rank, rate := range rates {
				sum.byDepth[depth][rank] += rate
			}
		}
		x.exitRates[key] = sum
	}
	return x.exitRates[key]
}

// findLink returns the arcs of a removal in the row part, which keeps the column.
func (x *columnIndex) findLink(key linkKey) *link {
	if l := x.links[key]; l != nil {
		return l
	}
	l := new(link)
	x.loadRanks(key.target)
	for depth, columns := range key.source.byDepth {
		x.arcs = x.arcs[:0]
		for rank, column := range columns {
			rate := key.rate
			if key.filter != nil {
				rate = key.filter.rates[depth][rank]
			}
			if rate != 0 {
				x.arcs = append(x.arcs, rankArc{source: uint32(rank), target: x.ranks[column], rate: rate})
			}
		}
		x.addDepth(l, x.arcs, len(key.target.byDepth[depth]))
	}
	x.links[key] = l
	return l
}
