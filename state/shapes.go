package state

import (
	"fmt"
	"math/rand/v2"

	"tggsolve/internal/limits"
)

// Triangle returns the TGG on x, y ≥ 0 and x + y < side.
func Triangle(side int) (*Graph, error) {
	if err := checkSizes(side); err != nil {
		return nil, err
	}
	return buildFromColumns(0, side, func(x int) (int, int) { return 0, side - x })
}

// Rhombus returns the TGG on 0 ≤ x < width and 0 ≤ y < height.
func Rhombus(width, height int) (*Graph, error) {
	if err := checkSizes(width, height); err != nil {
		return nil, err
	}
	return buildFromColumns(0, width, func(int) (int, int) { return 0, height })
}

// Hexagon returns the TGG on |x|, |y|, |x+y| < side.
func Hexagon(side int) (*Graph, error) {
	if err := checkSizes(side); err != nil {
		return nil, err
	}
	return buildFromColumns(1-side, side, func(x int) (int, int) { return 1 - side - min(0, x), side - max(0, x) })
}

// Path returns the TGG on 0 ≤ x < vertexCount and y = 0.
func Path(vertexCount int) (*Graph, error) { return Rhombus(vertexCount, 1) }

// checkSizes validates parameters that are each a lower bound on the vertex count.
func checkSizes(sizes ...int) error {
	for _, size := range sizes {
		if size < 1 {
			return fmt.Errorf("shape size is %d; expected at least 1", size)
		}
		if err := limits.CheckVertexCount(size); err != nil {
			return err
		}
	}
	return nil
}

// buildFromColumns returns the convex shape on startX ≤ x < endX and startY ≤ y < endY, which is a TGG.
func buildFromColumns(startX, endX int, getColumn func(x int) (startY, endY int)) (*Graph, error) {
	vertexCount := 0
	for x := startX; x < endX; x++ {
		startY, endY := getColumn(x)
		vertexCount += endY - startY
	}
	if err := limits.CheckVertexCount(vertexCount); err != nil {
		return nil, err
	}
	points := make([]Point, 0, vertexCount)
	for x := startX; x < endX; x++ {
		startY, endY := getColumn(x)
		for y := startY; y < endY; y++ {
			points = append(points, Point{X: x, Y: y})
		}
	}
	return &Graph{GridGraph: induceFromSortedPoints(points)}, nil
}

// Random returns an induced TGG that seed determines. It starts at the origin, and
// repeatedly adds a random neighbouring point that closes no hole.
func Random(vertexCount int, seed uint64) (*Graph, error) {
	if err := checkSizes(vertexCount); err != nil {
		return nil, err
	}
	random := rand.New(rand.NewPCG(seed, 0))
	points := make([]Point, 0, vertexCount)
	statuses := statusGrid{tiles: map[Point]*statusTile{}}
	frontier := []Point{{}}
	for len(points) < vertexCount {
		index := random.IntN(len(frontier))
		point := frontier[index]
		frontier[index] = frontier[len(frontier)-1]
		frontier = frontier[:len(frontier)-1]
		candidate := statuses.findStatus(point)
		candidate.isInFrontier = false
		if candidate.addedNeighbors.CountArcs() > 1 {
			continue
		}
		candidate.isAdded = true
		points = append(points, point)
		for d := range DirectionCount {
			neighbor := point.Step(d)
			status := statuses.findStatus(neighbor)
			if status.isAdded {
				continue
			}
			if !status.isInFrontier {
				frontier = append(frontier, neighbor)
			}
			status.addedNeighbors = status.addedNeighbors.With(d.Reverse())
			status.isInFrontier = true
		}
	}
	return NewGraph(points)
}

type pointStatus struct {
	addedNeighbors        DirectionSet
	isAdded, isInFrontier bool
}

const (
	tileBits = 5
	tileSide = 1 << tileBits
)

type statusTile [tileSide][tileSide]pointStatus

// A statusGrid is an unbounded array. Neighbouring points mostly share a tile, and so a map lookup.
type statusGrid struct {
	tiles    map[Point]*statusTile
	lastKey  Point
	lastTile *statusTile
}

func (g *statusGrid) findStatus(p Point) *pointStatus {
	if key := (Point{X: p.X >> tileBits, Y: p.Y >> tileBits}); g.lastTile == nil || key != g.lastKey {
		if g.tiles[key] == nil {
			g.tiles[key] = new(statusTile)
		}
		g.lastKey, g.lastTile = key, g.tiles[key]
	}
	return &g.lastTile[p.X&(tileSide-1)][p.Y&(tileSide-1)]
}
