package result

import (
	"fmt"
	"strings"

	"tggsolve/cmd/internal/job"
	"tggsolve/cmd/tggsolve/internal/report"
	"tggsolve/proofs"
)

// A RadiiOutcome holds the radii of a script, or the limit that prevented their measurement.
type RadiiOutcome struct {
	proofs.Radii
	SkipReason string
}

func (r *VerifiedGraph) summarizeRadii() (summary report.Summary) {
	names := job.Compare(r.Variants...).Names
	for i, variant := range r.Variants {
		if variant.IsScript() {
			field := report.SummaryField{Label: "Radii", Value: r.Radii[i].describe()}
			summary = append(summary, qualifySummary(report.Summary{field}, names, i)...)
		}
	}
	return summary
}

func (o RadiiOutcome) describe() string {
	switch {
	case o.SkipReason != "":
		return "skipped: " + o.SkipReason
	case len(o.WholeGraphQueries) > 0:
		return fmt.Sprintf("reads the whole graph, through %s; write radius %d",
			strings.Join(o.WholeGraphQueries, " and "), o.Write)
	}
	return fmt.Sprintf("read radius %d; write radius %d", o.Read, o.Write)
}

// addRadiiField returns object with the field "radii", which has an entry for each script.
func (r *VerifiedGraph) addRadiiField(object report.Object) report.Object {
	var entries []report.Value
	for i, variant := range r.Variants {
		if variant.IsScript() {
			entries = append(entries, append(newVariantObject(variant), r.Radii[i].newObject()...))
		}
	}
	if entries == nil {
		return object
	}
	return object.WithField("radii", newValueList(entries))
}

func (o RadiiOutcome) newObject() report.Object {
	if o.SkipReason != "" {
		return report.Object{}.WithField("skipped", report.NewTextCell(o.SkipReason))
	}
	var readRadius report.Cell // null if the script reads the whole graph
	if len(o.WholeGraphQueries) == 0 {
		readRadius = report.NewIntCell(o.Read)
	}
	newNameCell := func(name string) report.Value { return report.NewTextCell(name) }
	return report.Object{}.
		WithField("read", readRadius).
		WithField("write", report.NewIntCell(o.Write)).
		WithField("whole_graph_queries", report.NewList(o.WholeGraphQueries, newNameCell))
}
