package command

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"path/filepath"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"tggsolve/cmd/internal/safefile"
	"tggsolve/cmd/tggsolve/internal/result"
	"tggsolve/proofs/rulesearch"
	"tggsolve/state"
)

type searchCommand struct {
	app             *application
	radius          int
	extendedSetName string
	outputDirectory string
}

func newSearchCommand(app *application) *cobra.Command {
	search := &searchCommand{app: app}
	command := &cobra.Command{
		Use:   "search",
		Short: "Find every uniform rule set",
		Long: `Find every table of rules that is uniform on all induced TGGs, by backtracking in
exact arithmetic. Group the results by symmetry, run "rules check" on each, and
list the test graphs that eliminate every other table. Exit with status 1 if no
table is uniform.

` + ruleSetHelp,
		Example: `  tggsolve rules search --output-dir uniform
  tggsolve rules search --radius 1
  tggsolve rules search --extends printed`,
		Args: validateArgs("no argument", cobra.NoArgs),
		RunE: func(command *cobra.Command, _ []string) error { return search.runSearch(command) },
	}
	flags := command.Flags()
	flags.IntVar(&search.radius, "radius", 2, "1 if a rule reads only incident edges, 2 if it also tests outer cells")
	flags.StringVar(&search.extendedSetName, "extends", "", "keep every rule of this `set`")
	flags.StringVar(&search.outputDirectory, "output-dir", "", "write each result as a rule file in this `directory`")
	registerCompletion(command, "radius", cobra.ShellCompDirectiveNoFileComp, "1", "2")
	registerCompletion(command, "extends", cobra.ShellCompDirectiveDefault, state.ListBuiltInRuleNames()...)
	registerCompletion(command, "output-dir", cobra.ShellCompDirectiveFilterDirs)
	return app.declare(command, commandSpec{
		flags: []*pflag.FlagSet{app.newRateFlags(), app.newReportFlags()},
	})
}

func (s *searchCommand) runSearch(command *cobra.Command) error {
	ctx := command.Context()
	options, err := s.loadOptions(command)
	if err != nil {
		return err
	}
	found, err := rulesearch.Search(ctx, options)
	if err != nil {
		return err
	}
	if s.outputDirectory != "" {
		if err := s.writeRuleFiles(ctx, found.Survivors); err != nil {
			return err
		}
	}
	return s.app.writeReport(ctx, result.BuildSearch(found, options), chooseClaimStatus(len(found.Survivors) == 0))
}

func (s *searchCommand) loadOptions(command *cobra.Command) (options rulesearch.Options, err error) {
	if s.radius != 1 && s.radius != 2 {
		return options, newUsageError(command, fmt.Errorf("--radius is %d; expected 1 or 2", s.radius))
	}
	if s.app.isFlagSet("output-dir") && s.outputDirectory == "" {
		return options, newUsageError(command, errors.New("--output-dir is empty; expected a directory"))
	}
	variant, err := s.app.loadVariant()
	if err != nil {
		return options, err
	}
	options = rulesearch.Options{Radius: s.radius, Rate: variant.Rate}
	if !s.app.isFlagSet("extends") {
		return options, nil
	}
	options.Extends, err = s.app.loadGridRules(s.extendedSetName)
	return options, err
}

func (s *searchCommand) writeRuleFiles(ctx context.Context, uniformTables []rulesearch.UniformTable) error {
	contentByPath := map[string][]byte{}
	for _, uniformTable := range uniformTables {
		var content bytes.Buffer
		if _, err := uniformTable.Rules.WriteTo(&content); err != nil {
			return err
		}
		contentByPath[filepath.Join(s.outputDirectory, uniformTable.Rules.GetName()+".toml")] = content.Bytes()
	}
	err := s.app.files.CreateFiles(ctx, contentByPath)
	if errors.Is(err, safefile.ErrOtherContent) {
		err = fmt.Errorf("%w, and --output-dir replaces no file", err)
		return addHint(err, "Remove it, or choose another directory.")
	}
	return err
}
