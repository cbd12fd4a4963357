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
	Radii    []RadiiOutcome         // by variant; the zero value unless it is a script
	// ComparisonCount is the number of leading variants that the user did not select.
	// They use the printed rules, and do not affect the exit status.
	ComparisonCount int
}

// A Verification accumulates the results on several graphs. The zero value is empty.
type Verification struct {
	sections []report.Section
	graphs   []report.Value
	csvRows  [][]report.Cell
	// concernsPaper is set unless every variant is a script, which the paper's errors do not concern.
	concernsPaper bool
	hasParameters bool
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
		b.concernsPaper = b.concernsPaper || !variant.IsScript()
		b.hasParameters = b.hasParameters || len(variant.Parameters) > 0
		for _, claim := range r.Claims[i] {
			row := report.NewTextCells(r.Name, string(claim.Claim), variant.Rules.GetName(), variant.RateName(),
				claim.Status.String(), claim.Statement, claim.Detail, claim.Source.String(), r.CoordinateSystem())
			row = append(row, seed, report.NewTextCell(job.FormatParameters(variant.Parameters)))
			b.csvRows = append(b.csvRows, row)
			objects = append(objects, r.newClaimObject(i, claim))
		}
	}
	b.graphs = append(b.graphs, r.addRadiiField(newGraphObject(r.Job).WithField("claims", newValueList(objects))))
	b.sections = slices.Concat(b.sections, []report.Section{r.buildSummary()}, r.buildTables(), r.explainVerdicts())
}

// BuildReport returns the report on every graph.
func (b *Verification) BuildReport() report.Report {
	columns := report.NewTextColumns(
		"graph", "claim", "rules", "rate", "status", "statement", "detail", "source", "coords")
	columns = append(columns, report.NewColumn("seed", "seed", report.NumberColumn))
	if b.hasParameters {
		columns = append(columns, report.NewTextColumns(parametersKey)...)
	}
	newRow := func(i int) []report.Cell { return b.csvRows[i][:len(columns)] }
	output := report.Report{
		Sections:   b.sections,
		CSVTable:   report.Table{Columns: columns, RowCount: len(b.csvRows), Row: newRow},
		JSONObject: report.Object{}.WithField("graphs", newValueList(b.graphs)),
	}
	if b.concernsPaper {
		output.Sections = append(output.Sections, report.Note(errataNote))
		output.JSONObject = output.JSONObject.WithField("note", report.NewTextCell(errataNote))
	}
	return output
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
	if claim.IsComparison {
		object = object.WithField("comparison", report.NewBoolCell(true))
	}
	if claim.Witness == nil {
		return object
	}
	return object.WithField("witness", r.newWitnessObject(claim.Witness))
}

// buildSummary names the tree of each rule set, unless that is the paper's standard tree.
func (r *VerifiedGraph) buildSummary() report.Summary {
	summary := append(summarizeGraph(r.Job), summarizeVariants(r.Variants...)...)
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
	return append(summary, r.summarizeRadii()...)
}

// explainVerdicts gives the construction, each failure with its witness, and the reasons for skipping.
func (r *VerifiedGraph) explainVerdicts() (sections []report.Section) {
	for _, claim := range r.Claims[0] {
		if claim.Claim == proofs.ClaimConstructible && claim.Status == proofs.Holds {
			note := fmt.Sprintf("%s holds as corrected: %s.", claim.Claim, claim.Detail)
			sections = append(sections, report.Note(note))
		}
	}
	names := job.Compare(r.Variants...).Names
	for i, claims := range r.Claims {
		var previousPicture []string
		for _, claim := range claims {
			if claim.Status != proofs.Fails && claim.Status != proofs.Consistent {
				continue
			}
			note := fmt.Sprintf("%s %s for %s: %s.", claim.Claim, describeStatus(claim), names[i], claim.Detail)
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
