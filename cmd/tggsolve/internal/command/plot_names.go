package command

import (
	"slices"
	"strings"
)

// curveAttributes are what can distinguish two curves.
var curveAttributes = []struct {
	label, legendSuffix string
	getValue            func(job) string
}{
	{label: "graph", getValue: job.formatName},
	{label: "rules", getValue: func(j job) string { return j.model.ResolveRules().GetName() }},
	{label: "rate", legendSuffix: " rate", getValue: func(j job) string { return j.model.Rate.String() }},
}

// nameCurves names each job by the attributes in which the jobs differ, and describes those that they share.
func nameCurves(jobs []job) (names []string, description string) {
	parts := make([][]string, len(jobs))
	var shared []string
	for _, attribute := range curveAttributes {
		first := attribute.getValue(jobs[0])
		if !slices.ContainsFunc(jobs, func(j job) bool { return attribute.getValue(j) != first }) {
			shared = append(shared, attribute.label+": "+first)
			continue
		}
		for i, j := range jobs {
			parts[i] = append(parts[i], attribute.getValue(j)+attribute.legendSuffix)
		}
	}
	for _, jobParts := range parts {
		names = append(names, strings.Join(jobParts, ", "))
	}
	return names, strings.Join(shared, "; ")
}
