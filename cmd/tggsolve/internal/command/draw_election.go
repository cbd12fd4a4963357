package command

import (
	"cmp"
	"context"
	"slices"

	"tggsolve/cmd/tggsolve/internal/figure"
	"tggsolve/cmd/tggsolve/internal/report"
)

// drawElection draws one graph under the model of each job.
func (r *drawCommand) drawElection(ctx context.Context, jobs []job) error {
	first := jobs[0]
	format, isFigure := r.figureFormat()
	if err := figure.CheckVertexCount(len(jobs)*first.Graph.Len(), format); err != nil {
		return err
	}
	election := figure.Election{Input: first.Input, Labels: r.vertexLabels}
	names := nameVariants(listModels(jobs))
	var verdicts report.Summary
	for i, j := range jobs {
		outcome, verdict, err := r.solveOutcome(ctx, j)
		if err != nil {
			return j.locateClassError(err)
		}
		outcome.Name = names[i]
		election.Outcomes = append(election.Outcomes, outcome)
		verdicts = append(verdicts, qualifySummary(report.Summary{verdict}, names, i)...)
	}
	if !isFigure {
		return r.writePictures(ctx, election, slices.Concat(summarizeJobs(jobs), verdicts))
	}
	subject := "Probability of election"
	if slices.ContainsFunc(election.Outcomes, func(o figure.Outcome) bool { return o.Estimates != nil }) {
		subject = "Estimated probability of election"
	}
	election.Caption = formatJobsCaption(subject, jobs)
	_, election.Description = nameJobs(jobs, first.Seed != nil)
	return r.writeFigure(ctx, election, exitSuccess)
}

func (r *drawCommand) solveOutcome(ctx context.Context, j job) (o figure.Outcome, _ report.SummaryField, err error) {
	const maxFractionVertexCount = 12 // a larger graph rarely has fractions that fit its vertices
	o.Initial, o.Tree, err = computeInitialState(j)
	if err != nil {
		return o, report.SummaryField{}, err
	}
	options := r.solveOptions()
	options.SkipMoments = true
	if j.Graph.Len() > maxFractionVertexCount {
		options.DecimalDigits = cmp.Or(r.digits, figure.LabelDigits)
	}
	answer, err := r.solveOrEstimate(ctx, j, options, figure.LabelDigits)
	if err != nil {
		return o, report.SummaryField{}, err
	}
	if answer.sample == nil {
		o.Probabilities = answer.result.Probabilities
		o.Digits = int(answer.precision)
		o.IsUniform = answer.result.Uniform()
		return o, answer.precision.summarizeVerdict(answer.result), nil
	}
	o.SampleName = describeSample(answer.sample, r.seed)
	for _, winCount := range answer.sample.Wins {
		o.Estimates = append(o.Estimates, answer.sample.EstimateProbability(winCount))
	}
	return o, report.NewSummaryField("Sampled", "%s, because the exact solution exceeds a limit", o.SampleName), nil
}

func (r *drawCommand) drawBareGraph(ctx context.Context, j job) error {
	election := figure.Election{Caption: "The graph " + j.formatName() + ".", Input: j.Input, Labels: r.vertexLabels}
	if _, isFigure := r.figureFormat(); isFigure {
		return r.writeFigure(ctx, election, exitSuccess)
	}
	return r.writePictures(ctx, election, report.Summary{j.summarizeGraph()})
}

// writePictures draws each outcome in text.
func (r *drawCommand) writePictures(ctx context.Context, election figure.Election, summary report.Summary) error {
	blocks := []report.Block{summary}
	var keys []report.Block
	for i := range max(1, len(election.Outcomes)) {
		lines, key, err := election.FormatText(i)
		if err != nil {
			return err
		}
		if len(election.Outcomes) > 1 {
			blocks = append(blocks, report.Note(election.Outcomes[i].Name+":"))
		}
		blocks = append(blocks, report.Picture(lines))
		keys = append(keys, report.Note(key))
	}
	return r.writeReport(ctx, report.Report{Blocks: append(blocks, slices.Compact(keys)...)}, exitSuccess)
}
