package command

import (
	"context"
	"errors"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"tggsolve/cmd/internal/job"
	"tggsolve/cmd/tggsolve/internal/figure"
	"tggsolve/cmd/tggsolve/internal/result"
	"tggsolve/proofs/simulate"
	"tggsolve/solve"
	"tggsolve/state/graph"
)

// A simulateCommand holds the flags of the command.
type simulateCommand struct {
	*application
	hypothesis result.Hypothesis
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
	addEnumFlag(command, &r.hypothesis, "against", "the distribution to test",
		result.ExactHypothesis, result.UniformHypothesis)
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
	case r.hypothesis == result.UniformHypothesis:
		return r.rejectFlags("with --against uniform", "max-states")
	}
	return nil
}

func (r *simulateCommand) runSample(ctx context.Context, j job.Job) error {
	sample, err := r.runSimulation(ctx, j, r.progress.start())
	if err != nil {
		return addLimitHint(err)
	}
	test, err := r.testSample(ctx, j, sample)
	if err != nil {
		return err
	}
	status := chooseClaimStatus(test.SkipReason == "" && test.ChiSquare.Rejects())
	return r.writeReport(ctx, result.BuildSample(j, sample, r.seed, test, r.reportOptions.Format), status)
}

func (r *simulateCommand) testSample(
	ctx context.Context, j job.Job, sample *simulate.Sample,
) (test result.SampleTest, err error) {
	test.Hypothesis = r.hypothesis
	if r.hypothesis == result.UniformHypothesis {
		test.ChiSquare = sample.TestUniformity()
	} else {
		test.Exact, err = r.solveForComparison(ctx, j)
		if limit, ok := errors.AsType[*graph.LimitError](err); ok {
			test.SkipReason = "there is no exact answer, as " + limit.Error()
			return test, nil
		}
		if err != nil {
			return test, err
		}
		test.ChiSquare, err = sample.TestChiSquare(test.Exact.Probabilities, test.Exact.NoLeader)
	}
	if test.ChiSquare.DegreesOfFreedom == 0 && !test.ChiSquare.Impossible {
		test.SkipReason = "there are too few runs, or too few outcomes, for a chi-square test"
	}
	return test, err
}

func (r *simulateCommand) runTrace(ctx context.Context, j job.Job) error {
	election, err := j.Model().Compile()
	if err != nil {
		return err
	}
	_, isFigure := r.figureFormat()
	if err := figure.CheckRunVertexCount(j.Graph.Len()); isFigure && err != nil {
		return err
	}
	events, err := simulate.TraceRun(ctx, j.Model(), r.seed)
	if err != nil {
		return addLimitHint(err)
	}
	if isFigure {
		return r.writeFigure(ctx, result.BuildRunFigure(j, election, r.seed, events), exitSuccess)
	}
	return r.writeReport(ctx, result.BuildTrace(j, election, r.seed, events), exitSuccess)
}

// solveForComparison returns the distribution that a sample is tested against.
//
// On a small graph the planner prefers to enumerate the states, even if that takes a fraction of a second
// longer. The report names no engine, so the tree engine is tried first wherever it is immediate.
func (r *simulateCommand) solveForComparison(ctx context.Context, j job.Job) (*solve.Result, error) {
	const maxSmallVertexCount, maxImmediateWork = 100, 1e7
	options := limitExactCost(r.solveOptions())
	options.DecimalDigits = result.EstimateDigits
	options.SkipMoments = true
	if j.Graph.Len() <= maxSmallVertexCount && !r.isFlagSet("max-states") {
		treeOptions := options
		treeOptions.Engine, treeOptions.MaxWork = solve.Tree, maxImmediateWork
		if solution, err := solve.Exact(ctx, j.Model(), treeOptions); err == nil {
			return solution, nil
		}
	}
	return solve.Exact(ctx, j.Model(), options)
}
