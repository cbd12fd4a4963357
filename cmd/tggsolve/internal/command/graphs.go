package command

import (
	"context"
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	"tggsolve/cmd/internal/job"
	"tggsolve/state/graphio"
)

// graphHelp is the paragraph of a command's help that defines GRAPH.
const graphHelp = `A GRAPH is a file (points, edges, a picture, an adjacency list, node-link JSON,
GraphML, DOT, graph6 or sparse6), - for standard input, or a shape: triangle:K,
rhombus:K, rhombus:AxB, hexagon:K, path:N, random:N, rectangle:AxB, star:N, tree:N,
ktree:KxN, cycle:N, complete:N or graph6:TEXT.`

// listVariantsAndSources is for a command that takes several graphs, rule sets and rate laws.
func (a *application) listVariantsAndSources(args []string) ([]job.Variant, []graphSource, error) {
	variants, err := a.loadVariants()
	if err != nil {
		return nil, nil, err
	}
	sources, err := a.listSources(args, variants)
	return variants, sources, err
}

// chooseReadOptions admits a lattice graph with holes if every variant runs on any connected graph.
func (a *application) chooseReadOptions(variants []job.Variant) graphio.Options {
	options := a.readOptions
	options.AllowsHoles = !slices.ContainsFunc(variants, func(v job.Variant) bool { return !v.IsScript() })
	return options
}

// listSources expands graph arguments, including ranges of shapes. A file takes precedence
// over a shape of the same name. A flag that applies to none of the arguments is an error.
func (a *application) listSources(args []string, variants []job.Variant) ([]graphSource, error) {
	var sources []graphSource
	hasFile := false
	usesSeed := a.isSampling() || a.spec.samplesUnderScripts && slices.ContainsFunc(variants, job.Variant.IsScript)
	for _, arg := range args {
		if !graphio.IsShape(arg) || isExistingPath(arg) {
			if err := a.protectInput(arg); err != nil {
				return nil, err
			}
			hasFile = true
			sources = append(sources, a.newFileSource(arg, a.chooseReadOptions(variants)))
			continue
		}
		shapes, err := graphio.ParseShapes(arg)
		if err != nil {
			usesSeed = true // the error in the shape is the one to report
			loadError := func() (graphio.Input, error) { return graphio.Input{}, err }
			sources = append(sources, newGraphSource(arg, loadError))
		}
		for _, shape := range shapes {
			usesSeed = usesSeed || shape.IsSeeded()
			sources = append(sources, a.newShapeSource(shape))
		}
	}
	if !usesSeed {
		if err := a.rejectFlags("without a random shape: random:N, tree:N or ktree:KxN", "seed"); err != nil {
			return nil, err
		}
	}
	if !hasFile && a.readOptions.Format != graphio.Auto {
		return nil, a.rejectFlags("on a shape", "input-format")
	}
	if len(sources) == 1 {
		sources[0] = a.addLatticeCheck(sources[0])
	}
	return sources, nil
}

// listJobs returns a job for each variant on one graph.
func listJobs(input graphio.Input, variants []job.Variant) (jobs []job.Job, err error) {
	for _, variant := range variants {
		j, err := job.New(input, variant)
		if err != nil {
			return nil, err
		}
		jobs = append(jobs, j)
	}
	return jobs, nil
}

// loadJobs returns a job for each graph under each variant. Those of one graph are consecutive.
func loadJobs(sources []graphSource, variants []job.Variant) (jobs []job.Job, err error) {
	for _, source := range sources {
		input, err := source.load()
		if err != nil {
			return nil, err
		}
		added, err := listJobs(input, variants)
		if err != nil {
			return nil, err
		}
		jobs = append(jobs, added...)
	}
	return jobs, nil
}

// loadJobsOnGraph returns a job for each variant on the only graph of a command.
func (a *application) loadJobsOnGraph(arg string, variants []job.Variant) ([]job.Job, error) {
	input, err := a.loadOnlyGraph(arg, variants)
	if err != nil {
		return nil, err
	}
	return listJobs(input, variants)
}

// loadOnlyGraph reads the graph of a command that takes one.
func (a *application) loadOnlyGraph(arg string, variants []job.Variant) (graphio.Input, error) {
	sources, err := a.listSources([]string{arg}, variants)
	if err != nil {
		return graphio.Input{}, err
	}
	if len(sources) > 1 {
		err := fmt.Errorf("%s takes one graph, but the range %s has %d", commandName(a.command), arg, len(sources))
		return graphio.Input{}, err
	}
	return sources[0].load()
}

// runOnInput is for a command that takes one graph and runs no election on it.
func (a *application) runOnInput(run func(ctx context.Context, input graphio.Input) error) runFunc {
	return func(command *cobra.Command, args []string) error {
		input, err := a.loadOnlyGraph(args[0], nil)
		if err != nil {
			return err
		}
		return run(command.Context(), input)
	}
}

// A runFunc is the RunE of a command.
type runFunc = func(command *cobra.Command, args []string) error

// runOnGraph is for a command that takes one graph, one rule set and one rate law.
func (a *application) runOnGraph(run func(ctx context.Context, j job.Job) error) runFunc {
	return func(command *cobra.Command, args []string) error {
		variant, err := a.loadVariant()
		if err != nil {
			return err
		}
		jobs, err := a.loadJobsOnGraph(args[0], []job.Variant{variant})
		if err != nil {
			return err
		}
		return jobs[0].LocateVertexError(run(command.Context(), jobs[0]))
	}
}

// runOnVariants is for a command that compares rule sets or rate laws on one graph.
func (a *application) runOnVariants(run func(ctx context.Context, jobs []job.Job) error) runFunc {
	return func(command *cobra.Command, args []string) error {
		variants, err := a.loadVariants()
		if err != nil {
			return err
		}
		jobs, err := a.loadJobsOnGraph(args[0], variants)
		if err != nil {
			return err
		}
		return run(command.Context(), jobs)
	}
}
