package plotcmd

import (
	"slices"
	"strings"

	"tggsolve/cmd/tggsolve/internal/job"
)

// attributes are what can distinguish two curves.
var attributes = []struct {
	label, legendSuffix string
	getValue            func(job.Job) string
}{
	{label: "graph", getValue: job.Job.FormatName},
	{label: "rules", getValue: func(j job.Job) string { return j.Model.ResolveRules().GetName() }},
	{label: "rate", legendSuffix: " rate", getValue: func(j job.Job) string { return j.Model.Rate.String() }},
}

// nameCurves names each job by the attributes in which the jobs differ, and describes those that they share.
func nameCurves(jobs []job.Job) (names []string, description string) {
	parts := make([][]string, len(jobs))
	var shared []string
	for _, attribute := range attributes {
		first := attribute.getValue(jobs[0])
		if !slices.ContainsFunc(jobs, func(j job.Job) bool { return attribute.getValue(j) != first }) {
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
