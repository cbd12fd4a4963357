package result

import (
	"tggsolve/cmd/tggsolve/internal/report"
	"tggsolve/proofs"
)

// BuildErrata returns the report on the paper's errors.
func BuildErrata(errata []proofs.Erratum) report.Report {
	var summaryRows, dataRows [][]report.Cell
	for _, e := range errata {
		summaryRows = append(summaryRows, report.NewTextCells(e.Location, e.Error, e.Correction))
		dataRows = append(dataRows,
			report.NewTextCells(e.Location, e.Literal, e.Corrected, e.Question, e.Error, e.Correction))
	}
	summary := report.NewTable("The paper's errors, and their corrections.",
		report.NewTextColumns("location", "error", "correction"), summaryRows)
	data := report.NewTable("",
		report.NewTextColumns("where", "literal", "repaired", "question", "error", "correction"), dataRows)
	return report.Report{
		Sections: []report.Section{summary}, CSVTable: data, JSONObject: report.Object{}.WithField("errata", data),
	}
}
