package backend

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"math"
	"strings"

	"tggsolve/cmd/internal/layout"
	"tggsolve/state"
	"tggsolve/state/graphio"
)

// A File is a graph file, or the name of a shape, with the command's options for reading it.
type File struct {
	Name    string `json:"name"`
	Content []byte `json:"content"`
	Format  string `json:"format"`
	Lattice string `json:"lattice"`
	Coords  string `json:"coords"`
}

const (
	shapeSeed   = 1   // the command's default
	layoutScale = 1.3 // leaves room for arrows between vertices without coordinates
)

// readDrawing accepts a lattice graph that has holes or is disconnected, so that the page can mark the defect.
// The reader's error is then the warning, because it may name an option under which the file is valid.
func readDrawing(file File) (drawing Drawing, warning string, err error) {
	input, err := file.decode(false)
	if shapeErr, ok := errors.AsType[*graphio.ShapeError](err); ok {
		warning = err.Error()
		if input, err = file.decode(true); err != nil { // a disconnected graph comes without its weights
			input, err = graphio.Input{Graph: shapeErr.Graph, Coords: shapeErr.Coords}, nil
		}
	}
	if err != nil {
		return Drawing{}, "", err
	}
	if err = checkSize(input.Graph.Len(), input.Graph.CountEdges()); err == nil { // before the layout, which is slow
		drawing = convertInput(input)
		err = drawing.validate()
	}
	if err != nil {
		return Drawing{}, "", fmt.Errorf("%s: %w", file.Name, err)
	}
	return drawing, warning, nil
}

func (f File) decode(allowsHoles bool) (graphio.Input, error) {
	if name := string(bytes.TrimSpace(f.Content)); graphio.IsShape(name) && !strings.ContainsAny(name, " \n") {
		return buildShape(name)
	}
	format, formatErr := parseChoice("format", cmp.Or(f.Format, "auto"), graphio.ListFormats())
	lattice, latticeErr := parseChoice("lattice", cmp.Or(f.Lattice, "triangular"), lattices)
	coords, coordsErr := parseChoice("coordinate system", cmp.Or(f.Coords, "axial"),
		[]state.Coords{state.Axial, state.Offset})
	if err := cmp.Or(formatErr, latticeErr, coordsErr); err != nil {
		return graphio.Input{}, err
	}
	options := graphio.Options{Format: format, Lattice: lattice, Coords: coords, AllowsHoles: allowsHoles}
	return graphio.Decode(f.Name, bytes.NewReader(f.Content), options)
}

func buildShape(name string) (graphio.Input, error) {
	shapes, err := graphio.ParseShapes(name)
	if err != nil {
		return graphio.Input{}, err
	}
	if len(shapes) != 1 {
		return graphio.Input{}, fmt.Errorf("%s names %d shapes; expected one", name, len(shapes))
	}
	return shapes[0].BuildInput(shapeSeed)
}

func convertInput(input graphio.Input) Drawing {
	lattice := graphio.FindLattice(input.Graph)
	drawing := Drawing{
		Lattice:  lattice.String(),
		IsOffset: lattice == graphio.Triangular && input.Coords == state.Offset,
		Vertices: make([]Vertex, input.Graph.Len()),
	}
	if lattice == graphio.NoLattice {
		scale := func(coordinate float64) float64 { return math.Round(100*layoutScale*coordinate) / 100 }
		for v, position := range layout.Compute(input.Graph).Positions {
			drawing.Vertices[v] = Vertex{X: scale(position.X), Y: scale(position.Y), Name: input.Label(v)}
		}
	} else {
		input.Coords = state.Axial
		for v := range drawing.Vertices {
			drawing.Vertices[v] = Vertex{X: float64(input.Point(v).X), Y: float64(input.Point(v).Y)}
		}
	}
	for v, weight := range input.Weights {
		drawing.Vertices[v].Weight = weight
	}
	for u, v := range input.IterateEdges() {
		drawing.Edges = append(drawing.Edges, [2]int{u, v})
	}
	return drawing
}

// A Download is a file that the equivalent command reads.
type Download struct {
	Name    string `json:"name"`
	Content string `json:"content"`
}

// writeGraphFile also returns the arguments with which the command reads the file.
func (g *drawnGraph) writeGraphFile() (file Download, arguments []string, err error) {
	var content strings.Builder
	if err := graphio.Write(&content, g.Input); err != nil {
		return Download{}, nil, err
	}
	file = Download{Name: "graph.txt", Content: content.String()}
	if strings.HasPrefix(file.Content, "{") {
		file.Name = "graph.json"
	}
	arguments = []string{file.Name}
	if !g.HasPoints() { // a name such as "(0, 1)" would be read as a point
		input, err := graphio.Decode(file.Name, strings.NewReader(file.Content), graphio.Options{})
		if err != nil || input.HasPoints() {
			arguments = append(arguments, "--lattice", graphio.NoLattice.String())
		}
	}
	return file, arguments, nil
}
