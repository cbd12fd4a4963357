package backend

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"tggsolve/state"
	"tggsolve/state/graph"
	"tggsolve/state/graphio"
)

// A Document is everything that a link holds. Users store links, so its JSON form must stay readable.
// In every type of this package that has a JSON form, a vertex is an index of [Drawing.Vertices].
type Document struct {
	Drawing      Drawing   `json:"drawing"`
	Variants     []Variant `json:"variants"` // one, or two to compare
	Run          [][2]int  `json:"run"`      // under the first variant: each step's vertex, and the index of its move
	IsRunning    bool      `json:"isRunning"`
	HidesAnswers bool      `json:"hidesAnswers"`
}

// A Drawing is a graph as the user edits it. It may be empty or disconnected, or have holes.
type Drawing struct {
	Lattice  string   `json:"lattice"`           // as [graphio.Lattice.String] returns it
	IsOffset bool     `json:"isOffset,omitzero"` // labels and files use offset coordinates
	Vertices []Vertex `json:"vertices"`
	Edges    [][2]int `json:"edges"`
}

// A Vertex has a lattice point, which is axial on the triangular grid, or a name and any position.
type Vertex struct {
	X      float64 `json:"x"`
	Y      float64 `json:"y"`
	Name   string  `json:"name,omitzero"`
	Weight uint32  `json:"weight,omitzero"` // 0 means 1
}

func (v Vertex) point() state.Point { return state.Point{X: int(v.X), Y: int(v.Y)} }

var lattices = []graphio.Lattice{graphio.Triangular, graphio.Square, graphio.NoLattice}

// parseChoice returns the choice whose String is name.
func parseChoice[T fmt.Stringer](kind, name string, choices []T) (choice T, err error) {
	index := slices.IndexFunc(choices, func(choice T) bool { return choice.String() == name })
	if index < 0 {
		return choice, fmt.Errorf("the %s %.40q is not one of %v", kind, name, choices)
	}
	return choices[index], nil
}

// validate rejects a document that the page cannot have produced.
func (d Document) validate() error {
	if len(d.Variants) < 1 || len(d.Variants) > 2 {
		return fmt.Errorf("it has %d rule sets; expected 1 or 2", len(d.Variants))
	}
	for _, variant := range d.Variants {
		if err := variant.validate(); err != nil {
			return err
		}
	}
	for i, step := range d.Run {
		if !d.Drawing.hasVertex(step[0]) {
			return fmt.Errorf("step %d of the run removes the vertex at index %d, which does not exist", i+1, step[0])
		}
	}
	return d.Drawing.validate()
}

func (d Drawing) hasVertex(index int) bool { return index >= 0 && index < len(d.Vertices) }

func (d Drawing) validate() error {
	lattice, err := parseChoice("lattice", d.Lattice, lattices)
	if err := cmp.Or(err, checkSize(len(d.Vertices), len(d.Edges))); err != nil {
		return err
	}
	identities := map[Vertex]bool{}
	for index, vertex := range d.Vertices {
		if err := checkCount("the length of a name", graph.ExactAmount, len(vertex.Name), maxNameBytes); err != nil {
			return addCommandHint(err)
		}
		identity, isValid := Vertex{Name: vertex.Name}, vertex.Name != ""
		if lattice != graphio.NoLattice {
			identity = Vertex{X: math.Round(vertex.X), Y: math.Round(vertex.Y)}
			isValid = identity.X == vertex.X && identity.Y == vertex.Y
		}
		if !isValid || identities[identity] || max(math.Abs(vertex.X), math.Abs(vertex.Y)) > state.MaxCoordinate {
			return fmt.Errorf("the vertex at index %d has an invalid or repeated name or position", index)
		}
		identities[identity] = true
	}
	for _, edge := range d.Edges {
		if !d.hasVertex(edge[0]) || !d.hasVertex(edge[1]) || edge[0] == edge[1] {
			return fmt.Errorf("the edge %v does not join two vertices", edge)
		}
		a, b := d.Vertices[edge[0]].point(), d.Vertices[edge[1]].point()
		if lattice != graphio.NoLattice && !lattice.AreNeighbors(a, b) {
			return fmt.Errorf("the edge %v does not join neighbours on the %v lattice", edge, lattice)
		}
	}
	return nil
}

func mapSlice[T, U any](values []T, convert func(T) U) []U {
	converted := make([]U, len(values))
	for i, value := range values {
		converted[i] = convert(value)
	}
	return converted
}
