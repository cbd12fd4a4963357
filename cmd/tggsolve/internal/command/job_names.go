package command

import (
	"slices"
	"strings"
)

// jobAttributes are what can distinguish two jobs. The graph comes first.
var jobAttributes = []struct {
	label, legendSuffix string
	format              func(job) string
}{
	{label: "graph", format: job.formatName},
	{label: "rules", format: func(j job) string { return j.model.ResolveRules().GetName() }},
	{label: "rate", legendSuffix: " rate", format: formatRateLaw},
}

// formatRateLaw returns "" under a script.
func formatRateLaw(j job) string {
	if nameRate(j.model) == scriptRateName {
		return ""
	}
	return j.model.Rate.String()
}

// nameJobs names each job by the attributes in which the jobs differ, and describes those that they share.
func nameJobs(jobs []job, includesGraph bool) (names []string, description string) {
	parts := make([][]string, len(jobs))
	var shared []string
	attributes := jobAttributes
	if !includesGraph {
		attributes = attributes[1:]
	}
	for _, attribute := range attributes {
		first := attribute.format(jobs[0])
		if !slices.ContainsFunc(jobs, func(j job) bool { return attribute.format(j) != first }) {
			if first != "" {
				shared = append(shared, attribute.label+": "+first)
			}
			continue
		}
		for i, j := range jobs {
			if value := attribute.format(j); value != "" {
				parts[i] = append(parts[i], value+attribute.legendSuffix)
			}
		}
	}
	for _, jobParts := range parts {
		names = append(names, strings.Join(jobParts, ", "))
	}
	return names, strings.Join(shared, "; ")
}
