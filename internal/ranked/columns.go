package ranked

import (
	"math"
	"slices"

	"tggsolve/state/graph"
)

// A columnIndex holds all that the rows share. It evaluates a rule only in a reachable state.
type columnIndex struct {
	rule       *leafRule
	cut        *cut
	table      survivorTable
	depths     []int32 // by column
	recordStep func() (mayContinue bool)

	innerMoves moveCache
	contexts   map[string]*moveCache
	sets       map[string]*columnSet
	closures   map[closureKey]*closure // by any set that has this closure
	unions     map[[2]*closure]*closure
	filters    map[filterKey]*filter
	links      map[linkKey]*link
	exitRates  map[exitKey]*exitRates

	entryCount int // of all the lists here

	survivors graph.Set // scratch
	key       []byte
	ranks     []uint32 // by column
	arcs      []rankArc
	inDegrees []uint32 // by rank
}

// A moveCache lists some of the removals from each column: those of the inner vertices, or
// those of the boundary vertices in one context. A context is what they read of a row.
type moveCache struct {
	vertices, context graph.Set
	spans             []span // by column; the zero value is not yet listed
	moves             []move // from index 1
}

type span struct{ start, end uint32 }

type move struct{ column, rate uint32 }

// A columnSet is a set of columns. The rank of a column is its index among those of its depth.
type columnSet struct {
	members graph.Set
	count   int
	byDepth [][]uint32 // nil until sortColumns
}

// A closure is a column set that is closed under the removals in one context.
type closure struct {
	closureKey
	arcCount  int   // of those removals
	link      *link // nil until completeClosure
	exitRates *exitRates
}

type closureKey struct {
	context *moveCache
	set     *columnSet
}

// A filter is the removal of a boundary vertex of the row part, whose rate depends on the column.
type filter struct {
	rates       [][]uint32 // by depth and rank; 0 where the vertex is inactive
	enabled     *columnSet
	uniformRate uint32 // if every column has the same rate, and otherwise 0
}

type filterKey struct {
	vertex  int
	context *moveCache
	set     *columnSet
}

func newColumnIndex(rule *leafRule, c *cut, recordStep func() bool) *columnIndex {
	x := &columnIndex{
		rule: rule, cut: c, depths: []int32{0}, recordStep: recordStep,
		innerMoves: moveCache{vertices: c.innerColumnVertices, context: make(graph.Set, len(c.columnPart))},
		contexts:   map[string]*moveCache{}, sets: map[string]*columnSet{}, closures: map[closureKey]*closure{},
		unions: map[[2]*closure]*closure{}, filters: map[filterKey]*filter{},
		links: map[linkKey]*link{}, exitRates: map[exitKey]*exitRates{},
	}
	x.table.reset(rule, 0)
	x.table.addPart(c.columnPart)
	return x
}

func (x *columnIndex) countBytes() int { return x.table.countBytes() + 12*x.entryCount }

// internContext returns the context that has the members of row that are in mask.
func (x *columnIndex) internContext(row, mask graph.Set) *moveCache {
	x.survivors = append(x.survivors[:0], row...)
	for i, word := range mask {
		x.survivors[i] &= word
	}
	x.key = encodeSet(x.key, x.survivors)
	context := x.contexts[string(x.key)]
	if context == nil {
		context = &moveCache{vertices: x.cut.boundary, context: slices.Clone(x.survivors)}
		x.contexts[string(x.key)] = context
		x.entryCount += len(row)
	}
	return context
}

// internSet takes ownership of members.
func (x *columnIndex) internSet(members graph.Set) *columnSet {
	for len(members) > 0 && members[len(members)-1] == 0 {
		members = members[:len(members)-1]
	}
	x.key = encodeSet(x.key, members)
	set := x.sets[string(x.key)]
	if set == nil {
		set = &columnSet{members: members}
		for range members.All() {
			set.count++
		}
		x.sets[string(x.key)] = set
		x.entryCount += set.count
	}
	return set
}

func (x *columnIndex) listMoves(cache *moveCache, column uint32) []move {
	if int(column) >= len(cache.spans) {
		x.entryCount += 2*x.table.count - len(cache.spans)
		cache.spans = append(cache.spans, make([]span, 2*x.table.count-len(cache.spans))...)
	}
	s := &cache.spans[column]
	if s.start == 0 {
		if cache.moves == nil {
			cache.moves = make([]move, 1)
		}
		s.start = uint32(len(cache.moves))
		x.survivors = storeUnion(x.survivors, x.table.survivors(int(column)), cache.context)
		for v := range x.table.leaves(int(column)).All() {
			if !cache.vertices.Has(v) {
				continue
			}
			if removal := x.rule.findRemoval(v, x.survivors); removal.rate != 0 {
				successor, isNew := x.table.internSuccessor(&x.table, int(column), v, removal.receiver)
				if isNew {
					x.depths = append(x.depths, x.depths[column]+1)
				}
				m := move{column: uint32(successor), rate: removal.rate}
				cache.moves = append(growGeometrically(cache.moves, 1), m)
			}
		}
		s.end = uint32(len(cache.moves))
		x.entryCount += int(s.end - s.start)
	}
	return cache.moves[s.start:s.end]
}

