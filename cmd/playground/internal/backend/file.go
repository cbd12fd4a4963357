package backend

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"math"
	"path"
	"regexp"
	"strings"

	"tggsolve/cmd/internal/layout"
	"tggsolve/internal/limits"
	"tggsolve/internal/text"
	"tggsolve/state"
	"tggsolve/state/graph"
	"tggsolve/state/graphio"
	"tggsolve/state/script"
)

// A File holds a link, a script, a rule table, a graph or the name of a shape.
// Format, Lattice and Coords are the command's options for reading a graph.
type File struct {
	Name    string `json:"name"`
	Size    int64  `json:"size"` // of the whole file, of which Content has at most [MaxFileBytes]
	Content []byte `json:"content"`
	Format  string `json:"format"`
	Lattice string `json:"lattice"`
	Coords  string `json:"coords"`
}

const (
	shapeSeed   = 1   // the command's default
	layoutScale = 1.3 // leaves room for arrows between vertices without coordinates
)

// Pasted text has no extension, so these patterns tell it from a graph. A link is the first # of
// the text, so that a graph file may cite one in a comment.
var (
	linkPattern    = regexp.MustCompile(`(?s)^(?:[^#]*(?:://\S*|\.html?)#|#?)(v\d+\.[^.\s]{16}.*)`)
	addressPattern = regexp.MustCompile(`^(?:https?|file)://[^\s#,;]*#?([^\s,;]*)$`)
	scriptPattern  = regexp.MustCompile(`(?m)^[ \t]*def[ \t]+\w+[ \t]*\(`)
	tablePattern   = regexp.MustCompile(`(?m)^[ \t]*(?:\[\[rules\]\]|rules[ \t]*=[ \t]*\[)`)
)

// openFile returns a message with a Document, a Variant or a Drawing.
func openFile(file File) (Message, error) {
	source, sourceErr := text.ReadAll(bytes.NewReader(file.Content), script.MaxFileBytes)
	extension := strings.ToLower(path.Ext(file.Name))
	if sourceErr != nil && (extension == ".star" || extension == ".toml") {
		return Message{}, fmt.Errorf("%s: %w", file.Name, sourceErr)
	}
	detectable := "" // the user's choice of a format says that the file is a graph
	if sourceErr == nil && cmp.Or(file.Format, "auto") == "auto" {
		detectable = strings.TrimSpace(source)
	}
	if extension == ".star" || scriptPattern.MatchString(detectable) {
		variant := Variant{Rules: scriptRules, Script: source}
		if scriptNamePattern.MatchString(file.Name) {
			variant.ScriptName = file.Name
		}
		return Message{Variant: &variant}, nil
	}
	if extension == ".toml" || tablePattern.MatchString(detectable) {
		return Message{Variant: &Variant{Rules: tableRules, Table: source}}, nil
	}
	for _, pattern := range []*regexp.Regexp{linkPattern, addressPattern} {
		if match := pattern.FindStringSubmatch(detectable); match != nil {
			return openLink(match[1])
		}
	}
	err := limits.Check(graph.FileSize, "the file size", graph.ExactAmount, float64(file.Size), MaxFileBytes)
	if err != nil {
		return Message{}, fmt.Errorf("%s: %w", file.Name, addCommandHint(err))
	}
	drawing, warning, err := readDrawing(file)
	return Message{Drawing: &drawing, Warning: warning}, err
}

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
	if len(input.Titles) > 0 {
		titles := mapSlice(input.Titles, func(title string) string { return fmt.Sprintf("%.60q", title) })
		warning = strings.TrimSpace(fmt.Sprintf("%s Skipped as a title: %s.", warning, formatList(titles, "")))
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
