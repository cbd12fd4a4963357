package figure

import (
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/spatial/r2"

	"tggsolve/state/graph"
)

// Stress minimisation moves each pair of vertices towards its graph distance, by stochastic gradient descent
// with a fixed seed. Gonum's layouts do not keep vertices apart: Isomap puts sibling leaves on one point.
const (
	maxStressVertexCount = 400 // the method takes quadratic time
	stressIterationCount = 40
	maxStressStartCount  = 12
	stressPairBudget     = 40_000 // divided by the number of pairs, it gives the number of starts

	separationIterationCount = 120
	// edgeClearance is the distance that a vertex keeps from an edge, and is just above the radius of its disc.
	edgeClearance = 0.5
)

type vertexPair struct {
	u, v     int
	distance float64
}

// computeStressPositions returns the best of several descents, of which the first starts from initial.
func computeStressPositions(g graph.Graph, edges [][2]int, initial []r2.Vec) []r2.Vec {
	var pairs []vertexPair
	for v := range g.Len() {
		for u, depth := range searchBreadthFirst(g, v).depths[:v] {
			pairs = append(pairs, vertexPair{u: u, v: v, distance: float64(max(1, depth))})
		}
	}
	best := initial
	bestCost := computeLayoutCost(initial, edges)
	for start := range max(1, min(maxStressStartCount, stressPairBudget/len(pairs))) {
		random := rand.New(rand.NewPCG(uint64(start), 0))
		positions := slices.Clone(initial)
		initialStep := 1.0 // keeps the topology of the initial layout
		if start%3 != 0 || len(edges) >= g.Len() {
			initialStep = float64(g.Len() * g.Len())
		}
		for v := range positions { // breaks the symmetry of collinear vertices
			positions[v] = r2.Add(positions[v], r2.Vec{X: random.Float64() / 100, Y: random.Float64() / 100})
		}
		descendStress(positions, pairs, initialStep, random)
		separateVertices(positions, edges)
		if cost := computeLayoutCost(positions, edges); cost < bestCost {
			best = positions
			bestCost = cost
		}
	}
	alignPrincipalAxis(best)
	return best
}

func descendStress(positions []r2.Vec, pairs []vertexPair, initialStep float64, random *rand.Rand) {
	const finalStep = 0.01
	for iteration := range stressIterationCount {
		step := initialStep * math.Pow(finalStep/initialStep, float64(iteration)/(stressIterationCount-1))
		random.Shuffle(len(pairs), func(i, j int) { pairs[i], pairs[j] = pairs[j], pairs[i] })
		for _, pair := range pairs {
			movePair(positions, pair, min(1, step/(pair.distance*pair.distance)))
		}
	}
}

// movePair moves two vertices the given fraction of the way to their target distance.
func movePair(positions []r2.Vec, pair vertexPair, fraction float64) {
	difference := r2.Sub(positions[pair.u], positions[pair.v])
	distance := max(math.Sqrt(r2.Norm2(difference)), 1e-9)
	shift := r2.Scale(fraction*(distance-pair.distance)/(2*distance), difference)
	positions[pair.u] = r2.Sub(positions[pair.u], shift)
	positions[pair.v] = r2.Add(positions[pair.v], shift)
}

// separateVertices pushes vertices away from each other and from edges, and scales their least distance to 1.
func separateVertices(positions []r2.Vec, edges [][2]int) {
	const expansion = 1.004 // makes room where pushing alone does not converge
	for range separationIterationCount {
		conflictCount := 0
		for v := range positions {
			for u := range v {
				if r2.Norm2(r2.Sub(positions[u], positions[v])) < 0.98 {
					movePair(positions, vertexPair{u: u, v: v, distance: 1}, 1)
					conflictCount++
				}
			}
			if len(edges) <= maxPlanarEdgeRatio*len(positions) {
				conflictCount += pushFromEdges(positions, edges, v)
			}
		}
		if conflictCount == 0 {
			break
		}
		scalePositions(positions, expansion)
	}
	minSquaredDistance := math.Inf(1)
	for v := range positions {
		for u := range v {
			minSquaredDistance = min(minSquaredDistance, r2.Norm2(r2.Sub(positions[u], positions[v])))
		}
	}
	scalePositions(positions, 1/math.Sqrt(minSquaredDistance))
}