// findClosure returns the columns that are reachable from seeds in context.
// The closure is incomplete if x.recordStep returns false.
func (x *columnIndex) findClosure(context *moveCache, seeds *columnSet) *closure {
	key := closureKey{context: context, set: seeds}
	if c := x.closures[key]; c != nil {
		return c
	}
	members := slices.Clone(seeds.members)
	queue := make([]uint32, 0, seeds.count)
	for column := range members.All() {
		queue = append(queue, uint32(column))
	}
	for i := 0; i < len(queue) && x.recordStep(); i++ {
		for _, cache := range [...]*moveCache{&x.innerMoves, context} {
			for _, m := range x.listMoves(cache, queue[i]) {
				for int(m.column) >= 64*len(members) {
					members = append(members, 0)
				}
				if !members.Has(int(m.column)) {
					members.Toggle(int(m.column))
					queue = append(queue, m.column)
				}
			}
		}
	}
	x.closures[key] = x.internClosure(context, x.internSet(members))
	return x.closures[key]
}

func (x *columnIndex) internClosure(context *moveCache, closed *columnSet) *closure {
	key := closureKey{context: context, set: closed}
	if x.closures[key] == nil {
		c := &closure{closureKey: key}
		for column := range closed.members.All() {
			c.arcCount += len(x.listMoves(&x.innerMoves, uint32(column))) + len(x.listMoves(context, uint32(column)))
		}
		x.closures[key] = c
	}
	return x.closures[key]
}

// mergeClosures returns the union of two closures of one context.
func (x *columnIndex) mergeClosures(a, b *closure) *closure {
	key := [2]*closure{a, b}
	if x.unions[key] == nil {
		if len(a.set.members) < len(b.set.members) {
			a, b = b, a
		}
		x.unions[key] = x.internClosure(a.context, x.internSet(storeUnion(nil, a.set.members, b.set.members)))
	}
	return x.unions[key]
}

// sortColumns returns the members of set by depth and rank.
func (x *columnIndex) sortColumns(set *columnSet) [][]uint32 {
	if set.byDepth == nil {
		counts := make([]int, x.cut.columnVertexCount+1)
		for column := range set.members.All() {
			counts[x.depths[column]]++
		}
		storage := make([]uint32, set.count)
		for _, count := range counts {
			set.byDepth = append(set.byDepth, storage[:0:count])
			storage = storage[count:]
		}
		for column := range set.members.All() {
			depth := x.depths[column]
			set.byDepth[depth] = append(set.byDepth[depth], uint32(column))
		}
	}
	return set.byDepth
}

// newRates returns a zero for each member of set, by depth and rank.
func (x *columnIndex) newRates(set *columnSet) (rates [][]uint32) {
	storage := make([]uint32, set.count)
	for _, columns := range x.sortColumns(set) {
		rates = append(rates, storage[:len(columns)])
		storage = storage[len(columns):]
	}
	x.entryCount += set.count
	return rates
}

// findFilter returns the removal of v from the states that pair row with a column of set.
func (x *columnIndex) findFilter(v int, row graph.Set, set *columnSet) *filter {
	mask := x.cut.dependencies[v]
	key := filterKey{vertex: v, context: x.internContext(row, mask), set: set}
	if f := x.filters[key]; f != nil {
		return f
	}
	f := &filter{rates: x.newRates(set)}
	enabled := make(graph.Set, len(set.members))
	var previous graph.Set
	var rate uint32
	minRate, maxRate := uint32(math.MaxUint32), uint32(0)
	for depth, columns := range set.byDepth {
		for rank, column := range columns {
			// Consecutive columns often agree on all that the rule reads.
			if survivors := x.table.survivors(int(column)); previous == nil || differWithin(survivors, previous, mask) {
				x.survivors = storeUnion(x.survivors, row, survivors)
				previous, rate = survivors, x.rule.findRemoval(v, x.survivors).rate
			}
			if rate != 0 {
				f.rates[depth][rank] = rate
				enabled.Toggle(int(column))
			}
			minRate, maxRate = min(minRate, rate), max(maxRate, rate)
		}
	}
	f.enabled = x.internSet(enabled)
	if minRate == maxRate {
		f.uniformRate = maxRate
	}
	x.filters[key] = f
	return f
}
