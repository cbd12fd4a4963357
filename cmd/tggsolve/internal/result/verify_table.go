package result

import (
	"cmp"
	"slices"

	"tggsolve/cmd/internal/job"
	"tggsolve/cmd/tggsolve/internal/report"
	"tggsolve/proofs"
	"tggsolve/state"
)

// buildTables separates the paper's claims, our corrections of them, our closed forms, and the audit
// of scripts. If every variant is a script there are few claims, and one table has them all.
func (r *VerifiedGraph) buildTables() (tables []report.Section) {
	if !slices.ContainsFunc(r.Variants, func(v job.Variant) bool { return !v.IsScript() }) {
		return []report.Section{r.buildTable("The claims", "statement", func(proofs.Source) bool { return true })}
	}
	paperTitle := "the paper's statement"
	if _, isTGG := r.Graph.(*state.Graph); !isTGG {
		paperTitle += ", adapted to this class of graph"
	}
	for _, group := range []struct {
		source         proofs.Source
		subject, title string
	}{
		{proofs.Paper, "The paper's claims", paperTitle},
		{proofs.Corrected, "Our corrections of the paper's claims", "our correction; the printed statement is false"},
		{proofs.ClosedForm, "Closed forms", "our closed form, not in the paper"},
		{proofs.Audit, "The audit of scripts", "our audit of a script"},
	} {
		table := r.buildTable(group.subject, group.title, func(s proofs.Source) bool { return s == group.source })
		if table.RowCount > 0 {
			tables = append(tables, table)
		}
	}
	return tables
}

// buildTable has a row for each claim of the selected sources that some variant lists.
func (r *VerifiedGraph) buildTable(subject, statementTitle string, isSelected func(proofs.Source) bool) report.Table {
	var rows [][]report.Cell
	for _, id := range proofs.ListClaims() {
		row := report.NewTextCells(string(id))
		var first *proofs.ClaimResult
		for _, claims := range r.Claims {
			index := slices.IndexFunc(claims, func(claim proofs.ClaimResult) bool { return claim.Claim == id })
			if index < 0 {
				row = append(row, report.NewTextCell("n/a"))
				continue
			}
			row = append(row, report.NewTextCell(claims[index].Status.String()))
			first = cmp.Or(first, &claims[index])
		}
		if first != nil && isSelected(first.Source) {
			rows = append(rows, append(row, newStatementCell(first)))
		}
	}
	titles := slices.Concat([]string{"claim"}, job.Compare(r.Variants...).Names, []string{statementTitle})
	return report.NewTable(subject+" on "+r.FormatName()+".", report.NewTextColumns(titles...), rows)
}

func newStatementCell(claim *proofs.ClaimResult) report.Cell {
	switch {
	case claim.Claim == proofs.ClaimClosure:
		return report.NewProseCell(claim.Statement + " (not false, but lost)")
	case claim.IsComparison:
		return report.NewProseCell("for comparison: the duration is as under leaf removal")
	}
	return report.NewProseCell(statementMarker.Replace(claim.Statement))
}

// describeStatus returns the verb of a sentence about a claim that fails or is consistent.
func describeStatus(claim proofs.ClaimResult) string {
	switch {
	case claim.Status == proofs.Consistent:
		return "is consistent, but not proved,"
	case claim.IsComparison:
		return "is only a comparison, and differs"
	}
	return "fails"
}
