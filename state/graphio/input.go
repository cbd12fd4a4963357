package graphio

import (
	"errors"
	"slices"
	"strconv"
	"strings"

	"tggsolve/state"
	"tggsolve/state/graph"
)

// An Input is a graph, with the names, coordinates and weights that its file gave it.
type Input struct {
	Name    string      // of the file or the shape
	Graph   graph.Graph // a *state.Graph, a *polyominoid.Graph, a *DefectiveGraph or a *graph.Adjacency
	Coords  state.Coords
	Names   []string // by vertex, in a graph without coordinates; nil means the indexes
	Weights []uint32 // by vertex; nil means that each is 1
	Seed    *uint64  // of a random shape; nil for any other graph
	Titles  []string // the lines above the data that were skipped although they are not comments
}

// HasPoints reports whether the vertices have coordinates.
func (in Input) HasPoints() bool {
	_, ok := in.Graph.(latticeGraph)
	return ok
}

// Lattice returns the lattice of the vertices. ok is false if they have no coordinates.
func (in Input) Lattice() (lattice Lattice, ok bool) {
	if !in.HasPoints() {
		return Triangular, false
	}
	return FindLattice(in.Graph), true
}

// Point returns the position of vertex v in the user's coordinates, or the origin if it has none.
func (in Input) Point(v int) state.Point {
	g, ok := in.Graph.(latticeGraph)
	switch {
	case !ok:
		return state.Point{}
	case in.Coords == state.Axial || FindLattice(g) == Square:
		return g.Point(v)
	}
	return in.Coords.FromAxial(g.Point(v))
}

// Label returns the name of vertex v, or its position, as in "(1,-2)".
func (in Input) Label(v int) string {
	switch {
	case in.HasPoints():
		return in.Point(v).String()
	case in.Names != nil:
		return in.Names[v]
	}
	return strconv.Itoa(v)
}

// Order returns the vertices in the order in which results list them: by the
// user's x and then y, or by index if there are no coordinates.
func (in Input) Order() []int {
	if in.Graph == nil {
		return nil
	}
	order := make([]int, in.Graph.Len())
	for v := range order {
		order[v] = v
	}
	if in.HasPoints() && in.Coords != state.Axial {
		slices.SortFunc(order, func(u, v int) int { return in.Point(u).Compare(in.Point(v)) })
	}
	return order
}

// LabelError rewrites a [*graph.ClassError] or a [*graph.RuleError] about in.Graph with the
// user's names or coordinates. It returns any other error unchanged.
func (in Input) LabelError(err error) error {
	var original, labelled string
	if classErr, ok := errors.AsType[*graph.ClassError](err); ok {
		original, labelled = classErr.Error(), classErr.FormatWithLabels(in.Label)
	} else if ruleErr, ok := errors.AsType[*graph.RuleError](err); ok {
		order := in.Order()
		original, labelled = ruleErr.Error(), ruleErr.FormatInOrder(order, func(v int) string {
			if number := strconv.Itoa(slices.Index(order, v)); number != in.Label(v) {
				return number + " = " + in.Label(v)
			}
			return in.Label(v)
		})
	} else {
		return err
	}
	return &labelledError{message: strings.Replace(err.Error(), original, labelled, 1), cause: err}
}

type labelledError struct {
	message string
	cause   error
}

func (e *labelledError) Error() string { return e.message }
func (e *labelledError) Unwrap() error { return e.cause }
