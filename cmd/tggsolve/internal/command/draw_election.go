package command

import (
	"context"

	"tggsolve/cmd/tggsolve/internal/figure"
	"tggsolve/cmd/tggsolve/internal/report"
)

func (r *drawCommand) drawElection(ctx context.Context, j job) error {
	format, isFigure := r.figureFormat()
	if err := figure.CheckVertexCount(j.Graph.Len(), format); err != nil {
		return err
	}
	options := r.solveOptions()
	if isFigure { // the terminal also gets a verdict with exact fractions
		options.DecimalDigits = figure.ChooseDecimalDigits(j.Graph.Len())
	}
	result, sample, err := r.solveOrEstimate(ctx, j, options)
	if err != nil {
		return err
	}
	election := figure.Election{Model: j.model, Input: j.Input, Labels: r.vertexLabels}
	var outcome report.SummaryField
	if sample == nil {
		election.Probabilities = result.Probabilities
		election.AreRounded = options.DecimalDigits > 0 && !result.Uniform()
		outcome = r.precision().summarizeVerdict(result)
	} else {
		election.SampleName = describeSample(sample, r.seed)
		for _, winCount := range sample.Wins {
			election.Estimates = append(election.Estimates, sample.EstimateProbability(winCount))
		}
		outcome = report.NewSummaryField("Sampled",
			"%s, because the exact solution exceeds a limit", election.SampleName)
	}
	if isFigure {
		return r.writeFigure(ctx, election, exitSuccess)
	}
	lines, key, err := election.FormatText()
	if err != nil {
		return err
	}
	blocks := []report.Block{j.summarize(outcome), report.Picture(lines), report.Note(key)}
	return r.writeReport(ctx, report.Report{Blocks: blocks}, exitSuccess)
}