// maxPlanarEdgeRatio is the number of edges a vertex above which crossings are inevitable, and are not counted.
const maxPlanarEdgeRatio = 4

func pushFromEdges(positions []r2.Vec, edges [][2]int, v int) (conflictCount int) {
	for _, edge := range edges {
		offset, isClose := findEdgeOffset(positions, edge, v)
		if isClose && offset != (r2.Vec{}) {
			shift := r2.Scale((1.05*edgeClearance/r2.Norm(offset)-1)/2, offset)
			positions[v] = r2.Add(positions[v], shift)
			positions[edge[0]] = r2.Sub(positions[edge[0]], r2.Scale(0.5, shift))
			positions[edge[1]] = r2.Sub(positions[edge[1]], r2.Scale(0.5, shift))
			conflictCount++
		}
	}
	return conflictCount
}

// findEdgeOffset returns the vector to v from the nearest point of an edge,
// and whether the edge passes within edgeClearance of v without ending there.
func findEdgeOffset(positions []r2.Vec, edge [2]int, v int) (offset r2.Vec, isClose bool) {
	if edge[0] == v || edge[1] == v {
		return r2.Vec{}, false
	}
	direction := r2.Sub(positions[edge[1]], positions[edge[0]])
	offset = r2.Sub(positions[v], positions[edge[0]])
	fraction := min(1, max(0, r2.Dot(offset, direction)/r2.Norm2(direction)))
	offset = r2.Sub(offset, r2.Scale(fraction, direction))
	return offset, r2.Norm2(offset) < edgeClearance*edgeClearance
}

func scalePositions(positions []r2.Vec, factor float64) {
	for v := range positions {
		positions[v] = r2.Scale(factor, positions[v])
	}
}

// computeLayoutCost penalises edges that pass through a vertex, then crossings, and then long edges.
func computeLayoutCost(positions []r2.Vec, edges [][2]int) float64 {
	const hiddenEdgeCost, crossingCost = 8, 2
	cost := 0.0
	for i, edge := range edges {
		cost += r2.Norm(r2.Sub(positions[edge[0]], positions[edge[1]]))
		if len(edges) > maxPlanarEdgeRatio*len(positions) {
			continue
		}
		for v := range positions {
			if _, isClose := findEdgeOffset(positions, edge, v); isClose {
				cost += hiddenEdgeCost
			}
		}
		for _, other := range edges[:i] {
			if separatesEnds(positions, edge, other) && separatesEnds(positions, other, edge) {
				cost += crossingCost
			}
		}
	}
	return cost
}

// separatesEnds reports whether the ends of other lie strictly on opposite sides of the line through edge.
func separatesEnds(positions []r2.Vec, edge, other [2]int) bool {
	start := positions[edge[0]]
	direction := r2.Sub(positions[edge[1]], start)
	first := r2.Cross(direction, r2.Sub(positions[other[0]], start))
	second := r2.Cross(direction, r2.Sub(positions[other[1]], start))
	return first*second < -1e-12
}

// alignPrincipalAxis rotates the positions so that their greatest spread is horizontal.
func alignPrincipalAxis(positions []r2.Vec) {
	var mean r2.Vec
	for _, p := range positions {
		mean = r2.Add(mean, r2.Scale(1/float64(len(positions)), p))
	}
	var covariance, varianceDifference float64
	for _, p := range positions {
		p = r2.Sub(p, mean)
		covariance += p.X * p.Y
		varianceDifference += p.X*p.X - p.Y*p.Y
	}
	rotation := r2.NewRotation(-math.Atan2(2*covariance, varianceDifference)/2, mean)
	for v := range positions {
		positions[v] = rotation.Rotate(positions[v])
	}
}
