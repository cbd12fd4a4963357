package result

import (
	"fmt"
	"slices"
	"strings"

	"tggsolve/cmd/internal/job"
	"tggsolve/cmd/tggsolve/internal/report"
	"tggsolve/internal/numeral"
)

// noVariant is the variant index of a column that describes the graph.
const noVariant = -1

// A columnBinding is a column under one variant.
type columnBinding struct {
	Column
	variantIndex int
}

func (r tableRow) cell(binding columnBinding) report.Cell {
	if binding.variantIndex == noVariant {
		return r.graphCells[binding.key]
	}
	return r.outcomes[binding.variantIndex].cells[binding.key]
}

// BuildReport returns the table in the structure that format needs.
func (b *Table) BuildReport(format report.Format) report.Report {
	variants := b.listUsedVariants()
	switch format {
	case report.JSON:
		return report.Report{JSONObject: b.buildJSON(variants)}
	case report.CSV:
		return report.Report{CSVTable: b.buildCSV(variants)}
	}
	table := b.buildTable(b.bindColumns(b.listColumns(variants)))
	table.Caption = b.buildCaption(variants)
	table.RoundsToFit = true
	if b.runCounts != nil {
		table.Notes = append(table.Notes, b.describeEstimates())
	}
	if b.hasFallbackDecimals {
		table.Notes = append(table.Notes, "Where fractions take too long, decimals are correctly rounded.")
	}
	summary := slices.Concat(summarizeVariants(variants...), b.skippedTitles)
	if b.hasRandomShape {
		summary = append(summary, report.NewSummaryField("Seed", "%d", b.Seed))
	}
	sections := []report.Section{table}
	if summary != nil {
		sections = []report.Section{summary, table}
	}
	return report.Report{Sections: sections}
}

// listUsedVariants returns the distinct combinations of a rule set and a rate law that the rows use.
func (b *Table) listUsedVariants() (variants []job.Variant) {
	for i, variant := range b.Variants {
		start := len(variants)
		for _, r := range b.rows {
			rules := r.outcomes[i].rules
			hasSameRules := func(v job.Variant) bool { return v.Rules.GetName() == rules.GetName() }
			if rules != nil && !slices.ContainsFunc(variants[start:], hasSameRules) {
				variant.Rules = rules
				variants = append(variants, variant)
			}
		}
	}
	return variants
}

// listColumns adds to the selected columns those without which a row would be ambiguous.
func (b *Table) listColumns(variants []job.Variant) []Column {
	columns := slices.Clone(b.Columns)
	addColumn := func(key string) {
		if _, isPresent := findColumn(columns, key); !isPresent {
			column, _ := findColumn(allColumns, key)
			columns = append(columns, column)
		}
	}
	if b.hasWeights && !b.HasChosenColumns {
		addColumn(totalWeightKey)
	}
	if len(variants) > len(b.Variants) {
		addColumn(rulesKey)
	}
	return columns
}

// listDataColumns is listColumns for CSV and JSON, which give each bound of an interval a column.
func (b *Table) listDataColumns(variants []job.Variant) (columns []Column) {
	for _, column := range b.listColumns(variants) {
		columns = append(columns, column)
		if b.AllowsEstimate && column.estimate != nil {
			columns = append(columns,
				Column{key: column.key + lowSuffix, kind: report.NumberColumn},
				Column{key: column.key + highSuffix, kind: report.NumberColumn})
		}
	}
	if b.AllowsEstimate {
		columns = append(columns, Column{key: runsKey, kind: report.NumberColumn})
	}
	return columns
}

// bindColumns keeps the order of columns. With several variants the graph's
// columns come first, and then those of each variant.
func (b *Table) bindColumns(columns []Column) (bindings []columnBinding) {
	for _, column := range columns {
		if column.newGraphCell != nil {
			bindings = append(bindings, columnBinding{Column: column, variantIndex: noVariant})
			continue
		}
		for i := range b.Variants {
			bindings = append(bindings, columnBinding{Column: column, variantIndex: i})
		}
	}
	if len(b.Variants) > 1 {
		slices.SortStableFunc(bindings, func(x, y columnBinding) int { return x.variantIndex - y.variantIndex })
	}
	return bindings
}

