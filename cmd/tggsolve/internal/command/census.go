package command

import (
	"context"
	"errors"
	"fmt"
	"io"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"tggsolve/cmd/internal/job"
	"tggsolve/cmd/tggsolve/internal/report"
	"tggsolve/cmd/tggsolve/internal/result"
	"tggsolve/ctmc"
	"tggsolve/proofs"
	"tggsolve/state"
	"tggsolve/state/graphio"
)

// A censusCommand holds the flags of "census" and "census merge".
type censusCommand struct {
	*application
	maxSize            int
	includesNonInduced bool
	graphsPath         string
	shard              string
	witnessDirectory   string
}

// newCensusCommand returns the command "census".
func newCensusCommand(app *application) *cobra.Command {
	r := &censusCommand{application: app}
	command := &cobra.Command{
		Use:   "census {--max-size N | --graphs FILE}",
		Short: "Check uniformity on every small graph",
		Long: `Solve every TGG or polyominoid of up to N vertices, once up to translation, or
every graph of a graph6 or sparse6 file. Count those on which the election is not
uniform, and those on which it can end without a leader. Several rule sets or
rate laws are shown side by side.

Under a script, each graph is also solved with its vertices numbered in reverse and
at random, and the graphs whose survivors can be disconnected are counted.

With --solve-for, find the values of a parameter that are uniform on every graph.

With --shard I/K, solve part I of K and write it as JSON for 'census merge'. A
shard gives no verdict, so its exit status is 0 whatever it finds.`,
		Example: `  tggsolve census --max-size 8 --rules printed --witnesses unfair
  tggsolve census --max-size 10 --rules printed,completed -o census.tex
  tggsolve census --max-size 10 --lattice square
  nauty-geng -cT 8 | tggsolve census --graphs -
  tggsolve census --max-size 13 --shard 3/64 -o shard-3.json`,
		Args: validateArgs("no arguments", cobra.NoArgs),
		RunE: func(command *cobra.Command, _ []string) error { return r.runCensus(command) },
	}
	flags := command.Flags()
	flags.IntVar(&r.maxSize, "max-size", 0, "generate every graph of up to `N` vertices")
	flags.BoolVar(&r.includesNonInduced, "partial", false, "also generate the graphs that are not induced")
	flags.StringVar(&r.graphsPath, "graphs", "", "solve the graphs of this graph6 or sparse6 `file`, or of -")
	flags.StringVar(&r.shard, "shard", "", "solve only part `I/K` of the census, counting from 1")
	command.PersistentFlags().StringVar(&r.witnessDirectory, "witnesses", "",
		"save the smallest and the most biased non-uniform graphs of each size in this `directory`")
	command.AddCommand(r.newMergeCommand())
	return app.declare(command, commandSpec{
		flags: []*pflag.FlagSet{
			app.newRulesFlags(), app.newRateFlags(), app.newCoordsFlags(), app.newLatticeFlags(), app.newReportFlags(),
			app.newParameterFlags(), app.newSolveForFlags(),
		},
	})
}

func (r *censusCommand) runCensus(command *cobra.Command) error {
	plan, err := r.buildPlan(command)
	if err != nil {
		return err
	}
	variants, err := r.loadVariants()
	if err != nil {
		return err
	}
	if err := r.checkCoordsAreUsed(variants); err != nil {
		return err
	}
	plans := make([]proofs.CensusPlan, len(variants))
	for i, variant := range variants {
		plans[i] = plan
		plans[i].Rules = variant.Rules
		plans[i].Rate = variant.Rate
		plans[i].Parameters = variant.Parameters
	}
	if r.isFlagSet("solve-for") {
		return r.runParameterCensuses(command.Context(), plans)
	}
	censuses, err := r.runPlans(command.Context(), plans, proofs.RunCensuses)
	if err != nil {
		return err
	}
	if r.isFlagSet("shard") {
		return r.writeCensusFile(command.Context(), censuses)
	}
	return r.writeResults(command.Context(), censuses)
}

// runPlans calls run, after giving the plans the stream of --graphs if there is one.
func (r *censusCommand) runPlans[T any](
	ctx context.Context, plans []proofs.CensusPlan,
	run func(context.Context, []proofs.CensusPlan, ctmc.Options) (T, error),
) (T, error) {
	if !r.isFlagSet("graphs") {
		return run(ctx, plans, r.chainOptions())
	}
	return r.readFile(r.graphsPath, math.MaxInt64, func(name string, file io.Reader) (T, error) {
		stream := &proofs.GraphStream{Name: name, Reader: file}
		for i := range plans {
			plans[i].Stream = stream
		}
		return run(ctx, plans, r.chainOptions())
	})
}

