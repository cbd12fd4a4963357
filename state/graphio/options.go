package graphio

import (
	"errors"
	"fmt"

	"tggsolve/internal/enum"
	"tggsolve/state"
)

// Options say how to read a file. The zero value detects the format, and reads
// points in axial coordinates. A declaration in the file overrides Coords and Lattice.
type Options struct {
	Format  Format
	Coords  state.Coords
	Lattice Lattice
}

func (o Options) validate() error {
	switch {
	case o.Format > Graph6 || o.Coords > state.Offset || o.Lattice > Square:
		return fmt.Errorf("an option is out of range: Format %d, Coords %d, Lattice %d", o.Format, o.Coords, o.Lattice)
	case o.Lattice == Square && o.Coords == state.Offset:
		return errors.New("offset coordinates apply to the triangular lattice, not to the square lattice")
	}
	return nil
}

// A Format is a kind of graph file.
type Format uint8

// The formats of a graph file.
const (
	Auto          Format = iota // chosen from the extension, and then from the content
	Points                      // a list or table of lattice points, which induce the edges
	Edges                       // a list or table of edges between points or names
	Picture                     // a character for each lattice point
	AdjacencyList               // on each line, a vertex and then its neighbours
	JSON                        // an array of points, edges or records, or a node-link object
	GraphML
	DOT
	Graph6
)

// String returns the format's value of the flag --input-format.
func (f Format) String() string {
	return enum.Format(f, "auto", "points", "edges", "picture", "adjlist", "json", "graphml", "dot", "graph6")
}

// ListFormats returns every format, starting with [Auto].
func ListFormats() []Format {
	return []Format{Auto, Points, Edges, Picture, AdjacencyList, JSON, GraphML, DOT, Graph6}
}

// A Lattice says which points are neighbours.
type Lattice uint8

const (
	// Triangular gives each point six neighbours. Its graphs are of type [state.Graph].
	Triangular Lattice = iota
	// Square gives each point four neighbours. Its graphs are polyominoids.
	Square
)

// String returns "triangular" or "square".
func (l Lattice) String() string { return enum.Format(l, "triangular", "square") }

// areNeighbors reports whether the lattice has an edge between the axial points p and q.
func (l Lattice) areNeighbors(p, q state.Point) bool {
	_, isGridEdge := p.FindDirection(q)
	return isGridEdge && (l == Triangular || p.X == q.X || p.Y == q.Y)
}
