package command

import (
	"cmp"
	"context"
	"slices"

	"tggsolve/cmd/tggsolve/internal/report"
	"tggsolve/ctmc"
	"tggsolve/internal/work"
	"tggsolve/proofs/simulate"
	"tggsolve/solve"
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

// intervalDigits is the default number of significant digits with which people see an interval.
const intervalDigits = 3

// A tableRow holds only cells, so that each graph and result can be freed before the next is solved.
type tableRow struct {
	graphCells map[string]report.Cell // by column key
	outcomes   []tableOutcome         // by variant
	errs       []error
}

// An tableOutcome is the part of a row that belongs to one variant.
type tableOutcome struct {
	rules graph.RuleSet // nil if the graph should decide, but is invalid
	cells map[string]report.Cell
}

type tableBuilder struct {
	app      *application
	variants []ctmc.Model
	columns  []columnSpec
	options  solve.Options

	rows                []tableRow
	hasSuccess          bool // of some graph under some variant
	hasWeights          bool
	hasRandomShape      bool
	hasFallbackDecimals bool
	runCounts           []int64 // of each sample
	exitCode            exitStatus
}

func (b *tableBuilder) addRows(ctx context.Context, sources []graphSource) error {
	b.options = b.app.solveOptions()
	b.options.SkipMoments = !needsMoments(b.columns)
	rowProgress := b.app.progress.start()
	if len(sources) > 1 {
		b.options.Progress = nil
	}
	for i, source := range sources {
		r := b.buildRow(ctx, source)
		if ctx.Err() != nil {
			return context.Cause(ctx)
		}
		for _, err := range r.errs {
			b.exitCode = max(b.exitCode, b.app.printError(err))
		}
		b.rows = append(b.rows, r)
		work.ReportProgress(rowProgress, int64(i+1), int64(len(sources)))
	}
	return nil
}

func (b *tableBuilder) buildRow(ctx context.Context, source graphSource) tableRow {
	r := tableRow{graphCells: map[string]report.Cell{graphKey: report.NewTextCell(source.name)}}
	input, loadErr := source.load()
	if loadErr != nil {
		r.errs = []error{loadErr}
		for _, variant := range b.variants {
			r.outcomes = append(r.outcomes, newFailedOutcome(variant.Rules, loadErr))
		}
		return r
	}
	for _, column := range allColumns {
		if column.newGraphCell != nil {
			r.graphCells[column.key] = column.newGraphCell(job{Input: input})
		}
	}
	b.hasWeights = b.hasWeights || input.Weights != nil
	b.hasRandomShape = b.hasRandomShape || input.Seed != nil
	if input.Seed != nil {
		r.graphCells[seedKey] = report.NewUintCell(*input.Seed)
	}
	for _, variant := range b.variants {
		o, err := b.solveVariant(ctx, input, variant)
		if err != nil {
			o = newFailedOutcome(o.rules, err)
			r.errs = append(r.errs, err)
		}
		b.hasSuccess = b.hasSuccess || err == nil
		if _, isSampled := o.cells[runsKey]; isSampled {
			r.graphCells[seedKey] = report.NewUintCell(b.app.seed)
		}
		r.outcomes = append(r.outcomes, o)
	}
	r.errs = slices.CompactFunc(r.errs, func(a, b error) bool { return a.Error() == b.Error() })
	return r
}

func newOutcome(rules graph.RuleSet) tableOutcome {
	o := tableOutcome{rules: rules, cells: map[string]report.Cell{}}
	if rules != nil {
		o.cells[rulesKey] = report.NewTextCell(rules.GetName())
	}
	return o
}

func newFailedOutcome(rules graph.RuleSet, err error) tableOutcome {
	o := newOutcome(rules)
	o.cells[verdictKey] = report.NewTextCell("error")
	if isLimitError(err) {
		o.cells[verdictKey] = report.NewTextCell("too large")
	}
	return o
}

func (b *tableBuilder) solveVariant(
	ctx context.Context, input graphio.Input, variant ctmc.Model,
) (tableOutcome, error) {
	j, err := newJob(input, variant)
	if err != nil {
		return tableOutcome{}, err
	}
	o := newOutcome(j.model.Rules)
	if !slices.ContainsFunc(b.columns, columnSpec.needsResult) {
		return o, nil
	}
	answer, err := b.app.solveOrEstimate(ctx, j, b.options, b.chooseFallbackDigits())
	if err != nil {
		return o, j.locateError(err)
	}
	if answer.sample != nil {
		b.addEstimateCells(o, answer.sample)
		return o, nil
	}
	b.hasFallbackDecimals = b.hasFallbackDecimals || answer.precision != b.app.precision()
	for _, column := range b.columns {
		if column.needsResult() {
			o.cells[column.key] = column.newResultCell(answer.result, answer.precision)
		}
	}
	return o, nil
}

// chooseFallbackDigits returns the length of the decimals that may replace slow fractions, or 0 if none may.
func (b *tableBuilder) chooseFallbackDigits() int {
	switch format := b.app.reportOptions.Format; {
	case (format == report.Text || format == report.LaTeX) && !b.app.exactMoments:
		return report.RoundedDigits // such fractions would be rounded anyway
	case b.app.allowsEstimate:
		return int(decimalPrecision) // which is better than a sample
	}
	return 0
}

// addEstimateCells shows people the intervals, so that an estimate cannot be mistaken for an exact value.
func (b *tableBuilder) addEstimateCells(o tableOutcome, sample *simulate.Sample) {
	b.runCounts = append(b.runCounts, sample.Runs)
	o.cells[runsKey] = report.NewIntCell(sample.Runs)
	o.cells[engineKey] = report.NewTextCell("simulation")
	o.cells[verdictKey] = report.NewTextCell("undecided (estimate)")
	if sample.TestUniformity().Rejects() {
		o.cells[verdictKey] = report.NewTextCell("not uniform (estimate)")
	}
	newCell := func(x float64) report.Cell {
		return newQuotedFloatCell(x, cmp.Or(b.app.digits, estimateDigits))
	}
	for _, column := range b.columns {
		if column.estimate == nil {
			continue
		}
		estimate := column.estimate(sample)
		interval := formatInterval(estimate, cmp.Or(b.app.digits, intervalDigits))
		o.cells[column.key] = newCell(estimate.Value).WithDisplayText(interval)
		o.cells[column.key+lowSuffix] = newCell(estimate.Low)
		o.cells[column.key+highSuffix] = newCell(estimate.High)
	}
}
