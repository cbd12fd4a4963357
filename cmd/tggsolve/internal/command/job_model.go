package command

import (
	"fmt"
	"slices"

	"tggsolve/cmd/internal/wording"
	"tggsolve/cmd/tggsolve/internal/report"
	"tggsolve/ctmc"
)

// scriptRateName stands for the rate law under a script, whose moves have their own rates.
const scriptRateName = "script"

func nameRate(m ctmc.Model) string {
	// The rules of a census file are not a *script.RuleSet, but have its source.
	if rules, ok := m.Rules.(interface{ Source() string }); ok && rules.Source() != "" {
		return scriptRateName
	}
	return m.Rate.String()
}

// summarizeModels returns a line for each distinct rule set, and then for each distinct rate law.
func summarizeModels(models ...ctmc.Model) report.Summary {
	var summary report.Summary
	addField := func(label, value string) {
		field := report.SummaryField{Label: label, Value: value}
		if !slices.Contains(summary, field) {
			summary = append(summary, field)
		}
	}
	for _, m := range models {
		addField("Rules", wording.DescribeRules(m.ResolveRules()))
	}
	for _, m := range models {
		if nameRate(m) != scriptRateName {
			addField("Rate", m.Rate.String())
		}
	}
	return summary
}

// newModelObject returns the JSON fields "rules" and "rate".
func newModelObject(m ctmc.Model) report.Object {
	return report.Object{}.
		WithField("rules", report.NewTextCell(m.ResolveRules().GetName())).
		WithField("rate", report.NewTextCell(nameRate(m)))
}

// addModelColumns names the rules and the rate law in each row, because CSV has no summary.
func addModelColumns(table report.Table, m ctmc.Model) report.Table {
	return table.WithColumn("rules", m.ResolveRules().GetName()).WithColumn("rate", nameRate(m))
}

// findSharedNames returns the name of the rule set and of the rate law, or "" for one that varies.
func findSharedNames(models []ctmc.Model) (rulesName, rateName string) {
	var rulesNames, rateNames []string
	for _, m := range models {
		rulesNames = append(rulesNames, m.ResolveRules().GetName())
		rateNames = append(rateNames, nameRate(m))
	}
	if len(slices.Compact(rulesNames)) == 1 {
		rulesName = rulesNames[0]
	}
	if len(slices.Compact(rateNames)) == 1 {
		rateName = rateNames[0]
	}
	return rulesName, rateName
}

// addSharedModelColumns is addModelColumns for what several models have in common, unless table has that column.
func addSharedModelColumns(table report.Table, models []ctmc.Model) report.Table {
	rulesName, rateName := findSharedNames(models)
	if rulesName != "" && !slices.ContainsFunc(table.Columns, func(c report.Column) bool { return c.Key == "rules" }) {
		table = table.WithColumn("rules", rulesName)
	}
	if rateName != "" {
		table = table.WithColumn("rate", rateName)
	}
	return table
}

// formatModelCaption returns a phrase such as "under the printed rules and the weight rate".
func formatModelCaption(models ...ctmc.Model) string {
	switch rulesName, rateName := findSharedNames(models); {
	case rateName == scriptRateName && rulesName != "":
		return "under the script " + rulesName
	case rateName == scriptRateName:
		return "under each script"
	case rulesName != "" && rateName != "":
		return fmt.Sprintf("under the %s rules and the %s rate", rulesName, rateName)
	case rulesName != "":
		return fmt.Sprintf("under the %s rules, at each rate", rulesName)
	case rateName != "":
		return fmt.Sprintf("under each rule set, at the %s rate", rateName)
	}
	return "under each rule set and rate"
}

// qualifySummary prefixes each value with the name of its variant, if there are several.
func qualifySummary(summary report.Summary, variantNames []string, variantIndex int) report.Summary {
	for i := range summary {
		if len(variantNames) > 1 {
			summary[i].Value = variantNames[variantIndex] + ": " + summary[i].Value
		}
	}
	return summary
}

// nameVariants returns a distinct heading for each variant: its rule set unless the
// graph decides that, and its rate law if the rate laws differ.
func nameVariants(variants []ctmc.Model) []string {
	hasSeveralRates := slices.ContainsFunc(variants, func(m ctmc.Model) bool {
		return m.Rate.String() != variants[0].Rate.String()
	})
	names := make([]string, len(variants))
	for i, m := range variants {
		switch {
		case m.Rules == nil:
			names[i] = m.Rate.String()
		case hasSeveralRates:
			names[i] = m.Rules.GetName() + ", " + m.Rate.String()
		default:
			names[i] = m.Rules.GetName()
		}
		if slices.Contains(names[:i], names[i]) {
			names[i] += fmt.Sprint(" #", i+1)
		}
	}
	return names
}