func (b *Table) buildTable(bindings []columnBinding) report.Table {
	variantNames := job.Compare(b.Variants...).Names
	if variants := b.listUsedVariants(); len(variants) == len(b.Variants) { // the graphs chose one rule set
		variantNames = job.Compare(variants...).Names
	}
	table := report.Table{RowCount: len(b.rows)}
	for _, binding := range bindings {
		column := report.NewColumn(binding.key, strings.ReplaceAll(binding.key, "_", " "), binding.kind)
		column.OmissionRank = binding.omissionRank
		if binding.kind == report.FractionColumn {
			column.Kind = b.Precision.columnKind()
		}
		if len(b.Variants) > 1 && binding.variantIndex != noVariant {
			column.Group = variantNames[binding.variantIndex]
		}
		table.Columns = append(table.Columns, column)
	}
	table.Row = func(i int) []report.Cell {
		cells := make([]report.Cell, len(bindings))
		for k, binding := range bindings {
			cells[k] = b.rows[i].cell(binding)
		}
		return cells
	}
	return table
}

func (b *Table) buildCaption(variants []job.Variant) string {
	caption := "The election " + job.Compare(variants...).FormatPhrase() + "."
	if b.hasRandomShape {
		caption += fmt.Sprintf(" Random shapes have seed %d.", b.Seed)
	}
	return caption
}

func (b *Table) describeEstimates() string {
	runs := numeral.FormatPlural(int(slices.Min(b.runCounts)), "simulated run", "simulated runs")
	if slices.Min(b.runCounts) != slices.Max(b.runCounts) {
		runs = "at least " + runs
	}
	return fmt.Sprintf("Values in brackets are estimates: 95%% confidence intervals from %s, with seed %d.",
		runs, b.Seed)
}

func (b *Table) buildCSV(variants []job.Variant) report.Table {
	table := addVariantColumns(b.buildTable(b.bindColumns(b.listDataColumns(variants))), variants...)
	if !b.hasRandomShape && b.runCounts == nil {
		return table
	}
	rowAt := table.Row
	table.Columns = append(table.Columns, report.NewColumn(seedKey, seedKey, report.NumberColumn))
	table.Row = func(i int) []report.Cell { return append(rowAt(i), b.rows[i].graphCells[seedKey]) }
	return table
}

func (b *Table) buildJSON(variants []job.Variant) report.Object {
	var object report.Object
	if len(b.Variants) == 1 {
		var rulesCell report.Cell // null if the rows differ
		if len(variants) == 1 {
			rulesCell = report.NewTextCell(variants[0].Rules.GetName())
		}
		object = object.
			WithField(rulesKey, rulesCell).
			WithField("rate", report.NewTextCell(b.Variants[0].RateName()))
		object = addParameterField(object, b.Variants[0])
	}
	bindings := b.bindColumns(b.listDataColumns(variants))
	rows := report.NewList(b.rows, func(r tableRow) report.Value { return b.newRowObject(r, bindings) })
	return object.WithField("rows", rows)
}

// newRowObject nests the outcomes only if there are several variants.
func (b *Table) newRowObject(r tableRow, bindings []columnBinding) report.Object {
	var object report.Object
	results := make([]report.Object, len(b.Variants))
	for i, variant := range b.Variants {
		results[i] = results[i].
			WithField(rulesKey, r.outcomes[i].cells[rulesKey]).
			WithField("rate", report.NewTextCell(variant.RateName()))
		results[i] = addParameterField(results[i], variant)
	}
	for _, binding := range bindings {
		if len(results) == 1 || binding.variantIndex == noVariant {
			object = object.WithField(binding.key, r.cell(binding))
		} else if binding.key != rulesKey {
			results[binding.variantIndex] = results[binding.variantIndex].WithField(binding.key, r.cell(binding))
		}
	}
	if seed, ok := r.graphCells[seedKey]; ok {
		object = object.WithField(seedKey, seed)
	}
	if len(results) > 1 {
		object = object.WithField("results", report.NewList(results, func(o report.Object) report.Value { return o }))
	}
	var messages []string
	for _, err := range r.errs {
		messages = append(messages, err.Error())
	}
	if messages != nil {
		object = object.WithField("error", report.NewTextCell(strings.Join(messages, "\n")))
	}
	return object
}
