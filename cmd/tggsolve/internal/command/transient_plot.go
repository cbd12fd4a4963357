package command

import (
	"context"
	"io"
	"slices"

	"tggsolve/cmd/tggsolve/internal/figure"
	"tggsolve/solve"
)

// writePlot solves again, at times close enough for a smooth curve, so that --plot never changes the table.
func (r *transientCommand) writePlot(
	ctx context.Context, j job, options solve.TransientOptions, snapshots []solve.Snapshot,
) error {
	last := slices.MaxFunc(snapshots, func(a, b solve.Snapshot) int { return a.T.Cmp(b.T) })
	points, err := solveCurve(ctx, j.model, options, last.T)
	if err != nil {
		return err
	}
	curves := figure.Curves{
		Solutions:  []figure.TransientSolution{{Input: j.Input, Points: points}},
		Quantities: []figure.Quantity{figure.Finished, figure.Elected, figure.MeanSurvivors},
		Titles:     j.newFigureTitles("The election over time"),
	}
	r.progress.clear()
	return r.files.Write(ctx, r.plotPath, func(w io.Writer) error { return figure.Write(w, curves, r.figureOptions) })
}
