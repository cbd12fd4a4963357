package result

import (
	"fmt"
	"strings"

	"tggsolve/cmd/tggsolve/internal/report"
	"tggsolve/internal/numeral"
	"tggsolve/proofs"
)

// sumCensusCounts returns a count over all sizes, or [proofs.UnknownCount].
// It also returns the first size at which the count is positive, or 0.
func sumCensusCounts(c *proofs.Census, getCount func(proofs.SizeSummary) int64) (total int64, firstSize int) {
	for i, summary := range c.Sizes {
		count := getCount(summary)
		if count > 0 && firstSize == 0 {
			firstSize = i + 1
		}
		if count == proofs.UnknownCount || total == proofs.UnknownCount {
			total = proofs.UnknownCount
		} else {
			total += count
		}
	}
	return total, firstSize
}

// summarizeCensusVerdict returns the verdict and, under a script, the numberings that it covers.
func summarizeCensusVerdict(c *proofs.Census, isScript bool) report.Summary {
	clauses := []string{"uniform on all of them"}
	if _, size := sumCensusCounts(c, getNonUniform); size > 0 {
		clauses[0] = fmt.Sprint("not uniform, first at size ", size)
	}
	if _, size := sumCensusCounts(c, getDeadlocks); size > 0 {
		clauses = append(clauses, fmt.Sprint("can end without a leader, first at size ", size))
	}
	if isScript {
		clauses = append(clauses, describeDisconnections(c))
	}
	summary := report.Summary{{Label: "Verdict", Value: strings.Join(clauses, "; ")}}
	if !isScript {
		return summary
	}
	graphCount, _ := sumCensusCounts(c, func(summary proofs.SizeSummary) int64 { return summary.Graphs })
	renumberedCount, _ := sumCensusCounts(c, func(summary proofs.SizeSummary) int64 { return summary.Renumbered })
	return append(summary, summarizeNumberings(renumberedCount, graphCount))
}

func describeDisconnections(c *proofs.Census) string {
	switch total, size := sumCensusCounts(c, getDisconnections); total {
	case proofs.UnknownCount:
		return "disconnections are unknown"
	case 0:
		return "no graph can be disconnected"
	default:
		return fmt.Sprintf("%s can be disconnected, first at size %d",
			numeral.FormatPlural(int(total), "graph", "graphs"), size)
	}
}

func summarizeNumberings(renumberedCount, graphCount int64) report.SummaryField {
	tried := fmt.Sprintf("all up to %d vertices; above that, each graph's own, its reverse and a random one",
		proofs.MaxFullyRenumberedSize)
	switch {
	case renumberedCount == proofs.UnknownCount:
		tried = "only each graph's own is certain, because a census file has a version before 4"
	case renumberedCount < graphCount:
		tried += fmt.Sprintf("; but only its own for %s whose points the script reads",
			numeral.FormatPlural(int(graphCount-renumberedCount), "graph", "graphs"))
	}
	return report.SummaryField{Label: "Numberings", Value: tried}
}
