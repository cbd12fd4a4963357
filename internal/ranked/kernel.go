package ranked

// A Number is a component of a state's value. Integer sums must not overflow.
type Number interface{ uint64 | float64 }

// MaxNarrowWidth is the width up to which [AddInflows] is faster than [AddArcs], from BenchmarkStates.
const MaxNarrowWidth = 8

// AddInflows adds Σ rate·value(source) over the arcs into each state of b. A value has width
// components. sums has one for each state of b, and previous for each of the previous layer.
func AddInflows[T Number](b *Chunk, sums, previous []T, width int) {
	e, parity := b.e, (b.e.depth-1)&1
	if b.segments == nil && e.depth > 0 {
		addLink(sums, previous, e.uncut.arcs[e.depth&1], width)
	}
	for _, s := range b.segments {
		z, columnDepth := sums[(int(s.start)-b.Start)*width:][:int(s.count)*width], e.depth-int(s.rowDepth)
		inflows, sources := e.level(int(s.rowDepth)).inflows, e.level(int(s.rowDepth)-1).rows
		var buffer [16]Arc
		wholeArcs := buffer[:0] // each stands for an arc into every state of the segment
		for k := s.row.lastInflow; k >= 0; k = inflows[k].previous {
			in := &inflows[k]
			if sourceStart := sources[in.source].starts[parity]; in.link == nil {
				wholeArcs = append(wholeArcs, Arc{Source: sourceStart, Rate: in.rate})
			} else if arcs := in.link.byDepth[columnDepth]; len(arcs) > 0 {
				addLink(z, previous[int(sourceStart)*width:], arcs, width)
			}
		}
		AddArcs(z, previous, wholeArcs, width)
		if arcs := s.row.closure.link.byDepth[columnDepth]; len(arcs) > 0 {
			addLink(z, previous[int(s.row.starts[parity])*width:], arcs, width)
		}
	}
}

// AddArcs adds Σ rate·previous[source·width:] to z, up to four terms in each pass.
func AddArcs[T Number](z, previous []T, arcs []Arc, width int) {
	x := func(i int) []T { return previous[int(arcs[i].Source)*width:] }
	a := func(i int) T { return T(arcs[i].Rate) }
	for ; len(arcs) >= 4; arcs = arcs[4:] {
		addFourMultiples(z, x(0), x(1), x(2), x(3), a(0), a(1), a(2), a(3))
	}
	switch len(arcs) {
	case 1:
		addOneMultiple(z, x(0), a(0))
	case 2:
		addTwoMultiples(z, x(0), x(1), a(0), a(1))
	case 3:
		addThreeMultiples(z, x(0), x(1), x(2), a(0), a(1), a(2))
	}
}

// The loops below are not inlined, because their callers would spill their registers.

//go:noinline
func addOneMultiple[T Number](z, x []T, a T) {
	x = x[:len(z)]
	for i := range z {
		z[i] += a * x[i]
	}
}

//go:noinline
func addTwoMultiples[T Number](z, x0, x1 []T, a0, a1 T) {
	x0, x1 = x0[:len(z)], x1[:len(z)]
	for i := range z {
		z[i] += a0*x0[i] + a1*x1[i]
	}
}

//go:noinline
func addThreeMultiples[T Number](z, x0, x1, x2 []T, a0, a1, a2 T) {
	x0, x1, x2 = x0[:len(z)], x1[:len(z)], x2[:len(z)]
	for i := range z {
		z[i] += a0*x0[i] + a1*x1[i] + a2*x2[i]
	}
}

//go:noinline
func addFourMultiples[T Number](z, x0, x1, x2, x3 []T, a0, a1, a2, a3 T) {
	x0, x1, x2, x3 = x0[:len(z)], x1[:len(z)], x2[:len(z)], x3[:len(z)]
	for i := range z {
		z[i] += (a0*x0[i] + a1*x1[i]) + (a2*x2[i] + a3*x3[i])
	}
}

// addLink adds rate·x[source] to z[target] for each arc. A loop over a few components
// would cost more than its body, so each narrow width has its own instance of [addComponents].
func addLink[T Number](z, x []T, arcs []rankArc, width int) {
	switch width {
	case 1:
		for _, arc := range arcs {
			z[arc.target] += T(arc.rate) * x[arc.source]
		}
	case 2:
		addComponents[[2]byte](z, x, arcs)
	case 3:
		addComponents[[3]byte](z, x, arcs)
	case 4:
		addComponents[[4]byte](z, x, arcs)
	case 5:
		addComponents[[5]byte](z, x, arcs)
	case 6:
		addComponents[[6]byte](z, x, arcs)
	case 7:
		addComponents[[7]byte](z, x, arcs)
	case 8:
		addComponents[[8]byte](z, x, arcs)
	default:
		for _, arc := range arcs {
			addOneMultiple(z[int(arc.target)*width:][:width], x[int(arc.source)*width:], T(arc.rate))
		}
	}
}

// A narrowWidth is a type whose length is a width. The compiler treats that length as a constant.
type narrowWidth interface {
	[2]byte | [3]byte | [4]byte | [5]byte | [6]byte | [7]byte | [8]byte
}

func addComponents[W narrowWidth, T Number](z, x []T, arcs []rankArc) {
	width := len(*new(W))
	for _, arc := range arcs {
		i, j, rate := int(arc.target)*width, int(arc.source)*width, T(arc.rate)
		target, source := z[i:i+width], x[j:j+width]
		switch width {
		case 8:
			target[7] += rate * source[7]
			fallthrough
		case 7:
			target[6] += rate * source[6]
			fallthrough
		case 6:
			target[5] += rate * source[5]
			fallthrough
		case 5:
			target[4] += rate * source[4]
			fallthrough
		case 4:
			target[3] += rate * source[3]
			fallthrough
		case 3:
			target[2] += rate * source[2]
			fallthrough
		default:
			target[1] += rate * source[1]
			target[0] += rate * source[0]
		}
	}
}
