package command

import (
	"cmp"
	"context"

	"tggsolve/cmd/internal/job"
	"tggsolve/cmd/tggsolve/internal/figure"
	"tggsolve/cmd/tggsolve/internal/result"
	"tggsolve/state/graphio"
)

// drawElection draws one graph under the variant of each job.
func (r *drawCommand) drawElection(ctx context.Context, jobs []job.Job) error {
	const maxFractionVertexCount = 12 // a larger graph rarely has fractions that fit its vertices
	vertexCount := jobs[0].Graph.Len()
	format, _ := r.figureFormat()
	if err := figure.CheckVertexCount(len(jobs)*vertexCount, format); err != nil {
		return err
	}
	options := r.solveOptions()
	options.SkipMoments = true
	if vertexCount > maxFractionVertexCount {
		options.DecimalDigits = cmp.Or(r.digits, figure.LabelDigits)
	}
	var answers []result.Answer
	for _, j := range jobs {
		answer, err := r.solveOrEstimate(ctx, j, options, figure.LabelDigits)
		if err != nil {
			return err
		}
		answers = append(answers, answer)
	}
	drawing, err := result.NewDrawing(jobs, answers, r.vertexLabels)
	if err != nil {
		return err
	}
	return r.writeDrawing(ctx, drawing)
}

func (r *drawCommand) drawBareGraph(ctx context.Context, input graphio.Input) error {
	return r.writeDrawing(ctx, result.NewBareDrawing(input, r.vertexLabels))
}

func (r *drawCommand) writeDrawing(ctx context.Context, drawing result.Drawing) error {
	if _, isFigure := r.figureFormat(); isFigure {
		return r.writeFigure(ctx, drawing.Figure, exitSuccess)
	}
	output, err := drawing.BuildReport()
	if err != nil {
		return err
	}
	return r.writeReport(ctx, output, exitSuccess)
}