// buildPlan validates the flags, and returns the plan without its stream, rules and rate law.
func (r *censusCommand) buildPlan(command *cobra.Command) (plan proofs.CensusPlan, err error) {
	plan = proofs.CensusPlan{
		MaxSize: r.maxSize, Partial: r.includesNonInduced, Lattice: r.readOptions.Lattice, Coords: r.readOptions.Coords,
	}
	switch {
	case r.isFlagSet("graphs"):
		err = r.rejectFlags("with --graphs", "max-size", "partial", "lattice", "coords")
	case !r.isFlagSet("max-size"):
		err = newUsageError(command, errors.New("census needs --max-size or --graphs"))
	case plan.Lattice == graphio.NoLattice:
		err = newUsageError(command, errors.New("--max-size needs a lattice: triangular or square"))
	case plan.Lattice == graphio.Square:
		err = r.rejectFlags("with --lattice square", "coords")
	}
	if err != nil {
		return plan, err
	}
	if !r.isFlagSet("shard") {
		return plan, r.checkResultFlags()
	}
	if r.isFlagSet("solve-for") {
		return plan, newUsageError(command, errors.New("a census with --solve-for cannot be divided by --shard"))
	}
	plan.Shard, err = parseShard(r.shard)
	isFormatChosen := r.isFlagSet("format") || r.reportOptions.Format != report.Text
	if err == nil && (r.isFlagSet("witnesses") || isFormatChosen && r.reportOptions.Format != report.JSON) {
		err = errors.New("a shard is always JSON: give --format and --witnesses to census merge")
	}
	if err != nil {
		return plan, newUsageError(command, err)
	}
	return plan, nil
}

// checkResultFlags rejects, before any graph is solved, what writeResults could not honour.
func (r *censusCommand) checkResultFlags() error {
	if r.isFlagSet("witnesses") {
		return checkWitnessDirectory(r.witnessDirectory)
	}
	return nil
}

// checkCoordsAreUsed rejects --coords if no script sees them, and no output shows them.
func (r *censusCommand) checkCoordsAreUsed(variants []job.Variant) error {
	showsPoints := r.isFlagSet("witnesses") || r.isFlagSet("solve-for")
	switch {
	case showsPoints || slices.ContainsFunc(variants, job.Variant.IsScript):
		return nil
	case r.isFlagSet("shard"):
		return r.rejectFlags("with --shard", "coords")
	case r.reportOptions.Format == report.JSON && r.readOptions.Coords != state.Axial:
		return r.rejectFlags("on a census file, which holds axial coordinates", "coords")
	}
	return nil
}

func parseShard(argument string) (proofs.Shard, error) {
	indexText, countText, _ := strings.Cut(argument, "/")
	index, indexErr := strconv.Atoi(indexText)
	count, countErr := strconv.Atoi(countText)
	if indexErr != nil || countErr != nil || index < 1 || index > count {
		return proofs.Shard{}, fmt.Errorf("--shard %q is not I/K with I from 1 to K", argument)
	}
	return proofs.Shard{Index: index, Count: count}, nil
}

// writeResults writes the report first, so that a failure to save the witnesses does not lose it.
func (r *censusCommand) writeResults(ctx context.Context, censuses []*proofs.Census) error {
	var err error
	if r.reportOptions.Format == report.JSON {
		err = r.writeCensusFile(ctx, censuses)
	} else {
		err = r.writeReport(ctx, result.BuildCensus(censuses, r.readOptions.Coords), exitSuccess)
	}
	if err != nil {
		return err
	}
	isNonUniform := false
	files := make([]witnessFiles, len(censuses))
	for i, c := range censuses {
		isNonUniform = isNonUniform || !c.IsUniform()
		files[i] = nameWitnessFiles(c)
	}
	return r.finishCensus(ctx, result.ListCensusVariants(censuses), files, isNonUniform)
}

// finishCensus saves the files of each variant if --witnesses asks for that, and returns the exit status.
func (r *censusCommand) finishCensus(
	ctx context.Context, variants []job.Variant, files []witnessFiles, hasFailed bool,
) (err error) {
	if r.isFlagSet("witnesses") {
		err = r.saveWitnesses(ctx, variants, files)
	}
	if err == nil && hasFailed {
		return exitClaimFailed
	}
	return err
}

func (r *censusCommand) writeCensusFile(ctx context.Context, censuses []*proofs.Census) error {
	return r.writeOutput(ctx, func(w io.Writer) error {
		_, err := proofs.WriteCensuses(w, censuses...)
		return err
	})
}
