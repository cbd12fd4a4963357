package cli

import (
	"context"
	"errors"
	"fmt"
	"io"

	"github.com/spf13/cobra"

	"tggsolve/cmd/tggsolve/internal/job"
	"tggsolve/state/graph"
	"tggsolve/state/graphio"
)

// GraphHelp is the paragraph of a command's help that defines GRAPH.
const GraphHelp = `A GRAPH is a file (points, edges, a picture, an adjacency list, node-link JSON,
GraphML, DOT or graph6), - for standard input, or a shape: triangle:K, rhombus:K,
rhombus:AxB, hexagon:K, path:N, random:N, rectangle:AxB, star:N, tree:N or ktree:KxN.`

// A Source is a graph that has not yet been read or built.
type Source struct {
	Name string
	Load func() (graphio.Input, error)
}

// ListSources expands graph arguments, including ranges of shapes. A file takes precedence
// over a shape of the same name. A flag that applies to none of the arguments is an error.
func (a *App) ListSources(args []string) ([]Source, error) {
	var sources []Source
	hasFile := false
	usesSeed := a.isSampling()
	for _, arg := range args {
		if !graphio.IsShape(arg) || isExistingPath(arg) {
			if err := a.protectInput(arg); err != nil {
				return nil, err
			}
			hasFile = true
			sources = append(sources, a.newFileSource(arg))
			continue
		}
		shapes, err := graphio.ParseShapes(arg)
		if err != nil {
			usesSeed = true // the error in the shape is the one to report
			loadError := func() (graphio.Input, error) { return graphio.Input{}, err }
			sources = append(sources, Source{Name: arg, Load: loadError})
		}
		for _, shape := range shapes {
			usesSeed = usesSeed || shape.IsSeeded()
			sources = append(sources, a.newShapeSource(shape))
		}
	}
	if !usesSeed {
		if err := a.RejectFlags("without a random shape: random:N, tree:N or ktree:KxN", "seed"); err != nil {
			return nil, err
		}
	}
	if !hasFile && a.ReadOptions.Format != graphio.Auto {
		return nil, a.RejectFlags("on a shape", "input-format")
	}
	if len(sources) == 1 {
		sources[0].Load = a.addLatticeCheck(sources[0].Load)
	}
	return sources, nil
}

func (a *App) newFileSource(path string) Source {
	decode := func(name string, r io.Reader) (graphio.Input, error) { return graphio.Decode(name, r, a.ReadOptions) }
	return Source{
		Name: GetInputName(path),
		Load: func() (graphio.Input, error) { return a.ReadFile(path, graphio.MaxFileBytes, decode) },
	}
}

func (a *App) newShapeSource(shape graphio.Shape) Source {
	return Source{Name: shape.String(), Load: func() (graphio.Input, error) {
		input, err := shape.BuildInput(a.Seed)
		if lattice, ok := input.Lattice(); ok && lattice == graphio.Triangular {
			input.Coords = a.ReadOptions.Coords
		}
		return input, err
	}}
}

// addLatticeCheck rejects --lattice and --coords if they do not describe the only graph.
// Among several graphs, each flag applies to those that it can.
func (a *App) addLatticeCheck(load func() (graphio.Input, error)) func() (graphio.Input, error) {
	return func() (graphio.Input, error) {
		input, err := load()
		if err != nil {
			return input, err
		}
		lattice, hasPoints := input.Lattice()
		if !hasPoints {
			return input, a.RejectFlags("on "+input.Name+", whose vertices have no coordinates", "lattice", "coords")
		}
		var flagNames []string
		if lattice != a.ReadOptions.Lattice {
			flagNames = append(flagNames, "lattice")
		}
		if lattice != graphio.Triangular {
			flagNames = append(flagNames, "coords")
		}
		return input, a.RejectFlags(fmt.Sprintf("on %s, which is on the %v lattice", input.Name, lattice), flagNames...)
	}
}

// LoadJob loads the only graph of a command, with the model that the flags select.
func (a *App) LoadJob(arg string) (job.Job, error) {
	variant, err := a.LoadVariant()
	if err != nil {
		return job.Job{}, err
	}
	sources, err := a.ListSources([]string{arg})
	if err != nil {
		return job.Job{}, err
	}
	if len(sources) > 1 {
		return job.Job{}, fmt.Errorf("%s takes one graph, but the range %s has %d",
			getName(a.command), arg, len(sources))
	}
	input, err := sources[0].Load()
	if err != nil {
		return job.Job{}, err
	}
	return job.New(input, variant)
}

// RunOnGraph returns the RunE of a command that takes one graph. It loads the
// job, and reports a [*graph.ClassError] from run with the user's labels.
func (a *App) RunOnGraph(run func(ctx context.Context, j job.Job) error) func(*cobra.Command, []string) error {
	return func(command *cobra.Command, args []string) error {
		j, err := a.LoadJob(args[0])
		if err != nil {
			return err
		}
		err = run(command.Context(), j)
		if _, isClassError := errors.AsType[*graph.ClassError](err); isClassError {
			return j.LocateError(err)
		}
		return err
	}
}
