package result

import (
	"fmt"
	"slices"
	"strings"

	"tggsolve/cmd/internal/job"
	"tggsolve/cmd/tggsolve/internal/report"
	"tggsolve/proofs"
	"tggsolve/state"
)

const errataNote = "The paper does not hold as printed, whatever one graph shows: " +
	"its rules miss three kinds of leaf. They are not uniform on five vertices or, " +
	"if a lost figure held the rule R3.3, on seven. " +
	"'tggsolve verify --errata' has the witnesses."

// A VerifiedGraph holds the claims on one graph, under each variant.
type VerifiedGraph struct {
	job.Job  // under any of the variants
	Variants []job.Variant
	Claims   [][]proofs.ClaimResult // by variant
	// ComparisonCount is the number of leading variants that the user did not select.
	// They use the printed rules, and do not affect the exit status.
	ComparisonCount int
}

// A Verification accumulates the results on several graphs. The zero value is empty.
type Verification struct {
	sections []report.Section
	graphs   []report.Value
	csvRows  [][]report.Cell
}

// AddError adds a graph that could not be verified.
func (b *Verification) AddError(graphName string, err error) {
	b.graphs = append(b.graphs, report.Object{}.
		WithField("graph", report.NewTextCell(graphName)).
		WithField("error", report.NewTextCell(err.Error())).
		WithField("claims", report.List{}))
}

// AddGraph adds the claims on one graph.
func (b *Verification) AddGraph(r *VerifiedGraph) {
	var seed report.Cell
	if r.Seed != nil {
		seed = report.NewUintCell(*r.Seed)
	}
	var objects []report.Value
	for i, variant := range r.Variants {
		for _, claim := range r.Claims[i] {
			row := report.NewTextCells(r.Name, string(claim.Claim), variant.Rules.GetName(), variant.RateName(),
				claim.Status.String(), claim.Statement, claim.Detail, claim.Source.String(), r.CoordinateSystem())
			b.csvRows = append(b.csvRows, append(row, seed))
			objects = append(objects, r.newClaimObject(i, claim))
		}
	}
	b.graphs = append(b.graphs, newGraphObject(r.Job).WithField("claims", newValueList(objects)))
	b.sections = slices.Concat(b.sections, []report.Section{r.buildSummary()}, r.buildTables(), r.explainVerdicts())
}

// BuildReport returns the report on every graph.
func (b *Verification) BuildReport() report.Report {
	columns := report.NewTextColumns(
		"graph", "claim", "rules", "rate", "status", "statement", "detail", "source", "coords")
	columns = append(columns, report.NewColumn("seed", "seed", report.NumberColumn))
	return report.Report{
		Sections: append(b.sections, report.Note(errataNote)),
		CSVTable: report.NewTable("", columns, b.csvRows),
		JSONObject: report.Object{}.
			WithField("graphs", newValueList(b.graphs)).
			WithField("note", report.NewTextCell(errataNote)),
	}
}

func newValueList(values []report.Value) report.List {
	return report.NewList(values, func(value report.Value) report.Value { return value })
}

func (r *VerifiedGraph) newClaimObject(variantIndex int, claim proofs.ClaimResult) report.Object {
	object := report.Object{}.WithField("claim", report.NewTextCell(string(claim.Claim)))
	object = append(object, newVariantObject(r.Variants[variantIndex])...).
		WithField("status", report.NewTextCell(claim.Status.String())).
		WithField("source", report.NewTextCell(claim.Source.String())).
		WithField("statement", report.NewTextCell(claim.Statement)).
		WithField("detail", report.NewTextCell(claim.Detail))
	if claim.Witness == nil {
		return object
	}
	return object.WithField("witness", r.newWitnessObject(claim.Witness))
}

// buildSummary names the tree of each rule set, unless that is the paper's standard tree.
func (r *VerifiedGraph) buildSummary() report.Summary {
	summary := append(report.Summary{summarizeGraph(r.Job)}, summarizeVariants(r.Variants...)...)
	for _, variant := range r.Variants {
		rules, ok := variant.Rules.(*state.RuleSet)
		if !ok || rules.Lemma().Tree == state.StandardTree {
			continue
		}
		field := report.NewSummaryField("Tree", "%v, for %s", rules.Lemma().Tree, rules.GetName())
		if !slices.Contains(summary, field) {
			summary = append(summary, field)
		}
	}
	return summary
}

// buildTables separates the paper's claims, our corrections of them, and our closed forms.
func (r *VerifiedGraph) buildTables() (tables []report.Section) {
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
	} {
		var rows [][]report.Cell
		for i, claim := range r.Claims[0] {
			if claim.Source == group.source {
				rows = append(rows, r.buildClaimRow(i))
			}
		}
		columns := report.NewTextColumns(
			slices.Concat([]string{"claim"}, job.Compare(r.Variants...).Names, []string{group.title})...)
		tables = append(tables, report.NewTable(group.subject+" on "+r.FormatName()+".", columns, rows))
	}
	return tables
}

func (r *VerifiedGraph) buildClaimRow(claimIndex int) []report.Cell {
	claim := r.Claims[0][claimIndex]
	row := report.NewTextCells(string(claim.Claim))
	for _, claims := range r.Claims {
		row = append(row, report.NewTextCell(claims[claimIndex].Status.String()))
	}
	if claim.Claim == proofs.ClaimClosure {
		claim.Statement += " (not false, but lost)"
	}
	return append(row, report.NewProseCell(statementMarker.Replace(claim.Statement)))
}

// explainVerdicts gives the construction, each failure with its witness, and the reasons for skipping.
func (r *VerifiedGraph) explainVerdicts() (sections []report.Section) {
	for _, claim := range r.Claims[0] {
		if claim.Claim == proofs.ClaimConstructible && claim.Status == proofs.Holds {
			sections = append(sections, report.Note(fmt.Sprintf("%s holds as corrected: %s.", claim.Claim, claim.Detail)))
		}
	}
	names := job.Compare(r.Variants...).Names
	for i, claims := range r.Claims {
		var previousPicture []string
		for _, claim := range claims {
			if claim.Status != proofs.Fails {
				continue
			}
			note := fmt.Sprintf("%s fails for %s: %s.", claim.Claim, names[i], claim.Detail)
			sections = append(sections, report.Note(note+r.describeSurvivors(claim.Witness)))
			picture := r.drawWitness(claim.Witness, r.Variants[i].Rules)
			if picture != nil && !slices.Equal(picture, previousPicture) {
				sections = append(sections, report.Picture(picture))
				previousPicture = picture
			}
		}
	}
	for i, claims := range r.Claims {
		sections = append(sections, explainSkippedClaims(names[i], claims)...)
	}
	return sections
}

// explainSkippedClaims returns one note for each distinct reason.
func explainSkippedClaims(variantName string, claims []proofs.ClaimResult) (notes []report.Section) {
	var reasons []string
	idsByReason := map[string][]string{}
	for _, claim := range claims {
		if claim.Status != proofs.Skipped {
			continue
		}
		if idsByReason[claim.Detail] == nil {
			reasons = append(reasons, claim.Detail)
		}
		idsByReason[claim.Detail] = append(idsByReason[claim.Detail], string(claim.Claim))
	}
	for _, reason := range reasons {
		ids := strings.Join(idsByReason[reason], ", ")
		notes = append(notes, report.Note(fmt.Sprintf("%s skipped for %s: %s.", ids, variantName, reason)))
	}
	return notes
}
