package command

import (
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"tggsolve/cmd/tggsolve/internal/report"
	"tggsolve/solve"
	"tggsolve/state"
	"tggsolve/state/graphio"
)

// The groups of shared flags. Each call returns new flags, so that no two commands share their Changed fields.

func joinFlagGroups(groups ...*pflag.FlagSet) *pflag.FlagSet {
	flags := pflag.NewFlagSet("", pflag.ContinueOnError)
	for _, group := range groups {
		flags.AddFlagSet(group)
	}
	return flags
}

// addFlagGroups adds groups to flags, which belong to command, and registers their shell completions.
func addFlagGroups(command *cobra.Command, flags *pflag.FlagSet, groups []*pflag.FlagSet) {
	joinFlagGroups(groups...).VisitAll(func(flag *pflag.Flag) {
		flags.AddFlag(flag)
		switch value, isEnum := flag.Value.(enumValue); {
		case isEnum:
			registerCompletion(command, flag.Name, cobra.ShellCompDirectiveNoFileComp, value.listNames()...)
		case flag.Name == "rules":
			registerCompletion(command, flag.Name, cobra.ShellCompDirectiveDefault, graphio.ListRuleNames()...)
		case flag.Name == "rate":
			registerCompletion(command, flag.Name, cobra.ShellCompDirectiveNoFileComp, "weight", "constant")
		}
	})
}

func (a *application) newCommonFlags() *pflag.FlagSet {
	flags := joinFlagGroups()
	flags.StringVarP(&a.outputPath, "output", "o", "", "write to this `file`, whose extension sets the format")
	flags.IntVar(&a.workers, "workers", 0, "use at most `N` cores (default all)")
	return flags
}

func (a *application) newCoordsFlags() *pflag.FlagSet {
	return newEnumGroup("coords", "the coordinate system of the triangular grid",
		newEnumFlag(&a.readOptions.Coords, state.Axial, state.Offset))
}

func (a *application) newLatticeFlags() *pflag.FlagSet {
	return newEnumGroup("lattice", "the lattice of points, or none if identifiers only look like points",
		newEnumFlag(&a.readOptions.Lattice, graphio.Triangular, graphio.Square, graphio.NoLattice))
}

func (a *application) newGraphFlags() *pflag.FlagSet {
	flags := joinFlagGroups(a.newRulesFlags(), a.newRateFlags(), a.newParameterFlags(),
		a.newCoordsFlags(), a.newLatticeFlags(),
		newEnumGroup("input-format", "the format of graph files",
			newEnumFlag(&a.readOptions.Format, graphio.ListFormats()...)))
	flags.Uint64Var(&a.seed, "seed", 1, "the `seed` of random shapes and of simulation")
	flags.Var(&a.maxStates, "max-states", "reject a chain of more states (default 4e9; 1e6 to list or verify)")
	return flags
}

func (a *application) newEngineFlags() *pflag.FlagSet {
	return newEnumGroup("engine", "the solver", newEnumFlag(&a.engine, solve.Auto, solve.States, solve.Tree))
}

func (a *application) newDigitsFlags() *pflag.FlagSet {
	flags := joinFlagGroups()
	flags.IntVar(&a.digits, "digits", 0, "print correctly rounded decimals of `N` significant digits")
	return flags
}

func (a *application) newMomentFlags() *pflag.FlagSet {
	flags := a.newDigitsFlags()
	flags.BoolVar(&a.exactMoments, "exact-moments", false,
		"give the mean and variance as fractions above 10,000 vertices too (slow)")
	return flags
}

func (a *application) newRunsFlags() *pflag.FlagSet {
	flags := joinFlagGroups()
	flags.Var(&a.runCount, "runs", "the number of simulated elections (default 100000, or fewer above 200 vertices)")
	return flags
}

func (a *application) newEstimateFlags() *pflag.FlagSet {
	flags := a.newRunsFlags()
	flags.BoolVar(&a.allowsEstimate, "estimate", false, "simulate a graph whose exact solution takes too long")
	return flags
}

func (a *application) newLaTeXFlags() *pflag.FlagSet {
	flags := joinFlagGroups()
	options := &a.reportOptions
	flags.StringVar(&options.Caption, "caption", "", "the caption of a LaTeX table or figure, as plain `text`")
	flags.StringVar(&options.CaptionLaTeX, "caption-latex", "", "the caption, as LaTeX `markup`")
	flags.StringVar(&options.Label, "label", "", "the `label` of a LaTeX table or figure")
	flags.BoolVar(&options.Standalone, "standalone", false, "make LaTeX output a complete document")
	return flags
}

func (a *application) newReportFlags() *pflag.FlagSet {
	formats := newEnumFlag(&a.reportOptions.Format, report.Text, report.JSON, report.CSV, report.Markdown, report.LaTeX)
	return joinFlagGroups(a.newLaTeXFlags(), newEnumGroup("format", "the output format", formats))
}

func (a *application) newFigureFlags() *pflag.FlagSet {
	flags := a.newLaTeXFlags()
	options := &a.figureOptions
	flags.Var(&options.Width, "width", "the width of a figure, such as 8cm (default: one column of two)")
	flags.BoolVar(&options.OmitDescription, "no-description", false, "omit the rule set and rate from a figure")
	flags.BoolVar(&options.IsOpaque, "opaque", false, "give a figure a white background")
	return flags
}

func newEnumGroup(name, usage string, value enumValue) *pflag.FlagSet {
	flags := joinFlagGroups()
	flags.Var(value, name, usage+": "+strings.Join(value.listNames(), ", "))
	return flags
}
