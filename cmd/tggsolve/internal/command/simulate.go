package command

import (
	"context"
	"errors"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"tggsolve/internal/enum"
	"tggsolve/solve"
	"tggsolve/state/graph"
)

// A hypothesis is the distribution that a sample is tested against.
type hypothesis uint8

const (
	exactHypothesis hypothesis = iota
	uniformHypothesis
)

func (h hypothesis) String() string { return enum.Format(h, "exact", "uniform") }

// A simulateCommand holds the flags of the command.
type simulateCommand struct {
	*application
	hypothesis hypothesis
	isTrace    bool
}

// newSimulateCommand returns the command "simulate".
func newSimulateCommand(app *application) *cobra.Command {
	r := &simulateCommand{application: app}
	command := &cobra.Command{
		Use:   "simulate GRAPH",
		Short: "Run the distributed algorithm, and test it against the exact answer",
		Long: `Run the distributed algorithm, with an exponential clock at each active vertex,
and count the leaders. The exit status is 1 if a chi-square test gives p < 1e-6.

With --trace, give one run: as a table, or as frames if -o is a figure. A .pdf has
a page for each step, an .svg is animated, and a .png or .pgf is a grid.

` + graphHelp,
		Example: `  tggsolve simulate examples/grid.txt --runs 100000 --seed 7
  tggsolve simulate path:3 --rate constant --against uniform
  tggsolve simulate examples/five.txt --trace -o run.pdf`,
		Args: oneGraph,
		RunE: func(command *cobra.Command, args []string) error {
			if err := r.validateFlags(command); err != nil {
				return err
			}
			if r.isTrace {
				return app.runOnGraph(r.runTrace)(command, args)
			}
			return app.runOnGraph(r.runSample)(command, args)
		},
	}
	command.Flags().BoolVar(&r.isTrace, "trace", false, "give every change of label in one run")
	addEnumFlag(command, &r.hypothesis, "against", "the distribution to test", exactHypothesis, uniformHypothesis)
	return app.declare(command, commandSpec{
		flags: []*pflag.FlagSet{
			app.newGraphFlags(), app.newReportFlags(), app.newFigureFlags(), app.newRunsFlags(),
		},
		drawsFigure: true,
	})
}

func (r *simulateCommand) validateFlags(command *cobra.Command) error {
	_, isFigure := r.figureFormat()
	switch {
	case r.isTrace:
		return r.rejectFlags("with --trace", "runs", "against", "max-states")
	case isFigure:
		return newUsageError(command, errors.New("simulate draws a figure only with --trace"))
	case r.hypothesis == uniformHypothesis:
		return r.rejectFlags("with --against uniform", "max-states")
	}
	return nil
}

func (r *simulateCommand) runSample(ctx context.Context, j job) error {
	sample, err := r.runSimulation(ctx, j, r.progress.start())
	if err != nil {
		return addLimitHint(err)
	}
	builder := sampleReport{job: j, sample: sample, seed: r.seed, hypothesis: r.hypothesis}
	if err := r.testSample(ctx, &builder); err != nil {
		return err
	}
	exitCode := chooseClaimStatus(builder.skipReason == "" && builder.test.Rejects())
	return r.writeReport(ctx, builder.buildReport(r.reportOptions.Format), exitCode)
}

// testSample sets b.test or b.skipReason, and b.exact if there is an exact solution.
func (r *simulateCommand) testSample(ctx context.Context, b *sampleReport) (err error) {
	if r.hypothesis == uniformHypothesis {
		b.test = b.sample.TestUniformity()
	} else {
		options := limitExactCost(r.solveOptions())
		options.DecimalDigits = estimateDigits
		options.SkipMoments = true
		b.exact, err = solve.Exact(ctx, b.model, options)
		if limit, ok := errors.AsType[*graph.LimitError](err); ok {
			b.skipReason = "there is no exact answer, as " + limit.Error()
			return nil
		}
		if err != nil {
			return err
		}
		b.test, err = b.sample.TestChiSquare(b.exact.Probabilities, b.exact.NoLeader)
	}
	if b.test.DegreesOfFreedom == 0 && !b.test.Impossible {
		b.skipReason = "there are too few runs, or too few outcomes, for a chi-square test"
	}
	return err
}
