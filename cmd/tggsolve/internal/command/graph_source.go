package command

import (
	"fmt"
	"io"
	"iter"

	"tggsolve/state/graphio"
)

// A graphSource reads or builds its graphs when it is iterated. It yields at least one. An invalid graph
// is yielded as an error, with an input that has only a name.
type graphSource iter.Seq2[graphio.Input, error]

// newGraphSource returns a source of one graph.
func newGraphSource(name string, load func() (graphio.Input, error)) graphSource {
	return func(yield func(graphio.Input, error) bool) {
		input, err := load()
		input.Name = name
		yield(input, err)
	}
}

// load returns the graph of a source that has only one.
func (s graphSource) load() (input graphio.Input, err error) {
	for input, err = range s {
		break
	}
	return input, err
}

func (a *application) newFileSource(path string, options graphio.Options) graphSource {
	if !a.spec.takesGraphStreams {
		decode := func(name string, r io.Reader) (graphio.Input, error) { return graphio.Decode(name, r, options) }
		return newGraphSource(formatInputName(path), func() (graphio.Input, error) {
			return a.readFile(path, graphio.MaxFileBytes, decode)
		})
	}
	return func(yield func(graphio.Input, error) bool) {
		_, err := a.readFile(path, graphio.MaxFileBytes, func(name string, r io.Reader) (none struct{}, _ error) {
			graphio.DecodeEach(name, r, options)(yield)
			return none, nil
		})
		if err != nil { // the file could not be opened, so nothing was yielded
			yield(graphio.Input{Name: formatInputName(path)}, err)
		}
	}
}

func (a *application) newShapeSource(shape graphio.Shape) graphSource {
	return newGraphSource(shape.String(), func() (graphio.Input, error) {
		input, err := shape.BuildInput(a.seed)
		if lattice, ok := input.Lattice(); ok && lattice == graphio.Triangular {
			input.Coords = a.readOptions.Coords
		}
		return input, err
	})
}

// addLatticeCheck is for the only graph argument of a command. Among several, --lattice
// and --coords each apply to those that they can.
func (a *application) addLatticeCheck(source graphSource) graphSource {
	return func(yield func(graphio.Input, error) bool) {
		for input, err := range source {
			if err == nil {
				err = a.checkLatticeFlags(input)
			}
			if !yield(input, err) {
				return
			}
		}
	}
}

// checkLatticeFlags rejects --lattice and --coords if they do not describe input.
func (a *application) checkLatticeFlags(input graphio.Input) error {
	lattice, hasPoints := input.Lattice()
	if !hasPoints && a.readOptions.Lattice == graphio.NoLattice {
		return a.rejectFlags("with --lattice none", "coords")
	}
	if !hasPoints {
		return a.rejectFlags("on "+input.Name+", whose vertices have no coordinates", "lattice", "coords")
	}
	var flagNames []string
	if lattice != a.readOptions.Lattice {
		flagNames = append(flagNames, "lattice")
	}
	if lattice != graphio.Triangular {
		flagNames = append(flagNames, "coords")
	}
	return a.rejectFlags(fmt.Sprintf("on %s, which is on the %v lattice", input.Name, lattice), flagNames...)
}
