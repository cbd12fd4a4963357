package command

import (
	"context"
	"errors"
	"slices"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"tggsolve/cmd/internal/job"
	"tggsolve/cmd/tggsolve/internal/result"
	"tggsolve/ctmc"
	"tggsolve/proofs"
	"tggsolve/state"
	"tggsolve/state/graph"
	"tggsolve/state/graphio"
)

// newVerifyCommand returns the command "verify".
func newVerifyCommand(app *application) *cobra.Command {
	var showsErrata bool
	command := &cobra.Command{
		Use:   "verify GRAPH...",
		Short: "Check each of the paper's claims",
		Long: `Check each of the paper's claims and our closed forms on each graph. Give a witness
for each claim that fails, and the reason for each that is skipped. On a TGG without
--rules, both printed and completed are checked, and completed sets the exit status.
That is 3 if a limit leaves uniformity or termination undecided.

A script gets only the claims that apply to it, and two more: the survivors stay
connected, and no probability depends on how the vertices are numbered. The report
also says how far the script reads and writes.

` + graphHelp + "\nA range such as triangle:2..5 is several graphs.",
		Example: `  tggsolve verify examples/five.txt
  tggsolve verify triangle:2..5 --rules examples/rules.toml
  tggsolve verify ktree:2x8
  tggsolve verify --errata`,
		Args: func(command *cobra.Command, args []string) error {
			if showsErrata {
				return validateArgs("no graph with --errata", cobra.NoArgs)(command, args)
			}
			return atLeastOneGraph(command, args)
		},
		RunE: func(command *cobra.Command, args []string) error {
			if showsErrata {
				return writeErrata(command.Context(), app)
			}
			return verifyGraphs(command.Context(), app, args)
		},
	}
	command.Flags().BoolVar(&showsErrata, "errata", false, "recompute the witness of each error in the paper")
	return app.declare(command, commandSpec{
		flags: []*pflag.FlagSet{app.newGraphFlags(), app.newReportFlags()}, samplesUnderScripts: true,
	})
}

func writeErrata(ctx context.Context, app *application) error {
	err := app.rejectFlags("with --errata",
		"rules", "rate", "param", "coords", "lattice", "input-format", "seed", "max-states")
	if err != nil {
		return err
	}
	errata, err := proofs.ComputeErrata(ctx)
	if err != nil {
		return err
	}
	return app.writeReport(ctx, result.BuildErrata(errata), exitSuccess)
}

// verifyGraphs reports an invalid graph among several, and continues with the others.
func verifyGraphs(ctx context.Context, app *application, args []string) error {
	variants, sources, err := app.listVariantsAndSources(args)
	if err != nil {
		return err
	}
	var builder result.Verification
	exitCode := exitSuccess
	for _, source := range sources {
		var verified *result.VerifiedGraph
		input, err := source.load()
		if err == nil {
			verified, err = verifyGraph(ctx, app, input, variants)
		}
		switch {
		case err == nil:
			builder.AddGraph(verified)
			exitCode = max(exitCode, chooseVerifyStatus(verified))
		case ctx.Err() != nil || len(sources) == 1:
			return err
		default:
			builder.AddError(input.Name, err)
			exitCode = max(exitCode, app.printError(err))
		}
	}
	return app.writeReport(ctx, builder.BuildReport(), exitCode)
}

func verifyGraph(
	ctx context.Context, app *application, input graphio.Input, variants []job.Variant,
) (*result.VerifiedGraph, error) {
	var err error
	verified := new(result.VerifiedGraph)
	if _, isTGG := input.Graph.(*state.Graph); isTGG && variants[0].Rules == nil {
		comparisons := slices.Clone(variants)
		for i := range comparisons {
			comparisons[i].Rules = state.Printed()
		}
		verified.ComparisonCount = len(comparisons)
		variants = slices.Concat(comparisons, variants)
	}
	var models []ctmc.Model
	for _, variant := range variants {
		verified.Job, err = job.New(input, variant)
		if err != nil {
			return nil, err
		}
		verified.Variants = append(verified.Variants, verified.Variant)
		models = append(models, verified.Model())
	}
	options := proofs.VerifyOptions{
		Options:         app.chainOptions(),
		Coords:          input.Coords,
		Names:           input.Names,
		Seed:            app.seed,
		ComparisonCount: verified.ComparisonCount,
	}
	verified.Claims, err = proofs.Verify(ctx, models, options)
	if err != nil {
		return nil, verified.LocateError(err)
	}
	verified.Radii = make([]result.RadiiOutcome, len(models))
	for i, variant := range verified.Variants {
		if !variant.IsScript() {
			continue
		}
		verified.Radii[i].Radii, err = proofs.MeasureRadii(ctx, models[i], options.Options)
		if limit, ok := errors.AsType[*graph.LimitError](err); ok {
			verified.Radii[i].SkipReason = limit.Error()
		} else if err != nil {
			return nil, verified.LocateError(err)
		}
	}
	return verified, nil
}

// chooseVerifyStatus reports success only if no claim fails, and no limit skips uniformity,
// termination or the audit of a script.
func chooseVerifyStatus(r *result.VerifiedGraph) exitStatus {
	// Unit weights are the only premise of uniformity, and termination has none, so only a limit skips them then.
	hasUnitWeights := !slices.ContainsFunc(r.Weights, func(weight uint32) bool { return weight != 1 })
	status := exitSuccess
	for _, claim := range slices.Concat(r.Claims[r.ComparisonCount:]...) {
		if claim.Status == proofs.Fails && !claim.IsComparison {
			return exitClaimFailed
		}
		isDecisive := claim.Source == proofs.Audit || claim.Claim == proofs.ClaimTermination ||
			claim.Claim == proofs.ClaimUniformity && hasUnitWeights
		if isDecisive && claim.Status == proofs.Skipped {
			status = exitLimitExceeded
		}
	}
	return status
}
