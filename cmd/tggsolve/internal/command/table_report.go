package command

import (
	"fmt"
	"slices"
	"strings"

	"tggsolve/cmd/tggsolve/internal/report"
	"tggsolve/ctmc"
	"tggsolve/internal/numeral"
)

// noVariant is the variant index of a column that describes the graph.
const noVariant = -1

// A columnBinding is a column under one variant.
type columnBinding struct {
	columnSpec
	variantIndex int
}

func (r tableRow) cell(binding columnBinding) report.Cell {
	if binding.variantIndex == noVariant {
		return r.graphCells[binding.key]
	}
	return r.outcomes[binding.variantIndex].cells[binding.key]
}

func (b *tableBuilder) buildReport() report.Report {
	models := b.listModels()
	switch b.app.reportOptions.Format {
	case report.JSON:
		return report.Report{JSONObject: b.buildJSON(models)}
	case report.CSV:
		return report.Report{CSVTable: b.buildCSV(models)}
	}
	table := b.buildTable(b.bindColumns(b.listColumns(models)))
	table.Caption = b.formatCaption(models)
	table.RoundsToFit = true
	if b.runCounts != nil {
		table.Notes = append(table.Notes, b.describeEstimates())
	}
	if b.hasFallbackDecimals {
		table.Notes = append(table.Notes, "Where fractions take too long, decimals are correctly rounded.")
	}
	summary := summarizeModels(models...)
	if b.hasRandomShape {
		summary = append(summary, report.NewSummaryField("Seed", "%d", b.app.seed))
	}
	blocks := []report.Block{table}
	if summary != nil {
		blocks = []report.Block{summary, table}
	}
	return report.Report{Blocks: blocks}
}

// listModels returns the distinct combinations of a rule set and a rate law that the rows use.
func (b *tableBuilder) listModels() (models []ctmc.Model) {
	for i, variant := range b.variants {
		start := len(models)
		for _, r := range b.rows {
			rules := r.outcomes[i].rules
			hasSameRules := func(m ctmc.Model) bool { return m.Rules.GetName() == rules.GetName() }
			if rules != nil && !slices.ContainsFunc(models[start:], hasSameRules) {
				models = append(models, ctmc.Model{Rules: rules, Rate: variant.Rate})
			}
		}
	}
	return models
}

// listColumns adds to the selected columns those without which a row would be ambiguous.
func (b *tableBuilder) listColumns(models []ctmc.Model) []columnSpec {
	columns := slices.Clone(b.columns)
	addColumn := func(key string) {
		if _, isPresent := findColumn(columns, key); !isPresent {
			column, _ := findColumn(allColumns, key)
			columns = append(columns, column)
		}
	}
	if b.hasWeights && !b.app.isFlagSet("columns") {
		addColumn(totalWeightKey)
	}
	if len(models) > len(b.variants) {
		addColumn(rulesKey)
	}
	return columns
}

// listDataColumns is listColumns for CSV and JSON, which give each bound of an interval a column.
func (b *tableBuilder) listDataColumns(models []ctmc.Model) (columns []columnSpec) {
	for _, column := range b.listColumns(models) {
		columns = append(columns, column)
		if b.app.allowsEstimate && column.estimate != nil {
			columns = append(columns,
				columnSpec{key: column.key + lowSuffix, kind: report.NumberColumn},
				columnSpec{key: column.key + highSuffix, kind: report.NumberColumn})
		}
	}
	if b.app.allowsEstimate {
		columns = append(columns, columnSpec{key: runsKey, kind: report.NumberColumn})
	}
	return columns
}

// bindColumns keeps the order of columns. With several variants the graph's
// columns come first, and then those of each variant.
func (b *tableBuilder) bindColumns(columns []columnSpec) (bindings []columnBinding) {
	for _, column := range columns {
		if column.newGraphCell != nil {
			bindings = append(bindings, columnBinding{columnSpec: column, variantIndex: noVariant})
			continue
		}
		for i := range b.variants {
			bindings = append(bindings, columnBinding{columnSpec: column, variantIndex: i})
		}
	}
	if len(b.variants) > 1 {
		slices.SortStableFunc(bindings, func(x, y columnBinding) int { return x.variantIndex - y.variantIndex })
	}
	return bindings
}

func (b *tableBuilder) buildTable(bindings []columnBinding) report.Table {
	variantNames := nameVariants(b.variants)
	if models := b.listModels(); len(models) == len(b.variants) { // the graphs chose one rule set
		variantNames = nameVariants(models)
	}
	table := report.Table{RowCount: len(b.rows)}
	for _, binding := range bindings {
		column := report.NewColumn(binding.key, strings.ReplaceAll(binding.key, "_", " "), binding.kind)
		column.OmissionRank = binding.omissionRank
		if binding.kind == report.FractionColumn {
			column.Kind = b.app.precision().columnKind()
		}
		if len(b.variants) > 1 && binding.variantIndex != noVariant {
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

func (b *tableBuilder) formatCaption(models []ctmc.Model) string {
	caption := "The election " + formatModelCaption(models...) + "."
	if b.hasRandomShape {
		caption += fmt.Sprintf(" Random shapes have seed %d.", b.app.seed)
	}
	return caption
}

func (b *tableBuilder) describeEstimates() string {
	runs := numeral.FormatPlural(int(slices.Min(b.runCounts)), "simulated run", "simulated runs")
	if slices.Min(b.runCounts) != slices.Max(b.runCounts) {
		runs = "at least " + runs
	}
	return fmt.Sprintf("Values in brackets are estimates: 95%% confidence intervals from %s, with seed %d.",
		runs, b.app.seed)
}

func (b *tableBuilder) buildCSV(models []ctmc.Model) report.Table {
	table := addSharedModelColumns(b.buildTable(b.bindColumns(b.listDataColumns(models))), models)
	if !b.hasRandomShape && b.runCounts == nil {
		return table
	}
	rowAt := table.Row
	table.Columns = append(table.Columns, report.NewColumn(seedKey, seedKey, report.NumberColumn))
	table.Row = func(i int) []report.Cell { return append(rowAt(i), b.rows[i].graphCells[seedKey]) }
	return table
}

func (b *tableBuilder) buildJSON(models []ctmc.Model) report.Object {
	var object report.Object
	if len(b.variants) == 1 {
		var rulesCell report.Cell // null if the rows differ
		if len(models) == 1 {
			rulesCell = report.NewTextCell(models[0].Rules.GetName())
		}
		object = object.
			WithField(rulesKey, rulesCell).
			WithField("rate", report.NewTextCell(nameRate(b.variants[0])))
	}
	bindings := b.bindColumns(b.listDataColumns(models))
	rows := report.NewList(b.rows, func(r tableRow) report.Value { return b.newRowObject(r, bindings) })
	return object.WithField("rows", rows)
}

// newRowObject nests the outcomes only if there are several variants.
func (b *tableBuilder) newRowObject(r tableRow, bindings []columnBinding) report.Object {
	var object report.Object
	results := make([]report.Object, len(b.variants))
	for i, variant := range b.variants {
		results[i] = results[i].
			WithField(rulesKey, r.outcomes[i].cells[rulesKey]).
			WithField("rate", report.NewTextCell(nameRate(variant)))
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
