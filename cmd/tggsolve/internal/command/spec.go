package command

import (
	"cmp"
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"tggsolve/solve"
)

// A commandSpec declares the shared flags and the output files that a command honours.
// Any other is rejected before the command runs.
type commandSpec struct {
	// flags are groups of shared flags. Every command also takes --output and --workers.
	// With --format, -o may have the report extensions: .txt, .json, .csv, .md and .tex.
	flags []*pflag.FlagSet
	// drawsFigure admits the figure extensions for -o. A .tex file is a figure
	// only if the command lacks --format.
	drawsFigure bool
	// extensions are the others that -o may have, such as ".toml".
	extensions []string
	// formatFlagName is a flag of the command's own that names the format, such as "to".
	// If it is given, -o may have any extension.
	formatFlagName string
	// plotFlagName is a flag of the command's own that names a figure file besides -o.
	plotFlagName string
	// takesParameterRange admits a range such as alpha=0..2 in --param.
	takesParameterRange bool
	// takesGraphStreams admits a graph6 or sparse6 file of several graphs.
	takesGraphStreams bool
	// samplesUnderScripts says that --seed has an effect whenever the rules are a script.
	samplesUnderScripts bool
}

// declare adds the shared flags of spec to command, and has them validated before it runs.
func (a *application) declare(command *cobra.Command, spec commandSpec) *cobra.Command {
	addFlagGroups(command, command.Flags(), append(spec.flags, a.newCommonFlags()))
	command.PreRunE = func(*cobra.Command, []string) error {
		a.command = command
		a.spec = spec
		a.reportOptions.Warn = a.printWarning
		a.figureOptions.Warn = a.printWarning
		if err := a.validateFlags(); err != nil {
			return newUsageError(command, err)
		}
		return a.registerOutputs()
	}
	return command
}

// declareRoot gives root a hidden copy of every shared flag. A flag may then precede the
// command's name, and one that a command has not declared gets a specific error.
func (a *application) declareRoot(root *cobra.Command) {
	addFlagGroups(root, root.PersistentFlags(), []*pflag.FlagSet{
		a.newCommonFlags(), a.newGraphFlags(), a.newEngineFlags(), a.newMomentFlags(),
		a.newEstimateFlags(), a.newSolveForFlags(), a.newReportFlags(), a.newFigureFlags(),
	})
	root.PersistentFlags().VisitAll(func(flag *pflag.Flag) { flag.Hidden = true })
	root.SetFlagErrorFunc(newUsageError)
	root.PersistentPreRunE = func(command *cobra.Command, _ []string) (err error) {
		root.PersistentFlags().VisitAll(func(flag *pflag.Flag) {
			if flag.Changed && err == nil {
				err = newUsageError(command, fmt.Errorf("%s does not take --%s", commandName(command), flag.Name))
			}
		})
		return err
	}
}

func (a *application) validateFlags() error {
	switch {
	case a.workers < 0:
		return fmt.Errorf("--workers %d is negative", a.workers)
	case a.isFlagSet("digits") && (a.digits < 1 || a.digits > solve.MaxDigits):
		return fmt.Errorf("--digits %d is outside [1, %d]", a.digits, solve.MaxDigits)
	case a.isFlagSet("digits") && a.exactMoments:
		return a.findSetFlag("with --digits", "exact-moments")
	case len(a.parameters.listRanges()) > 0 && !a.spec.takesParameterRange:
		return errors.New("only plot takes a range for --param; separate several values with commas")
	case a.isFlagSet("runs") && !a.isSampling():
		return a.findSetFlag("without --estimate", "runs")
	}
	return cmp.Or(a.reportOptions.Validate(), a.resolveOutputFormat())
}

func (a *application) isSampling() bool {
	return a.allowsEstimate || a.hasFlag("runs") && !a.hasFlag("estimate")
}

// hasFlag reports whether the running command declares the named flag.
func (a *application) hasFlag(name string) bool { return a.command.LocalFlags().Lookup(name) != nil }

// isFlagSet reports whether the command line has the named flag.
func (a *application) isFlagSet(name string) bool { return a.command.Flags().Changed(name) }

// rejectFlags returns a usage error if the command line has one of the named flags. The
// condition completes the message "--runs has no effect", as "with --trace" does.
func (a *application) rejectFlags(condition string, names ...string) error {
	if err := a.findSetFlag(condition, names...); err != nil {
		return newUsageError(a.command, err)
	}
	return nil
}

func (a *application) findSetFlag(condition string, names ...string) error {
	for _, name := range names {
		if a.isFlagSet(name) {
			return fmt.Errorf("--%s has no effect %s", name, condition)
		}
	}
	return nil
}

// commandName returns the command's path without the program, such as "rules show".
func commandName(command *cobra.Command) string {
	return strings.TrimPrefix(command.CommandPath(), command.Root().Name()+" ")
}
