package result

import (
	"fmt"
	"math/big"
	"slices"

	"tggsolve/cmd/internal/job"
	"tggsolve/cmd/tggsolve/internal/report"
	"tggsolve/proofs"
)

// A censusColumn is a column of the census under one variant.
type censusColumn struct {
	report.Column
	newCell func(proofs.SizeSummary) report.Cell
}

func newCensusCountColumn(key, title string, getCount func(proofs.SizeSummary) int64) censusColumn {
	newCell := func(summary proofs.SizeSummary) report.Cell {
		if getCount(summary) == proofs.UnknownCount {
			return report.NewCountCell(nil)
		}
		return report.NewCountCell(big.NewInt(getCount(summary)))
	}
	return censusColumn{Column: report.NewColumn(key, title, report.NumberColumn), newCell: newCell}
}

func getNonUniform(summary proofs.SizeSummary) int64     { return summary.NonUniform }
func getDeadlocks(summary proofs.SizeSummary) int64      { return summary.Deadlocks }
func getDisconnections(summary proofs.SizeSummary) int64 { return summary.Disconnections }

var (
	censusSizeColumns = []report.Column{
		report.NewColumn("size", "size", report.NumberColumn),
		report.NewColumn("graphs", "graphs", report.NumberColumn),
	}
	nonUniformColumn = newCensusCountColumn("non_uniform", "non-uniform", getNonUniform)
	deviationColumn  = censusColumn{
		Column:  report.NewColumn("largest_deviation", "deviation", report.FractionColumn),
		newCell: func(summary proofs.SizeSummary) report.Cell { return report.NewRatCell(summary.Deviation, 0) },
	}
	deadlockColumn      = newCensusCountColumn("deadlocks", "deadlocks", getDeadlocks)
	disconnectionColumn = newCensusCountColumn("disconnections", "disconnections", getDisconnections)
)

func newCensusSizeCells(size int, graphCount int64) []report.Cell {
	return []report.Cell{report.NewIntCell(size), report.NewCountCell(big.NewInt(graphCount))}
}

// listShownColumns omits a count of deadlocks or disconnections that is 0 at every size.
func (b censusReport) listShownColumns(variantIndex int) []censusColumn {
	c := b.censuses[variantIndex]
	columns := []censusColumn{nonUniformColumn, deviationColumn}
	if total, _ := sumCensusCounts(c, getDeadlocks); total != 0 {
		columns = append(columns, deadlockColumn)
	}
	if total, _ := sumCensusCounts(c, getDisconnections); total != 0 && b.variants[variantIndex].IsScript() {
		columns = append(columns, disconnectionColumn)
	}
	return columns
}

func (b censusReport) buildTable() report.Table {
	columns := slices.Clone(censusSizeColumns)
	rows := make([][]report.Cell, len(b.sizes))
	for k, size := range b.sizes {
		rows[k] = newCensusSizeCells(size, b.censuses[0].Sizes[size-1].Graphs)
	}
	for i, c := range b.censuses {
		for _, column := range b.listShownColumns(i) {
			if len(b.censuses) > 1 {
				column.Group = b.variantNames[i]
			}
			columns = append(columns, column.Column)
			for k, size := range b.sizes {
				rows[k] = append(rows[k], column.newCell(c.Sizes[size-1]))
			}
		}
	}
	caption := fmt.Sprintf("Census of %s, %s.",
		describeCensusGraphs(b.censuses[0].CensusPlan), job.Compare(b.variants...).FormatPhrase())
	table := report.NewTable(caption, columns, rows)
	table.RoundsToFit = true
	return table
}

// buildCSVTable has a row for each variant and size. New columns go at the end, so that no column changes its index.
func (b censusReport) buildCSVTable() report.Table {
	columns := slices.Concat(censusSizeColumns, []report.Column{nonUniformColumn.Column, deviationColumn.Column},
		report.NewTextColumns(rulesKey, "rate"), []report.Column{deadlockColumn.Column, disconnectionColumn.Column},
		report.NewTextColumns(parametersKey))
	hasScriptOrParameters := func(v job.Variant) bool { return v.IsScript() || len(v.Parameters) > 0 }
	if !slices.ContainsFunc(b.variants, hasScriptOrParameters) {
		columns = columns[:len(columns)-2]
	}
	var rows [][]report.Cell
	for i, v := range b.variants {
		for _, size := range b.sizes {
			summary := b.censuses[i].Sizes[size-1]
			row := append(newCensusSizeCells(size, summary.Graphs),
				nonUniformColumn.newCell(summary), deviationColumn.newCell(summary),
				report.NewTextCell(v.RulesName()), report.NewTextCell(v.RateName()),
				deadlockColumn.newCell(summary), disconnectionColumn.newCell(summary),
				report.NewTextCell(job.FormatParameters(v.Parameters)))
			rows = append(rows, row[:len(columns)])
		}
	}
	return report.NewTable("", columns, rows)
}
