package layout

import (
	"cmp"
	"iter"
	"math"
	"slices"

	"gonum.org/v1/gonum/spatial/kdtree"
	"gonum.org/v1/gonum/spatial/r2"
)

// Vertices are at least 1 apart, so the circles of radius 1/2 around them do not overlap.
// An edge can therefore follow such a circle around one vertex without meeting another.
const (
	detourRadius   = 0.5
	maxDetourAngle = math.Pi / 5 // of one segment of a detour
	// RouteClearance is a lower bound on the distance from a route to a vertex that it passes:
	// detourRadius·cos(maxDetourAngle/2), rounded down.
	RouteClearance = 0.475
)

// IterateRoutes yields each edge with its polyline, which the next iteration overwrites.
// The polyline is straight, except that it bends around each vertex that is in its way.
func (l Layout) IterateRoutes() iter.Seq2[[2]int, []r2.Vec] {
	return func(yield func([2]int, []r2.Vec) bool) {
		var root *kdtree.Node
		if !l.hasClearEdges {
			points := make(kdtree.Points, len(l.Positions))
			for v, position := range l.Positions {
				points[v] = kdtree.Point{position.X, position.Y}
			}
			root = kdtree.New(points, true).Root
		}
		var route, obstacles []r2.Vec
		for _, edge := range l.Edges {
			start, end := l.Positions[edge[0]], l.Positions[edge[1]]
			obstacles = appendObstacles(obstacles[:0], root, start, end)
			direction := r2.Unit(r2.Sub(end, start))
			slices.SortFunc(obstacles, func(p, q r2.Vec) int {
				return cmp.Compare(r2.Dot(p, direction), r2.Dot(q, direction))
			})
			route = append(route[:0], start)
			for _, center := range obstacles {
				route = appendDetour(route, center, start, direction)
			}
			route = slices.Compact(append(route, end)) // two circles may touch
			if !yield(edge, route) {
				return
			}
		}
	}
}

// appendObstacles appends the positions under node that are within detourRadius of a segment, other than its ends.
func appendObstacles(obstacles []r2.Vec, node *kdtree.Node, start, end r2.Vec) []r2.Vec {
	if node == nil || isBoxClear(r2.Box{Min: convertPoint(node.Min), Max: convertPoint(node.Max)}, start, end) {
		return obstacles
	}
	p := convertPoint(node.Point)
	if _, offset := projectOnSegment(p, start, end); p != start && p != end && r2.Norm(offset) < detourRadius {
		obstacles = append(obstacles, p)
	}
	obstacles = appendObstacles(obstacles, node.Left, start, end)
	return appendObstacles(obstacles, node.Right, start, end)
}

func convertPoint(point kdtree.Comparable) r2.Vec {
	coordinates := point.(kdtree.Point)
	return r2.Vec{X: coordinates[0], Y: coordinates[1]}
}

// isBoxClear reports whether more than detourRadius separates a box from a
// segment, along the x axis, the y axis or the normal of the segment.
func isBoxClear(box r2.Box, start, end r2.Vec) bool {
	direction := r2.Sub(end, start)
	offset := r2.Sub(box.Center(), r2.Scale(0.5, r2.Add(start, end)))
	reach := r2.Add(r2.Scale(0.5, box.Size()), r2.Vec{X: detourRadius, Y: detourRadius})
	width, height := math.Abs(direction.X), math.Abs(direction.Y)
	return math.Abs(offset.X) > reach.X+width/2 || math.Abs(offset.Y) > reach.Y+height/2 ||
		math.Abs(r2.Cross(direction, offset)) > reach.X*height+reach.Y*width
}

// appendDetour appends the shorter arc around center between the two points at which a line crosses its circle.
func appendDetour(route []r2.Vec, center, start, direction r2.Vec) []r2.Vec {
	normal := r2.Vec{X: -direction.Y, Y: direction.X}
	distance := r2.Dot(r2.Sub(start, center), normal)
	if distance < 0 {
		normal, distance = r2.Scale(-1, normal), -distance
	}
	halfAngle := math.Acos(min(1, distance/detourRadius))
	segmentCount := max(1, math.Ceil(2*halfAngle/maxDetourAngle))
	for i := range int(segmentCount) + 1 {
		sin, cos := math.Sincos(halfAngle * (2*float64(i)/segmentCount - 1))
		offset := r2.Add(r2.Scale(sin, direction), r2.Scale(cos, normal))
		route = append(route, r2.Add(center, r2.Scale(detourRadius, offset)))
	}
	return route
}
