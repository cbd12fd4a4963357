package command

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/pflag"

	"tggsolve/cmd/internal/job"
	"tggsolve/internal/limits"
	"tggsolve/state/graph"
	"tggsolve/state/script"
)

// maxVariantCount bounds the combinations of --rules, --rate and --param.
const maxVariantCount = 1000

// A parameterValues holds what --param gives for one name: a list of values, or the two ends of a range.
type parameterValues struct {
	name    string
	values  []graph.Fraction
	isRange bool
}

// A parametersFlag takes lists such as "alpha=1/2,1,beta=3", and ranges such as "alpha=0..2".
type parametersFlag []parameterValues

func (f *parametersFlag) String() string { return "" }

// Type returns the placeholder for the help text.
func (f *parametersFlag) Type() string { return "NAME=VALUE" }

// Set adds the parameters of one argument.
func (f *parametersFlag) Set(argument string) error {
	index := -1
	for item := range strings.SplitSeq(argument, ",") {
		if name, value, hasName := strings.Cut(item, "="); hasName {
			index = f.findOrAdd(strings.TrimSpace(name))
			item = value
		}
		if index < 0 || (*f)[index].name == "" {
			return errors.New("expected a name and a value, such as alpha=5/8")
		}
		if err := (*f)[index].addItem(item); err != nil {
			return err
		}
	}
	return nil
}

func (f *parametersFlag) findOrAdd(name string) (index int) {
	index = slices.IndexFunc(*f, func(p parameterValues) bool { return p.name == name })
	if index >= 0 {
		return index
	}
	*f = append(*f, parameterValues{name: name})
	return len(*f) - 1
}

// addItem adds one value, or the two ends of a range.
func (p *parameterValues) addItem(item string) error {
	texts := strings.SplitN(item, "..", 2)
	if p.isRange || len(texts) == 2 && len(p.values) > 0 {
		return fmt.Errorf("%s has both a range and other values", p.name)
	}
	for _, text := range texts {
		value, err := script.ParseNumber(text)
		if err != nil {
			return err
		}
		p.values = append(p.values, value)
	}
	p.isRange = len(texts) == 2
	if p.isRange && p.values[0].Cmp(p.values[1]) >= 0 {
		return fmt.Errorf("the range of %s does not increase", p.name)
	}
	return nil
}

func (a *application) newParameterFlags() *pflag.FlagSet {
	flags := joinFlagGroups()
	flags.Var(&a.parameters, "param",
		"set a parameter of the script or the rate, as in alpha=5/8; commas compare values")
	return flags
}

// listCombinations returns every way to give each parameter one of its values. It takes
// the start of a range, which only plot accepts.
func (f parametersFlag) listCombinations() ([][]script.Parameter, error) {
	combinations := [][]script.Parameter{nil}
	for _, p := range f {
		values := p.values
		if p.isRange {
			values = values[:1]
		}
		if err := checkVariantCount(len(combinations) * len(values)); err != nil {
			return nil, err
		}
		var extended [][]script.Parameter
		for _, combination := range combinations {
			for _, value := range values {
				added := script.Parameter{Name: p.name, Value: value}
				extended = append(extended, append(slices.Clip(combination), added))
			}
		}
		combinations = extended
	}
	return combinations, nil
}

func checkVariantCount(count int) error {
	const quantity = "the count of combinations of --rules, --rate and --param"
	return limits.Check(graph.Size, quantity, graph.ExactAmount, float64(count), maxVariantCount)
}

// listRanges returns the parameters that have a range.
func (f parametersFlag) listRanges() []parameterValues {
	return slices.DeleteFunc(slices.Clone(f), func(p parameterValues) bool { return !p.isRange })
}

// checkParameterIsUsed rejects a name that neither a script nor a rate expression has.
func checkParameterIsUsed(name string, variants []job.Variant) error {
	var scriptParameterNames []string
	for _, v := range variants {
		if job.HasParameter(v.Parameters, name) {
			return nil
		}
		for _, p := range v.Parameters {
			if v.IsScript() && !slices.Contains(scriptParameterNames, p.Name) {
				scriptParameterNames = append(scriptParameterNames, p.Name)
			}
		}
	}
	err := fmt.Errorf("no script or rate expression has the parameter %q", name)
	if scriptParameterNames != nil {
		return addHint(err, "The parameters are: "+strings.Join(scriptParameterNames, ", ")+".")
	}
	return addHint(err, fmt.Sprintf("A script declares it with param(%q, default), and --rate may use its name.", name))
}
