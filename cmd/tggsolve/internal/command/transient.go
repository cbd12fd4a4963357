package command

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"tggsolve/cmd/internal/job"
	"tggsolve/cmd/tggsolve/internal/figure"
	"tggsolve/cmd/tggsolve/internal/report"
	"tggsolve/cmd/tggsolve/internal/result"
	"tggsolve/internal/limits"
	"tggsolve/solve"
	"tggsolve/state/graph"
)

const (
	defaultStepCount = 20
	maxStepCount     = 1_000_000
	// defaultLaTeXDigits lets a table fit one column of a two-column page.
	defaultLaTeXDigits = 5
)

// A transientCommand holds the flags of the command.
type transientCommand struct {
	*application
	method         solve.Method
	times          rationalsFlag
	endTime        rationalsFlag
	stepCount      countFlag
	quantileLevels rationalsFlag
	tolerance      float64
	listsStates    bool
	isFormulaOnly  bool
	plotPath       string
}

// newTransientCommand returns the command "transient".
func newTransientCommand(app *application) *cobra.Command {
	r := &transientCommand{application: app}
	command := &cobra.Command{
		Use:   "transient GRAPH",
		Short: "The election over time",
		Long: `Solve the Kolmogorov forward equations. At each time, give the probability that
the election is over, each vertex's probability of having been elected, and the
distribution of the number of survivors.

The method ode is uniformization in floating point, and prints only certified
digits. The method exact finds exponential polynomials, and evaluates them to any
number of digits. More than 10 digits imply exact.

` + graphHelp,
		Example: `  tggsolve transient examples/grid.txt --at 0.5,1,2 --quantiles 0.5,0.99
  tggsolve transient hexagon:3 --at 1/1000 --digits 100
  tggsolve transient path:3 --rate constant --formula -o formula.tex
  tggsolve transient examples/five.txt --rules printed --plot curves.pdf`,
		Args: oneGraph,
		RunE: func(command *cobra.Command, args []string) error {
			if err := r.validateFlags(command); err != nil {
				return err
			}
			return app.runOnGraph(r.run)(command, args)
		},
	}
	addEnumFlag(command, &r.method, "method", "the solution method", solve.AutoMethod, solve.ODE, solve.Formulas)
	flags := command.Flags()
	flags.Var(&r.times, "at", "times, as decimals or fractions (default: a range that shows the whole election)")
	flags.Var(&r.endTime, "to", "the last `time` of a range from 0")
	flags.Var(&r.stepCount, "steps", "the number of steps in the range (default 20)")
	flags.Var(&r.quantileLevels, "quantiles", "the levels at which to give quantiles of the duration")
	flags.Float64Var(&r.tolerance, "tolerance", solve.DefaultTolerance, "the bound on the relative error of ode")
	flags.BoolVar(&r.listsStates, "states", false, "give the probability of every state")
	flags.BoolVar(&r.isFormulaOnly, "formula", false, "give only the formula for the distribution of the duration")
	flags.StringVar(&r.plotPath, "plot", "", "draw the curves in this `file`: .svg, .pdf, .png or .pgf")
	return app.declare(command, commandSpec{
		flags: []*pflag.FlagSet{
			app.newGraphFlags(), app.newReportFlags(), app.newFigureFlags(), app.newEngineFlags(), app.newDigitsFlags(),
		},
		plotFlagName: "plot",
	})
}

