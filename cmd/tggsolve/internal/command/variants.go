package command

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/spf13/pflag"

	"tggsolve/cmd/internal/job"
	"tggsolve/state"
	"tggsolve/state/graph"
	"tggsolve/state/graphio"
	"tggsolve/state/script"
)

func (a *application) newRulesFlags() *pflag.FlagSet {
	flags := joinFlagGroups()
	flags.StringArrayVar(&a.ruleNames, "rules", nil,
		"the rule `set`: "+formatRuleChoices()+" (default: the graph's class decides)")
	return flags
}

func formatRuleChoices() string {
	return strings.Join(graphio.ListRuleNames(), ", ") + ", a TOML file, or a .star script"
}

func (a *application) newRateFlags() *pflag.FlagSet {
	flags := joinFlagGroups()
	flags.StringArrayVar(&a.rateNames, "rate", nil,
		"the rate `law`: weight (the default), constant, or an expression in weight and degree")
	return flags
}

// loadRuleSet returns a built-in rule set, or reads a rule file or a script.
func (a *application) loadRuleSet(name string) (graph.RuleSet, error) {
	if rules, ok := graphio.FindRules(name); ok {
		return rules, nil
	}
	rules, err := a.readFile(name, state.MaxRuleFileBytes, func(name string, r io.Reader) (graph.RuleSet, error) {
		if strings.EqualFold(filepath.Ext(name), ".star") {
			return script.Read(name, r, a.newScriptPrinter())
		}
		return state.ReadRules(name, r)
	})
	if errors.Is(err, fs.ErrNotExist) {
		return nil, addHint(err, "A rule set is "+formatRuleChoices()+".")
	}
	if _, isSyntaxError := errors.AsType[*graph.SyntaxError](err); isSyntaxError && lowerExtension(name) == ".py" {
		err = fmt.Errorf("%s is not a TOML rule file; a script has the extension .star", name)
		return nil, addHint(err, "Rename it. docs/scripts.md lists how the language differs from Python.")
	}
	if err != nil {
		return nil, err
	}
	return rules, nil
}

// newScriptPrinter returns a function that writes a script's lines to standard error.
func (a *application) newScriptPrinter() func(line string) {
	var mutex sync.Mutex
	printNote := sync.OnceFunc(func() {
		a.printWarning("calls of a script are cached, so print shows only some of them, in any order")
	})
	return func(line string) {
		mutex.Lock()
		defer mutex.Unlock()
		printNote()
		printLine(line)
	}
}

// loadVariants returns a variant for each combination of --rules, --rate and --param. Without --rules it
// uses defaultRuleNames. If there are none of those either, each variant's Rules is nil, so that the graph decides.
func (a *application) loadVariants(defaultRuleNames ...string) ([]job.Variant, error) {
	ruleSets, err := a.loadRuleSets(defaultRuleNames)
	if err != nil {
		return nil, err
	}
	isScript := func(rules graph.RuleSet) bool { return job.Variant{Rules: rules}.IsScript() }
	if len(a.rateNames) > 0 && slices.ContainsFunc(ruleSets, isScript) {
		err := errors.New("--rate does not apply to a script, whose moves have their own rates")
		return nil, newUsageError(a.command, err)
	}
	combinations, err := a.parameters.listCombinations()
	if err == nil {
		err = a.addUnknown(combinations)
	}
	if err != nil {
		return nil, err
	}
	var variants []job.Variant
	for _, rules := range ruleSets {
		for _, rateExpression := range a.listRateExpressions() {
			added, err := a.listParameterVariants(rules, rateExpression, combinations)
			variants = append(variants, added...)
			if err := cmp.Or(err, checkVariantCount(len(variants))); err != nil {
				return nil, err
			}
		}
	}
	for _, p := range combinations[0] {
		if err := checkParameterIsUsed(p.Name, variants); err != nil {
			return nil, err
		}
	}
	return variants, nil
}

func (a *application) listRateExpressions() (expressions []string) {
	for _, list := range a.rateNames {
		expressions = append(expressions, splitRates(list)...)
	}
	if expressions == nil {
		return []string{graph.WeightRate.String()}
	}
	return expressions
}

// listParameterVariants returns one variant for each combination of the parameters that it uses.
func (a *application) listParameterVariants(
	rules graph.RuleSet, rateExpression string, combinations [][]script.Parameter,
) (variants []job.Variant, err error) {
	isListed := map[string]bool{}
	for _, parameters := range combinations {
		variant, err := job.NewVariant(rules, rateExpression, parameters...)
		if _, isRateError := errors.AsType[*job.RateError](err); isRateError {
			err = newUsageError(a.command, fmt.Errorf(`invalid argument %q for "--rate" flag: %w`, rateExpression, err))
		}
		if err != nil {
			return nil, err
		}
		if key := job.FormatParameters(variant.Parameters); !isListed[key] {
			isListed[key] = true
			variants = append(variants, variant)
		}
	}
	return variants, nil
}

func (a *application) loadRuleSets(defaultNames []string) ([]graph.RuleSet, error) {
	var names []string
	for _, list := range a.ruleNames {
		if isExistingPath(list) { // a file name may contain a comma
			names = append(names, list)
		} else {
			names = append(names, strings.Split(list, ",")...)
		}
	}
	if names == nil {
		names = defaultNames
	}
	ruleSets := make([]graph.RuleSet, max(1, len(names)))
	for i, name := range names {
		var err error
		ruleSets[i], err = a.loadRuleSet(name)
		if err != nil {
			return nil, err
		}
	}
	return renameDuplicates(ruleSets, names), nil
}

// renameDuplicates names a rule file by its path if a different set has the same name.
func renameDuplicates(ruleSets []graph.RuleSet, paths []string) []graph.RuleSet {
	renamed := slices.Clone(ruleSets)
	for i, path := range paths {
		for k, other := range ruleSets {
			gridRules, isGridRules := ruleSets[i].(*state.RuleSet)
			_, isBuiltIn := graphio.FindRules(path)
			if isGridRules && !isBuiltIn && paths[k] != path && other.GetName() == gridRules.GetName() {
				renamed[i] = gridRules.WithName(path)
			}
		}
	}
	return renamed
}

// loadVariant is loadVariants for a command that takes one rule set and one rate law.
func (a *application) loadVariant(defaultRuleNames ...string) (job.Variant, error) {
	variants, err := a.loadVariants(defaultRuleNames...)
	if err != nil {
		return job.Variant{}, err
	}
	if len(variants) > 1 {
		err := fmt.Errorf("%s takes one rule set and one rate law, with one value of each parameter, "+
			"but was given %d combinations",
			commandName(a.command), len(variants))
		return job.Variant{}, addHint(err, "'tggsolve table' compares several.")
	}
	return variants[0], nil
}

// splitRates splits a list of rate laws at the commas that are outside brackets.
func splitRates(list string) (laws []string) {
	depth, start := 0, 0
	for i, character := range list {
		switch {
		case strings.ContainsRune("([{", character):
			depth++
		case strings.ContainsRune(")]}", character):
			depth--
		case character == ',' && depth == 0:
			laws = append(laws, list[start:i])
			start = i + 1
		}
	}
	return append(laws, list[start:])
}
