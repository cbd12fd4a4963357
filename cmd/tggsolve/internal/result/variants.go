package result

import (
	"slices"

	"tggsolve/cmd/internal/job"
	"tggsolve/cmd/tggsolve/internal/report"
)

// summarizeVariants returns a line for each distinct rule set, each distinct rate law, and each
// parameter that has one value. The names of the variants give the other parameters.
func summarizeVariants(variants ...job.Variant) report.Summary {
	var summary report.Summary
	addField := func(label, value string) {
		field := report.SummaryField{Label: label, Value: value}
		if !slices.Contains(summary, field) {
			summary = append(summary, field)
		}
	}
	for _, v := range variants {
		addField("Rules", job.DescribeRules(v.Rules))
	}
	for _, v := range variants {
		if !v.IsScript() {
			addField("Rate", v.RateName())
		}
	}
	for _, p := range job.Compare(variants...).Parameters {
		addField("Parameter", p.String())
	}
	return summary
}

const parametersKey = "parameters"

// newVariantObject returns the JSON fields "rules" and "rate", and those of addParameterField.
func newVariantObject(v job.Variant) report.Object {
	return addParameterField(report.Object{}.
		WithField(rulesKey, report.NewTextCell(v.RulesName())).
		WithField("rate", report.NewTextCell(v.RateName())), v)
}

// addParameterField returns object with the field "parameters", if v has any.
func addParameterField(object report.Object, v job.Variant) report.Object {
	var values report.Object
	for _, p := range v.Parameters {
		values = values.WithField(p.Name, report.NewRatCell(p.Value.Rat(), 0))
	}
	if values == nil {
		return object
	}
	return object.WithField(parametersKey, values)
}

// addVariantColumns names in each row what the variants have in common, because CSV has no summary.
func addVariantColumns(table report.Table, variants ...job.Variant) report.Table {
	shared := job.Compare(variants...)
	hasRulesColumn := slices.ContainsFunc(table.Columns, func(c report.Column) bool { return c.Key == rulesKey })
	if shared.RulesName != "" && !hasRulesColumn {
		table = table.WithColumn(rulesKey, shared.RulesName)
	}
	if shared.RateName != "" {
		table = table.WithColumn("rate", shared.RateName)
	}
	if len(shared.Parameters) > 0 {
		table = table.WithColumn(parametersKey, job.FormatParameters(shared.Parameters))
	}
	return table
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

// nestResults returns header with the fields of the only result, or with a list "results" if there are several.
func nestResults(header report.Object, resultCount int, newResultObject func(index int) report.Object) report.Object {
	if resultCount == 1 {
		return append(header, newResultObject(0)...)
	}
	return header.WithField("results", report.List{
		Len: resultCount, Item: func(i int) report.Value { return newResultObject(i) },
	})
}
