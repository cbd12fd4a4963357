package command

import (
	"context"
	"fmt"

	"github.com/spf13/pflag"

	"tggsolve/cmd/internal/job"
	"tggsolve/cmd/tggsolve/internal/result"
	"tggsolve/proofs"
	"tggsolve/solve/parametric"
	"tggsolve/state/script"
)

func (a *application) newSolveForFlags() *pflag.FlagSet {
	flags := joinFlagGroups()
	flags.StringVar(&a.unknownName, "solve-for", "",
		"keep the parameter of this `name` symbolic, and find the values at which the election is uniform")
	return flags
}

// addUnknown adds the parameter of --solve-for, if there is one, to each combination of the others.
func (a *application) addUnknown(combinations [][]script.Parameter) error {
	if !a.isFlagSet("solve-for") {
		return nil
	}
	if job.HasParameter(combinations[0], a.unknownName) {
		return newUsageError(a.command, fmt.Errorf("%q is given to both --param and --solve-for", a.unknownName))
	}
	for i := range combinations {
		combinations[i] = append(combinations[i], script.Parameter{Name: a.unknownName, IsSymbolic: true})
	}
	return nil
}

func (a *application) unknown() result.Unknown {
	return result.Unknown{Name: a.unknownName, Digits: a.digits}
}

// solveForUnknown implements "exact --solve-for".
func (a *application) solveForUnknown(ctx context.Context, jobs []job.Job) error {
	if err := a.rejectFlags("with --solve-for", "engine", "exact-moments"); err != nil {
		return err
	}
	output := result.FunctionReport{Unknown: a.unknown(), Jobs: jobs}
	for _, j := range jobs {
		solution, err := parametric.Solve(ctx, j.Model(), parametric.Options{Options: a.chainOptions()})
		if job.IsLimitError(err) {
			return addHint(j.LocateVertexError(err), "--param solves it at given values, and plot over a range.")
		}
		if err != nil {
			return j.LocateVertexError(err)
		}
		output.Solutions = append(output.Solutions, solution)
	}
	return a.writeReport(ctx, output.BuildReport(a.reportOptions.Format), exitSuccess)
}

// runParameterCensuses implements "census --solve-for". Its claim fails if no value is uniform on every graph.
func (r *censusCommand) runParameterCensuses(ctx context.Context, plans []proofs.CensusPlan) error {
	censuses, err := r.runPlans(ctx, plans, proofs.RunParameterCensuses)
	if err != nil {
		return err
	}
	output := result.ParameterCensusReport{Unknown: r.unknown(), Censuses: censuses, Coords: r.readOptions.Coords}
	if err := r.writeReport(ctx, output.BuildReport(), exitSuccess); err != nil {
		return err
	}
	hasNoValue := false
	files := make([]witnessFiles, len(censuses))
	for i, c := range censuses {
		hasNoValue = hasNoValue || c.Sizes[len(c.Sizes)-1].UniformAt.IsEmpty()
		files[i] = nameExclusionFiles(c)
	}
	return r.finishCensus(ctx, output.ListVariants(), files, hasNoValue)
}
