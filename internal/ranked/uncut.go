package ranked

import "slices"

// An uncutChain enumerates a tree that is too small or too thin for a cut to pay. Every
// state is then a row of one column, so it keeps only their table, and a layer is one chunk.
type uncutChain struct {
	tables    [2]survivorTable // by the parity of the depth
	arcs      [2][]rankArc     // into that layer
	exitRates []uint32         // of the current layer
	inDegrees []uint32         // of its states
}

// nextUncutLayer expands the layer at e.depth.
func (e *Enumerator) nextUncutLayer() Summary {
	u := &e.uncut
	current, next := &u.tables[e.depth&1], &u.tables[1-e.depth&1]
	if e.depth == 0 {
		current.reset(&e.rule, 0)
		current.addPart(e.cut.rowPart)
		u.arcs[0] = u.arcs[0][:0]
		e.size = Size{}
	}
	next.reset(&e.rule, current.count)
	u.exitRates = slices.Grow(u.exitRates[:0], current.count)[:current.count]
	arcs := u.arcs[1-e.depth&1][:0]
	for i := 0; i < current.count && e.recordStep(); i++ {
		var exitRate uint32
		survivors := current.survivors(i)
		for v := range current.leaves(i).All() {
			if removal := e.rule.findRemoval(v, survivors); removal.rate != 0 {
				target, _ := next.internSuccessor(current, i, v, removal.receiver)
				arcs = append(arcs, rankArc{source: uint32(i), target: uint32(target), rate: removal.rate})
				exitRate += removal.rate
			}
		}
		u.exitRates[i] = exitRate
	}
	u.arcs[1-e.depth&1] = arcs
	e.size.States += int64(current.count)
	e.size.Transitions += int64(len(arcs))

	incoming := u.arcs[e.depth&1]
	u.inDegrees = resetSlice(u.inDegrees, current.count)
	return Summary{
		StateCount: current.count, ArcCount: int64(len(incoming)),
		MaxInDegree: int(findMaxInDegree(u.inDegrees, incoming)), MaxRateSum: e.rule.boundRateSum(),
	}
}

func (u *uncutChain) countBytes() int {
	return u.tables[0].countBytes() + u.tables[1].countBytes() + 12*(cap(u.arcs[0])+cap(u.arcs[1])) + 8*cap(u.inDegrees)
}

// listArcs overwrites lists with the arcs into the layer at depth.
func (u *uncutChain) listArcs(lists *ArcLists, depth int) {
	var arcCount uint32
	for i, inDegree := range u.inDegrees {
		lists.spans[i] = span{start: arcCount, end: arcCount}
		arcCount += inDegree
	}
	lists.arcs = slices.Grow(lists.arcs[:0], int(arcCount))[:arcCount]
	lists.addArcs(0, 0, u.arcs[depth&1])
}
