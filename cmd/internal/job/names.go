package job

import (
	"fmt"
	"slices"
	"strings"

	"tggsolve/state/script"
)

// findShared returns the value that format gives for every item, or "" if the values differ.
func findShared[T any](items []T, format func(T) string) (value string, isShared bool) {
	if len(items) == 0 {
		return "", false
	}
	value = format(items[0])
	if slices.ContainsFunc(items[1:], func(item T) bool { return format(item) != value }) {
		return "", false
	}
	return value, true
}

// A Comparison says what several variants have in common, and names each.
type Comparison struct {
	RulesName, RateName string             // "" if the variants differ in it
	Parameters          []script.Parameter // that have one value in all the variants that use them
	Names               []string           // by variant, and distinct
}

// listSharedParameters returns the parameters that have one value in all the variants that use them.
func listSharedParameters(variants []Variant) []script.Parameter {
	var shared []script.Parameter
	hasSeveralValues := map[string]bool{}
	for _, v := range variants {
		for _, p := range v.Parameters {
			index := slices.IndexFunc(shared, func(other script.Parameter) bool { return other.Name == p.Name })
			if index < 0 {
				shared = append(shared, p)
			} else if shared[index].String() != p.String() {
				hasSeveralValues[p.Name] = true
			}
		}
	}
	return slices.DeleteFunc(shared, func(p script.Parameter) bool { return hasSeveralValues[p.Name] })
}

// formatOtherParameters formats the parameters of v that are not among shared.
func (v Variant) formatOtherParameters(shared []script.Parameter) string {
	isShared := func(p script.Parameter) bool { return HasParameter(shared, p.Name) }
	return FormatParameters(slices.DeleteFunc(slices.Clone(v.Parameters), isShared))
}

// Compare names each variant by the rate law and the parameters in which the variants differ. The
// name of its rule set comes first, unless they share it and differ in a parameter.
func Compare(variants ...Variant) Comparison {
	c := Comparison{Parameters: listSharedParameters(variants)}
	c.RulesName, _ = findShared(variants, Variant.RulesName)
	c.RateName, _ = findShared(variants, Variant.RateName)
	_, isRateShared := findShared(variants, func(v Variant) string { return v.Rate.String() })
	for i, v := range variants {
		parameters := v.formatOtherParameters(c.Parameters)
		var parts []string
		if v.Rules != nil && (parameters == "" || c.RulesName == "") {
			parts = append(parts, v.RulesName())
		}
		if !isRateShared || v.Rules == nil && parameters == "" {
			parts = append(parts, v.Rate.String())
		}
		if parameters != "" {
			parts = append(parts, parameters)
		}
		name := strings.Join(parts, ", ")
		if slices.Contains(c.Names, name) {
			name += fmt.Sprint(" #", i+1)
		}
		c.Names = append(c.Names, name)
	}
	return c
}

// FormatPhrase returns a phrase such as "under the printed rules and the weight rate".
func (c Comparison) FormatPhrase() string {
	if len(c.Parameters) == 0 {
		return c.formatRulesAndRate()
	}
	return c.formatRulesAndRate() + ", with " + FormatParameters(c.Parameters)
}

func (c Comparison) formatRulesAndRate() string {
	switch {
	case c.RateName == scriptRateName && c.RulesName != "":
		return "under the script " + c.RulesName
	case c.RateName == scriptRateName:
		return "under each script"
	case c.RulesName != "" && c.RateName != "":
		return fmt.Sprintf("under the %s rules and the %s rate", c.RulesName, c.RateName)
	case c.RulesName != "":
		return fmt.Sprintf("under the %s rules, at each rate", c.RulesName)
	case c.RateName != "":
		return fmt.Sprintf("under each rule set, at the %s rate", c.RateName)
	}
	return "under each rule set and rate"
}

// FormatCaption completes a subject such as "Probability of election" with the jobs' graph and variants.
func FormatCaption(subject string, jobs ...Job) string {
	return fmt.Sprintf("%s on %s, %s.", subject, jobs[0].FormatName(), Compare(ListVariants(jobs)...).FormatPhrase())
}

// legendAttributes are what can distinguish two jobs. The graph comes first.
var legendAttributes = []struct {
	label, suffix string
	format        func(Job) string
}{
	{label: "graph", format: Job.FormatName},
	{label: "rules", format: Job.RulesName},
	{label: "rate", suffix: " rate", format: func(j Job) string {
		if j.IsScript() {
			return ""
		}
		return j.RateName()
	}},
}

// BuildLegend names each job by the attributes in which the jobs differ, and describes those that they share.
func BuildLegend(jobs []Job, includesGraph bool) (names []string, description string) {
	attributes := legendAttributes
	if !includesGraph {
		attributes = attributes[1:]
	}
	parts := make([][]string, len(jobs))
	var shared []string
	for _, attribute := range attributes {
		value, isShared := findShared(jobs, attribute.format)
		if value != "" {
			shared = append(shared, attribute.label+": "+value)
		}
		for i, j := range jobs {
			if own := attribute.format(j); !isShared && own != "" {
				parts[i] = append(parts[i], own+attribute.suffix)
			}
		}
	}
	sharedParameters := listSharedParameters(ListVariants(jobs))
	if len(sharedParameters) > 0 {
		shared = append(shared, FormatParameters(sharedParameters))
	}
	for i, j := range jobs {
		if own := j.formatOtherParameters(sharedParameters); own != "" {
			parts[i] = append(parts[i], own)
		}
		names = append(names, strings.Join(parts[i], ", "))
	}
	return names, strings.Join(shared, "; ")
}
