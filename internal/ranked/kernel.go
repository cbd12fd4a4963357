package ranked

// A Number is a component of a state's value. Integer sums must not overflow.
type Number interface{ uint64 | float64 }

// AddInflows adds Σ rate·value(source) over the arcs into each state of b. A value has width
// components. sums has one for each state of b, and previous for each of the previous layer.
func AddInflows[T Number](b *Block, sums, previous []T, width int) {
	e, parity := b.e, (b.e.depth-1)&1
	for _, s := range b.segments {
		z, columnDepth := sums[(int(s.start)-b.Start)*width:][:int(s.count)*width], e.depth-int(s.rowDepth)
		inflows, sources := e.level(int(s.rowDepth)).inflows, e.level(int(s.rowDepth)-1).rows
		var x [4][]T
		var rates [4]T
		pendingCount := 0
		for k := s.row.lastInflow; k >= 0; k = inflows[k].previous {
			in := &inflows[k]
			values := previous[int(sources[in.source].starts[parity])*width:]
			if in.link != nil {
				addArcs(z, values, in.link.byDepth[columnDepth], width)
				continue
			}
			x[pendingCount], rates[pendingCount] = values, T(in.rate)
			if pendingCount++; pendingCount == len(x) {
				addFourMultiples(z, x[0], x[1], x[2], x[3], rates[0], rates[1], rates[2], rates[3])
				pendingCount = 0
			}
		}
		if pendingCount >= 2 {
			addTwoMultiples(z, x[0], x[1], rates[0], rates[1])
		}
		if pendingCount%2 == 1 {
			AddMultiple(z, x[pendingCount-1], rates[pendingCount-1])
		}
		if arcs := s.row.class.link.byDepth[columnDepth]; len(arcs) > 0 {
			addArcs(z, previous[int(s.row.starts[parity])*width:], arcs, width)
		}
	}
}

// AddMultiple sets z += a·x, where len(x) ≥ len(z).
func AddMultiple[T Number](z, x []T, a T) {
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
func addFourMultiples[T Number](z, x0, x1, x2, x3 []T, a0, a1, a2, a3 T) {
	x0, x1, x2, x3 = x0[:len(z)], x1[:len(z)], x2[:len(z)], x3[:len(z)]
	for i := range z {
		z[i] += (a0*x0[i] + a1*x1[i]) + (a2*x2[i] + a3*x3[i])
	}
}

// addArcs is unrolled by hand for small widths, where the inner loop would cost more than its body.
func addArcs[T Number](z, x []T, arcs []rankArc, width int) {
	switch width {
	case 1:
		for _, arc := range arcs {
			z[arc.target] += T(arc.rate) * x[arc.source]
		}
	case 2:
		for _, arc := range arcs {
			rate, source, target := T(arc.rate), 2*int(arc.source), 2*int(arc.target)
			z[target+1] += rate * x[source+1]
			z[target] += rate * x[source]
		}
	default:
		for _, arc := range arcs {
			AddMultiple(z[int(arc.target)*width:][:width], x[int(arc.source)*width:], T(arc.rate))
		}
	}
}
