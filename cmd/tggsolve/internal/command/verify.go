package command

import (
	"context"
	"slices"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"tggsolve/cmd/tggsolve/internal/report"
	"tggsolve/ctmc"
	"tggsolve/proofs"
	"tggsolve/state"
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
		flags: []*pflag.FlagSet{app.newGraphFlags(), app.newReportFlags()},
	})
}

func writeErrata(ctx context.Context, app *application) error {
	err := app.rejectFlags("with --errata", "rules", "rate", "coords", "lattice", "input-format", "seed", "max-states")
	if err != nil {
		return err
	}
	errata, err := proofs.ComputeErrata(ctx)
	if err != nil {
		return err
	}
	var summaryRows, dataRows [][]report.Cell
	for _, e := range errata {
		summaryRows = append(summaryRows, report.NewTextCells(e.Location, e.Error, e.Correction))
		dataRows = append(dataRows,
			report.NewTextCells(e.Location, e.Literal, e.Corrected, e.Question, e.Error, e.Correction))
	}
	summary := report.NewTable("The paper's errors, and their corrections.",
		report.NewTextColumns("location", "error", "correction"), summaryRows)
	data := report.NewTable("",
		report.NewTextColumns("where", "literal", "repaired", "question", "error", "correction"), dataRows)
	return app.writeReport(ctx, report.Report{
		Blocks: []report.Block{summary}, CSVTable: data, JSONObject: report.Object{}.WithField("errata", data),
	}, exitSuccess)
}

// verifyGraphs reports an invalid graph among several, and continues with the others.
func verifyGraphs(ctx context.Context, app *application, args []string) error {
	variants, err := app.loadVariants()
	if err != nil {
		return err
	}
	sources, err := app.listSources(args)
	if err != nil {
		return err
	}
	var builder verifyReport
	exitCode := exitSuccess
	for _, source := range sources {
		result, err := verifyGraph(ctx, app, source, variants)
		switch {
		case err == nil:
			builder.addResult(result)
			exitCode = max(exitCode, result.chooseExitStatus())
		case ctx.Err() != nil || len(sources) == 1:
			return err
		default:
			builder.addError(source.name, err)
			exitCode = max(exitCode, app.printError(err))
		}
	}
	return app.writeReport(ctx, builder.buildReport(), exitCode)
}

// A verifiedGraph holds the results on one graph, for each model.
type verifiedGraph struct {
	job
	models []ctmc.Model
	claims [][]proofs.ClaimResult
	// comparisonCount is the number of leading models that the user did not select.
	// They use the printed rules, and do not affect the exit status.
	comparisonCount int
}

func verifyGraph(
	ctx context.Context, app *application, source graphSource, variants []ctmc.Model,
) (*verifiedGraph, error) {
	input, err := source.load()
	if err != nil {
		return nil, err
	}
	result := new(verifiedGraph)
	if _, isTGG := input.Graph.(*state.Graph); isTGG && variants[0].Rules == nil {
		comparisons := slices.Clone(variants)
		for i := range comparisons {
			comparisons[i].Rules = state.Printed()
		}
		result.comparisonCount = len(comparisons)
		variants = slices.Concat(comparisons, variants)
	}
	for _, variant := range variants {
		result.job, err = newJob(input, variant)
		if err != nil {
			return nil, err
		}
		result.models = append(result.models, result.model)
	}
	options := proofs.VerifyOptions{
		Options:         app.chainOptions(),
		Coords:          input.Coords,
		Names:           input.Names,
		ComparisonCount: result.comparisonCount,
	}
	result.claims, err = proofs.Verify(ctx, result.models, options)
	if err != nil {
		return nil, result.locateError(err)
	}
	return result, nil
}

// chooseExitStatus reports success only if no claim fails, and no limit skips uniformity or termination.
func (r *verifiedGraph) chooseExitStatus() exitStatus {
	// Unit weights are the only premise of uniformity, and termination has none, so only a limit skips them then.
	hasUnitWeights := !slices.ContainsFunc(r.Weights, func(weight uint32) bool { return weight != 1 })
	status := exitSuccess
	for _, claim := range slices.Concat(r.claims[r.comparisonCount:]...) {
		if claim.Status == proofs.Fails {
			return exitClaimFailed
		}
		isDecisive := claim.Claim == proofs.ClaimTermination || claim.Claim == proofs.ClaimUniformity && hasUnitWeights
		if isDecisive && claim.Status == proofs.Skipped {
			status = exitLimitExceeded
		}
	}
	return status
}