func (r *transientCommand) validateFlags(command *cobra.Command) error {
	switch {
	case r.times != nil && (r.endTime != nil || r.stepCount != 0):
		return newUsageError(command, errors.New("give either --at, or --to and --steps"))
	case len(r.endTime) > 1:
		return newUsageError(command, fmt.Errorf("--to takes one time, but was given %d", len(r.endTime)))
	case !(r.tolerance > 0):
		return newUsageError(command, fmt.Errorf("--tolerance %g is not positive", r.tolerance))
	case r.isFormulaOnly && r.method == solve.ODE:
		return newUsageError(command, errors.New("--formula needs --method exact, but the method is ode"))
	case r.method == solve.ODE && r.engine == solve.Tree:
		return r.rejectFlags("with --method ode, which enumerates the states", "engine")
	case r.isFormulaOnly:
		return r.rejectFlags("with --formula", "at", "to", "steps", "quantiles", "states", "digits", "tolerance",
			"plot", "caption", "caption-latex", "label")
	case r.method == solve.Formulas || r.method == solve.AutoMethod && r.digits > solve.MaxAutoODEDigits:
		return r.rejectFlags("with the exact method", "tolerance")
	}
	return nil
}

func (r *transientCommand) run(ctx context.Context, j job.Job) error {
	output, err := r.solveAndPlot(ctx, j)
	if err != nil {
		return addLimitHint(err, r.suggestAlternative(j))
	}
	return r.writeReport(ctx, output, exitSuccess)
}

func (r *transientCommand) solveAndPlot(ctx context.Context, j job.Job) (report.Report, error) {
	options, err := r.buildOptions()
	if err != nil {
		return report.Report{}, err
	}
	solution, err := solve.Transient(ctx, j.Model(), options)
	if err != nil {
		return report.Report{}, err
	}
	if r.isFormulaOnly {
		return result.BuildFormula(j, solution, r.reportOptions.Format), nil
	}
	if r.plotPath != "" {
		err = r.writePlot(ctx, j, options, solution.Points)
	}
	return result.BuildTransient(j, solution, r.quantileLevels, r.reportOptions.Format), err
}

func (r *transientCommand) buildOptions() (solve.TransientOptions, error) {
	options := solve.TransientOptions{
		Options: r.chainOptions(), Method: r.method, Engine: r.engine,
		Quantiles: r.quantileLevels, States: r.listsStates, Digits: r.digits, Tolerance: r.tolerance,
	}
	switch r.reportOptions.Format {
	case report.LaTeX:
		options.Digits = cmp.Or(r.digits, defaultLaTeXDigits)
	case report.Text, report.Markdown:
		options.Digits = cmp.Or(r.digits, solve.MaxAutoODEDigits)
	}
	if r.isFormulaOnly {
		options.Method = solve.Formulas
		return options, nil
	}
	err := limits.Check(graph.Size, "the step count", graph.ExactAmount, float64(r.stepCount), maxStepCount)
	switch {
	case err != nil:
	case r.times != nil:
		options.Times = r.times
	case r.endTime != nil:
		options.Times, err = solve.DivideTimeRange(r.endTime[0], cmp.Or(int(r.stepCount), defaultStepCount))
	default:
		options.ChoosesTimes = true
		options.StepCount = int(r.stepCount)
	}
	return options, err
}

func (r *transientCommand) suggestAlternative(j job.Job) string {
	switch {
	case r.method == solve.ODE:
		return "--method exact needs no generator and no tolerance."
	case r.listsStates:
		return "Without --states a larger chain can be solved."
	}
	return cmp.Or(r.suggestTreeEngine(j.Model()), "'tggsolve simulate' estimates the mean duration.")
}

// writePlot solves again, at times close enough for a smooth curve, so that --plot never changes the table.
func (r *transientCommand) writePlot(
	ctx context.Context, j job.Job, options solve.TransientOptions, snapshots []solve.Snapshot,
) error {
	last := slices.MaxFunc(snapshots, func(a, b solve.Snapshot) int { return a.T.Cmp(b.T) })
	points, err := solveCurve(ctx, j.Model(), options, last.T)
	if err != nil {
		return err
	}
	quantities := []figure.Quantity{figure.Finished, figure.Elected, figure.MeanSurvivors}
	curves := result.BuildCurves([]job.Job{j}, [][]solve.Snapshot{points}, quantities)
	r.progress.clear()
	return r.files.Write(ctx, r.plotPath, func(w io.Writer) error { return figure.Write(w, curves, r.figureOptions) })
}
