package graphio

import (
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
	// AllowsHoles accepts a connected lattice graph that has holes, as a [*DefectiveGraph].
	AllowsHoles bool
}

func (o Options) validate() error {
	switch {
	case o.Format > Sparse6 || o.Coords > state.Offset || o.Lattice > NoLattice:
		return fmt.Errorf("an option is out of range: Format %d, Coords %d, Lattice %d", o.Format, o.Coords, o.Lattice)
	case o.Lattice != Triangular && o.Coords == state.Offset:
		return fmt.Errorf("offset coordinates apply to the triangular lattice, but the lattice is %v", o.Lattice)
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
	Graph6  // one line of graph6 or sparse6, which its first character distinguishes
	Sparse6 // read as Graph6 is
)

// String returns the format's value of the flag --input-format.
func (f Format) String() string {
	return enum.Format(f, "auto", "points", "edges", "picture", "adjlist", "json",
		"graphml", "dot", "graph6", "sparse6")
}

// ListFormats returns every format, starting with [Auto].
func ListFormats() []Format {
	return []Format{Auto, Points, Edges, Picture, AdjacencyList, JSON, GraphML, DOT, Graph6, Sparse6}
}
