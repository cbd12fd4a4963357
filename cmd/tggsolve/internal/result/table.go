package result

import (
	"cmp"
	"slices"

	"tggsolve/cmd/internal/job"
	"tggsolve/cmd/tggsolve/internal/report"
	"tggsolve/proofs/simulate"
	"tggsolve/state/graph"
	"tggsolve/state/graphio"
)

// The keys that only CSV and JSON have. They describe a row that was sampled.
const (
	seedKey    = "seed"
	runsKey    = "runs"
	lowSuffix  = "_low"
	highSuffix = "_high"
)

// intervalDigits is the default number of significant digits of an interval in text, Markdown and LaTeX.
const intervalDigits = 3

// A tableRow holds only cells, so that each graph and result can be freed before the next is solved.
type tableRow struct {
	graphCells map[string]report.Cell // by column key
	outcomes   []tableOutcome         // by variant
	errs       []error
}

// A tableOutcome is the part of a row that belongs to one variant.
type tableOutcome struct {
	rules graph.RuleSet // nil if the graph should decide, but is invalid
	cells map[string]report.Cell
}

// A Table has a row for each graph, in which the variants stand side by side.
type Table struct {
	Variants         []job.Variant
	Columns          []Column
	HasChosenColumns bool // Columns is not the default list
	Precision        Precision
	AllowsEstimate   bool
	Seed             uint64 // of random shapes and of samples

	rows                []tableRow
	hasWeights          bool
	hasRandomShape      bool
	skippedTitles       report.Summary
	hasFallbackDecimals bool
	runCounts           []int64 // of each sample
}

// An Outcome is what one variant gives on one graph. Its Answer is empty if no column needs it, or if Err is set.
type Outcome struct {
	Rules graph.RuleSet // nil if the graph should decide, but is invalid
	Answer
	Err error
}

// AddUnreadableGraph adds the row of a graph that could not be read or built.
func (b *Table) AddUnreadableGraph(name string, err error) {
	r := tableRow{graphCells: map[string]report.Cell{graphKey: report.NewTextCell(name)}, errs: []error{err}}
	for _, variant := range b.Variants {
		r.outcomes = append(r.outcomes, b.formatOutcome(Outcome{Rules: variant.Rules, Err: err}))
	}
	b.rows = append(b.rows, r)
}

// AddGraph adds a row, from the outcome of each variant. It returns the distinct errors of the outcomes.
func (b *Table) AddGraph(input graphio.Input, outcomes []Outcome) []error {
	r := tableRow{graphCells: map[string]report.Cell{}}
	for _, column := range allColumns {
		if column.newGraphCell != nil {
			r.graphCells[column.key] = column.newGraphCell(job.Job{Input: input})
		}
	}
	b.hasWeights = b.hasWeights || input.Weights != nil
	b.hasRandomShape = b.hasRandomShape || input.Seed != nil
	b.skippedTitles = append(b.skippedTitles, summarizeTitles(job.Job{Input: input})...)
	for _, outcome := range outcomes {
		if outcome.Err != nil {
			r.errs = append(r.errs, outcome.Err)
		}
		if outcome.Sample != nil || input.Seed != nil {
			r.graphCells[seedKey] = report.NewUintCell(b.Seed)
		}
		r.outcomes = append(r.outcomes, b.formatOutcome(outcome))
	}
	r.errs = slices.CompactFunc(r.errs, func(a, b error) bool { return a.Error() == b.Error() })
	b.rows = append(b.rows, r)
	return r.errs
}

func (b *Table) formatOutcome(outcome Outcome) tableOutcome {
	o := tableOutcome{rules: outcome.Rules, cells: map[string]report.Cell{}}
	if outcome.Rules != nil {
		o.cells[rulesKey] = report.NewTextCell(outcome.Rules.GetName())
	}
	switch {
	case job.IsLimitError(outcome.Err):
		o.cells[verdictKey] = report.NewTextCell("too large")
	case outcome.Err != nil:
		o.cells[verdictKey] = report.NewTextCell("error")
	case outcome.Sample != nil:
		b.addEstimateCells(o, outcome.Sample)
	case outcome.Solution != nil:
		b.hasFallbackDecimals = b.hasFallbackDecimals || outcome.Precision != b.Precision
		for _, column := range b.Columns {
			if column.needsResult() {
				o.cells[column.key] = column.newResultCell(outcome.Solution, outcome.Precision)
			}
		}
	}
	return o
}

// addEstimateCells displays each interval, so that an estimate cannot be mistaken for an exact value.
func (b *Table) addEstimateCells(o tableOutcome, sample *simulate.Sample) {
	b.runCounts = append(b.runCounts, sample.Runs)
	o.cells[runsKey] = report.NewIntCell(sample.Runs)
	o.cells[engineKey] = report.NewTextCell("simulation")
	o.cells[verdictKey] = report.NewTextCell("undecided (estimate)")
	if sample.TestUniformity().Rejects() {
		o.cells[verdictKey] = report.NewTextCell("not uniform (estimate)")
	}
	newCell := func(x float64) report.Cell {
		return newQuotedFloatCell(x, cmp.Or(int(b.Precision), EstimateDigits))
	}
	for _, column := range b.Columns {
		if column.estimate == nil {
			continue
		}
		estimate := column.estimate(sample)
		interval := formatInterval(estimate, cmp.Or(int(b.Precision), intervalDigits))
		o.cells[column.key] = newCell(estimate.Value).WithDisplayText(interval)
		o.cells[column.key+lowSuffix] = newCell(estimate.Low)
		o.cells[column.key+highSuffix] = newCell(estimate.High)
	}
}
