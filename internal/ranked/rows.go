package ranked

import "tggsolve/state/graph"

// A level is the rows of one depth.
type level struct {
	table   survivorTable
	rows    []row
	inflows []inflow
}

type row struct {
	closure     *closure
	exitRates   *exitRates
	maxInDegree uint32
	inflowCount uint32
	exitRate    uint32    // the part that is common to all columns
	lastInflow  int32     // the head of a list, or −1
	starts      [2]uint32 // by the parity of a layer's depth: the index of the first state of the segment
}

// An inflow is a removal in the row part, as stored at the row that it enters.
type inflow struct {
	filter   *filter // nil if every column has this rate
	link     *link   // nil if both rows have the same columns, and there is no filter
	rate     uint32
	source   int32 // a row of the previous level
	previous int32 // the next element of the list, or −1
}

func (l *level) countBytes() int {
	const bytesPerRow, bytesPerInflow = 48, 32
	return l.table.countBytes() + bytesPerRow*cap(l.rows) + bytesPerInflow*cap(l.inflows)
}

func (l *level) reset(rule *leafRule, expectedRowCount int) {
	l.table.reset(rule, expectedRowCount)
	l.rows = l.rows[:0]
	l.inflows = l.inflows[:0]
}

// level returns the rows of the given depth. Only the latest levels are kept.
func (e *Enumerator) level(depth int) *level { return &e.levels[depth&(len(e.levels)-1)] }

// addInitialRow starts the rows from depth 0.
func (e *Enumerator) addInitialRow() {
	first, x := e.level(0), e.columns
	first.reset(&e.rule, 0)
	first.table.addPart(e.cut.rowPart)
	c := x.findClosure(x.internContext(e.cut.rowPart, e.cut.contextMask), x.internSet(graph.Set{1}))
	first.rows = append(first.rows, row{closure: c, lastInflow: -1})
	e.size = Size{}
}

// expandRow adds row i of the given depth to e.size, and its successors to the next level.
func (e *Enumerator) expandRow(depth, i int) {
	current, x := e.level(depth), e.columns
	r, survivors := &current.rows[i], current.table.survivors(i)
	set := r.closure.set
	e.size.States += int64(set.count)
	e.size.Transitions += int64(r.closure.arcCount)
	for v := range current.table.leaves(i).All() {
		in, seeds := inflow{source: int32(i)}, set
		var removal edge
		if !e.cut.boundary.Has(v) {
			removal = e.rule.findRemoval(v, survivors)
		} else {
			f := x.findFilter(v, survivors, set)
			removal, _ = e.rule.findEdge(v, survivors)
			removal.rate = f.uniformRate
			if f.uniformRate == 0 && f.enabled.count > 0 {
				in.filter, seeds = f, f.enabled
			}
		}
		if removal.rate == 0 && in.filter == nil {
			continue
		}
		in.rate = removal.rate
		r.exitRate += removal.rate
		e.size.Transitions += int64(seeds.count)

		next, c := e.level(depth+1), r.closure
		target, isNew := next.table.internSuccessor(&current.table, i, v, removal.receiver)
		if e.cut.contextMask.Has(v) {
			c = x.findClosure(x.internContext(next.table.survivors(target), e.cut.contextMask), seeds)
		} else if seeds != set {
			c = x.findClosure(c.context, seeds)
		}
		if isNew {
			next.rows = append(growGeometrically(next.rows, 1), row{closure: c, lastInflow: -1})
		}
		successor := &next.rows[target]
		if successor.closure != c {
			successor.closure = x.mergeClosures(successor.closure, c)
		}
		in.previous, successor.lastInflow = successor.lastInflow, int32(len(next.inflows))
		next.inflows = append(growGeometrically(next.inflows, 1), in)
	}
}

// linkRows finds the exit rates of the rows of an expanded level, and the arcs into them.
func (e *Enumerator) linkRows(depth int) {
	current, sources, x := e.level(depth), e.level(depth-1).rows, e.columns
	for i := range current.rows {
		r := &current.rows[i]
		if r.closure.link == nil {
			x.completeClosure(r.closure)
		}
		r.exitRates = r.closure.exitRates
		r.maxInDegree = r.closure.link.maxInDegree
		for k := r.lastInflow; k >= 0; k = current.inflows[k].previous {
			in := &current.inflows[k]
			r.maxInDegree++
			r.inflowCount++
			if source := sources[in.source].closure.set; source != r.closure.set || in.filter != nil {
				in.link = x.findLink(linkKey{filter: in.filter, rate: in.rate, source: source, target: r.closure.set})
			}
		}
	}
	for _, out := range e.level(depth + 1).inflows {
		if out.filter != nil {
			r := &current.rows[out.source]
			r.exitRates = x.addFilter(r.exitRates, out.filter, r.closure.set)
		}
	}
}
