package command

import (
	"context"
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"tggsolve/cmd/tggsolve/internal/figure"
	"tggsolve/state/graphio"
)

// A drawCommand holds the flags of the command.
type drawCommand struct {
	*application
	drawsChain   bool
	isHorizontal bool
	isBare       bool
	vertexLabels []figure.VertexLabel
}

// newDrawCommand returns the command "draw".
func newDrawCommand(app *application) *cobra.Command {
	r := &drawCommand{application: app}
	command := &cobra.Command{
		Use:   "draw GRAPH",
		Short: "Draw the graph, its tree and its probabilities",
		Long: `Draw the graph with the rule set's spanning tree in bold, its active vertices
ringed, and each vertex labelled and coloured by its probability of election.
Several --rules or --rate values stand side by side.

The extension of -o sets the format: .svg, .pdf, .png, .pgf (or .tex) to \input in
LaTeX, or .txt for a graph file that reads back. With no -o, draw in the terminal.

` + graphHelp,
		Example: `  tggsolve draw examples/five.txt --rules printed,completed
  tggsolve draw hexagon:3 --rate constant --vertex-labels name,probability -o figure.pdf
  tggsolve draw triangle:30 --rules printed --estimate -o estimates.svg
  tggsolve draw examples/five.txt --chain --label fig:chain -o chain.pgf`,
		Args: oneGraph,
		RunE: func(command *cobra.Command, args []string) error {
			run, err := r.selectMode()
			if err != nil {
				return err
			}
			return run(command, args)
		},
	}
	command.Flags().BoolVar(&r.drawsChain, "chain", false,
		fmt.Sprintf("draw the state diagram, of up to %d states", figure.MaxChainStates))
	command.Flags().BoolVar(&r.isHorizontal, "horizontal", false, "run the state diagram from left to right")
	command.Flags().BoolVar(&r.isBare, "bare", false, "draw only the graph and its vertices' names")
	addEnumListFlag(command, &r.vertexLabels, "vertex-labels",
		"the lines of text in a vertex, where a point's name is its coordinates",
		figure.ProbabilityLabel, figure.NameLabel, figure.WeightLabel, figure.NoLabel)
	return app.declare(command, commandSpec{
		flags: []*pflag.FlagSet{
			app.newGraphFlags(), app.newEngineFlags(), app.newDigitsFlags(),
			app.newEstimateFlags(), app.newFigureFlags(),
		},
		drawsFigure: true,
		extensions:  []string{".txt"},
	})
}

// selectMode returns the function that writes the output, and rejects the flags that it would ignore.
func (r *drawCommand) selectMode() (runFunc, error) {
	solverFlagNames := []string{"engine", "estimate", "digits"}
	modelFlagNames := slices.Concat(solverFlagNames, []string{"rules", "rate", "param", "max-states"})
	_, isFigure := r.figureFormat()
	switch {
	case slices.Contains(r.vertexLabels, figure.NoLabel) && (len(r.vertexLabels) > 1 || !isFigure):
		return nil, errors.New("--vertex-labels none needs a figure file, and excludes the other labels")
	case r.isHorizontal && (!r.drawsChain || !isFigure):
		return nil, r.rejectFlags("without --chain and a figure file", "horizontal")
	case r.drawsChain:
		unusedFlagNames := slices.Concat(solverFlagNames, []string{"vertex-labels", "bare"})
		return r.runOnGraph(r.drawChain), r.rejectFlags("with --chain", unusedFlagNames...)
	case lowerExtension(r.outputPath) == ".txt":
		unusedFlagNames := slices.Concat(modelFlagNames, []string{"vertex-labels", "bare"})
		return r.runOnInput(r.writeGraphFile), r.rejectFlags("on a graph file", unusedFlagNames...)
	case r.isBare && slices.Contains(r.vertexLabels, figure.ProbabilityLabel):
		return nil, errors.New("--bare excludes --vertex-labels probability")
	case r.isBare:
		return r.runOnInput(r.drawBareGraph), r.rejectFlags("with --bare", append(modelFlagNames, "no-description")...)
	}
	return r.runOnVariants(r.drawElection), nil
}

func (r *drawCommand) writeGraphFile(ctx context.Context, input graphio.Input) error {
	return r.writeOutput(ctx, func(w io.Writer) error { return graphio.Write(w, input) })
}
