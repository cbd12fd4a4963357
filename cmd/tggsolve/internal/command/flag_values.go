package command

import (
	"errors"
	"fmt"
	"math/big"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"tggsolve/internal/numeral"
)

// An enumFlag takes one of a few named values, in any letter case.
type enumFlag[T fmt.Stringer] struct {
	value   *T
	choices []T
}

type enumValue interface {
	pflag.Value
	listNames() []string
}

func newEnumFlag[T fmt.Stringer](value *T, choices ...T) enumFlag[T] {
	return enumFlag[T]{value: value, choices: choices}
}

// addEnumFlag adds to command a flag whose value is one of choices.
func addEnumFlag[T fmt.Stringer](command *cobra.Command, value *T, name, usage string, choices ...T) {
	addFlagGroups(command, command.Flags(), []*pflag.FlagSet{newEnumGroup(name, usage, newEnumFlag(value, choices...))})
}

// registerCompletion makes the shell offer values for the named flag.
func registerCompletion(command *cobra.Command, name string, directive cobra.ShellCompDirective, values ...string) {
	cobra.CheckErr(command.RegisterFlagCompletionFunc(name, cobra.FixedCompletions(values, directive)))
}

func (f enumFlag[T]) listNames() (names []string) {
	for _, choice := range f.choices {
		names = append(names, choice.String())
	}
	return names
}

func (f enumFlag[T]) String() string { return (*f.value).String() }
func (f enumFlag[T]) Type() string   { return "name" }

func (f enumFlag[T]) Set(name string) error {
	for _, choice := range f.choices {
		if strings.EqualFold(strings.TrimSpace(name), choice.String()) {
			*f.value = choice
			return nil
		}
	}
	return errors.New("use one of " + strings.Join(f.listNames(), ", "))
}

type comparableEnum interface {
	comparable
	fmt.Stringer
}

// An enumListFlag takes comma-separated named values, and keeps the first of each.
type enumListFlag[T comparableEnum] struct {
	enumFlag[T]
	values *[]T
}

// addEnumListFlag adds to command a flag whose value is a list of choices. It is nil if the flag is not given.
func addEnumListFlag[T comparableEnum](command *cobra.Command, values *[]T, name, usage string, choices ...T) {
	flag := enumListFlag[T]{enumFlag: newEnumFlag(new(T), choices...), values: values}
	addFlagGroups(command, command.Flags(), []*pflag.FlagSet{newEnumGroup(name, usage, flag)})
}

func (f enumListFlag[T]) String() string { return "" }
func (f enumListFlag[T]) Type() string   { return "list" }

func (f enumListFlag[T]) Set(list string) error {
	for name := range strings.SplitSeq(list, ",") {
		if err := f.enumFlag.Set(name); err != nil {
			return err
		}
		if !slices.Contains(*f.values, *f.value) {
			*f.values = append(*f.values, *f.value)
		}
	}
	return nil
}

// A countFlag is a flag that takes a positive integer, such as 1e9 or 1,000,000.
type countFlag int64

func (n *countFlag) String() string { return strconv.FormatInt(int64(*n), 10) }

// Type returns the placeholder for the help text.
func (n *countFlag) Type() string { return "N" }

// Set parses the flag's argument.
func (n *countFlag) Set(argument string) error {
	x, err := numeral.ParseRat(strings.NewReplacer(",", "", "_", "").Replace(argument))
	if err != nil || !x.IsInt() || x.Sign() <= 0 || !x.Num().IsInt64() {
		return errors.New("expected an integer from 1 to 9e18")
	}
	*n = countFlag(x.Num().Int64())
	return nil
}

// rationalsFlag is a flag that takes a list of decimals or fractions, and reads them exactly.
type rationalsFlag []*big.Rat

func (r *rationalsFlag) String() string { return "" }

// Type returns the placeholder for the help text.
func (r *rationalsFlag) Type() string { return "list" }

// Set appends the values of a comma-separated list.
func (r *rationalsFlag) Set(list string) error {
	for item := range strings.SplitSeq(list, ",") {
		x, err := numeral.ParseRat(item)
		if err != nil {
			return err
		}
		*r = append(*r, x)
	}
	return nil
}

// validateArgs returns validate with an error message that describes the expected arguments.
func validateArgs(expected string, validate cobra.PositionalArgs) cobra.PositionalArgs {
	return func(command *cobra.Command, args []string) error {
		if validate(command, args) == nil {
			return nil
		}
		return newUsageError(command, fmt.Errorf("%s takes %s, but was given %s",
			commandName(command), expected, numeral.FormatPlural(len(args), "argument", "arguments")))
	}
}

// The validators of graph arguments.
var (
	oneGraph        = validateArgs("one graph", cobra.ExactArgs(1))
	atLeastOneGraph = validateArgs("one or more graphs", cobra.MinimumNArgs(1))
)
