package layout

import (
	"math"
	"math/rand/v2"

	"gonum.org/v1/gonum/spatial/r2"

	"tggsolve/state/graph"
)

// Stress minimisation moves each pair of vertices towards its graph distance, by stochastic gradient descent
// with a fixed seed. Gonum's layouts do not keep vertices apart: Isomap puts sibling leaves on one point.
// The iteration counts trade time for a more even drawing. No guarantee depends on them,
// because separateVertices ends by scaling the drawing until its vertices are 1 apart.
const (
	maxStressVertexCount     = 400 // each iteration takes quadratic time
	stressIterationCount     = 40  // over which the step shrinks geometrically
	separationIterationCount = 120
)

type vertexPair struct {
	u, v     int
	distance float64
}

// minimizeStress improves the given positions.
func minimizeStress(g graph.Graph, positions []r2.Vec) {
	var pairs []vertexPair
	for v := range g.Len() {
		for u, depth := range searchBreadthFirst(g, v).depths[:v] {
			pairs = append(pairs, vertexPair{u: u, v: v, distance: float64(max(1, depth))})
		}
	}
	random := rand.New(rand.NewPCG(0, 0))
	const jitter = 0.01 // breaks the symmetry of collinear vertices
	for v := range positions {
		positions[v] = r2.Add(positions[v], r2.Vec{X: jitter * random.Float64(), Y: jitter * random.Float64()})
	}
	initialStep := 1.0 // keeps the topology of a tree, whose radial layout has no crossing
	if g.CountEdges() >= g.Len() {
		initialStep = float64(g.Len() * g.Len())
	}
	descendStress(positions, pairs, initialStep, random)
	separateVertices(positions)
	alignPrincipalAxis(positions)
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

// separateVertices pushes vertices away from each other, and scales their least distance to 1.
func separateVertices(positions []r2.Vec) {
	// Pushing alone does not converge in a crowded drawing. Over all iterations, this expands it by at most 1.6.
	const expansion = 1.004
	const toleratedDistance = 0.99
	for range separationIterationCount {
		if pushVerticesApart(positions, toleratedDistance, 1) == 0 {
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

// pushVerticesApart moves each pair that is closer than minDistance to targetDistance, and counts those pairs.
func pushVerticesApart(positions []r2.Vec, minDistance, targetDistance float64) (pairCount int) {
	for v := range positions {
		for u := range v {
			if r2.Norm2(r2.Sub(positions[u], positions[v])) < minDistance*minDistance {
				movePair(positions, vertexPair{u: u, v: v, distance: targetDistance}, 1)
				pairCount++
			}
		}
	}
	return pairCount
}

func scalePositions(positions []r2.Vec, factor float64) {
	for v := range positions {
		positions[v] = r2.Scale(factor, positions[v])
	}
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
