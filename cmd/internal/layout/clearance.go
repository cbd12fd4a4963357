package layout

import (
	"math"

	"gonum.org/v1/gonum/spatial/r2"
)

// An edge that passes under a vertex reads as two edges. The functions in this file move the
// vertices off the straight edges. Where they cannot, [Layout.IterateRoutes] bends the edge.
const (
	// Clearance is the distance that a vertex should have from every edge that does not end at it.
	Clearance = 0.6
	// MaxClearedVertexCount is the vertex count up to which [Compute] achieves [Clearance] for every graph.
	// A circle of that many vertices is about 200 wide, and its width is quadratic in the count.
	MaxClearedVertexCount = 60
)

// clearEdges returns positions whose edges have [Clearance]. If it finds none,
// it spreads the given ones, and returns false.
func clearEdges(positions []r2.Vec, edges [][2]int) (cleared []r2.Vec, ok bool) {
	vertexCount := len(positions)
	maxWidth := maxClearingExpansion * measureWidth(positions)
	var circle []r2.Vec
	if vertexCount <= MaxClearedVertexCount {
		circle = computeCirclePositions(vertexCount)
		if isNonplanar := len(edges) > 3*vertexCount-6; isNonplanar { // the circle's crossings are then no loss
			maxWidth = measureWidth(circle)
		}
	}
	if pushed, ok := pushVerticesOffEdges(positions, edges, maxWidth); ok {
		return pushed, true
	}
	if circle != nil {
		return circle, true
	}
	scalePositions(positions, 2) // the detours around neighbouring vertices then do not touch
	return positions, false
}

// maxClearingExpansion is the factor by which a drawing may grow, which shrinks its labels, to keep its edges straight.
const maxClearingExpansion = 4

// pushVerticesOffEdges alternates between resolving each conflict, and expanding the drawing to make
// room for those that return. It fails once the drawing exceeds maxWidth, or after maxDistanceCount distances.
func pushVerticesOffEdges(initial []r2.Vec, edges [][2]int, maxWidth float64) (positions []r2.Vec, ok bool) {
	const (
		maxDistanceCount = 20_000_000
		expansion        = 1.003 // slow enough that a drawing grows only if pushing does not converge
		overshoot        = 1.05  // without it, a distance would only approach its minimum
	)
	positions = append(positions, initial...)
	for range maxDistanceCount / (len(positions) * (len(positions) + len(edges))) {
		conflictCount := pushVerticesApart(positions, 1, overshoot)
		for _, edge := range edges {
			for v := range positions {
				if v != edge[0] && v != edge[1] && pushVertexOffEdge(positions, v, edge, overshoot*Clearance) {
					conflictCount++
				}
			}
		}
		if conflictCount == 0 {
			return positions, true
		}
		scalePositions(positions, expansion)
		if measureWidth(positions) > maxWidth {
			break
		}
	}
	return nil, false
}

// pushVertexOffEdge moves v and the edge apart to targetDistance, if they are closer than [Clearance].
// Each end of the edge moves in proportion to how near it is to v.
func pushVertexOffEdge(positions []r2.Vec, v int, edge [2]int, targetDistance float64) (hasMoved bool) {
	start, end := positions[edge[0]], positions[edge[1]]
	fraction, offset := projectOnSegment(positions[v], start, end)
	if r2.Norm2(offset) >= Clearance*Clearance {
		return false
	}
	distance := r2.Norm(offset)
	if distance == 0 {
		offset = r2.Vec{X: start.Y - end.Y, Y: end.X - start.X}
	}
	shareSum := 1 + fraction*fraction + (1-fraction)*(1-fraction)
	shift := r2.Scale((targetDistance-distance)/shareSum, r2.Unit(offset))
	positions[v] = r2.Add(positions[v], shift)
	positions[edge[0]] = r2.Sub(start, r2.Scale(1-fraction, shift))
	positions[edge[1]] = r2.Sub(end, r2.Scale(fraction, shift))
	return true
}

// projectOnSegment returns the point of a segment that is nearest to p, as a
// fraction of the way from start to end, and the vector from that point to p.
func projectOnSegment(p, start, end r2.Vec) (fraction float64, offset r2.Vec) {
	direction, relative := r2.Sub(end, start), r2.Sub(p, start)
	fraction = min(1, max(0, r2.Dot(relative, direction)/r2.Norm2(direction)))
	return fraction, r2.Sub(relative, r2.Scale(fraction, direction))
}

// computeCirclePositions returns the smallest regular polygon that clears the edges of any graph.
// The chord that passes nearest to a vertex joins its two neighbours on the polygon.
func computeCirclePositions(vertexCount int) []r2.Vec {
	angle := 2 * math.Pi / float64(vertexCount)
	radius := max(0.5/math.Sin(angle/2), Clearance/(1-math.Cos(angle)))
	positions := make([]r2.Vec, vertexCount)
	for v := range positions {
		sin, cos := math.Sincos(float64(v) * angle)
		positions[v] = r2.Vec{X: radius * sin, Y: radius * cos}
	}
	return positions
}

// measureWidth returns the longer side of the bounding box.
func measureWidth(positions []r2.Vec) float64 {
	size := computeBounds(positions).Size()
	return max(size.X, size.Y)
}
