package command

import (
	"context"
	"io"
	"os"

	"tggsolve/cmd/tggsolve/internal/figure"
	"tggsolve/cmd/tggsolve/internal/report"
)

// registerOutputs rejects an unwritable or repeated output before any work is done.
func (a *application) registerOutputs() error {
	var err error
	if a.outputPath == "" {
		err = a.files.AddStandardOutput()
	} else {
		err = a.files.AddOutput(a.outputPath)
	}
	if err != nil || a.plotFilePath() == "" {
		return err
	}
	return a.files.AddOutput(a.plotFilePath())
}

// writeOutput sends a command's result to -o, or to standard output.
func (a *application) writeOutput(ctx context.Context, write func(io.Writer) error) error {
	a.progress.clear()
	if a.outputPath == "" {
		return write(os.Stdout)
	}
	return a.files.Write(ctx, a.outputPath, write)
}

// writeWithStatus is writeOutput, but returns code as an error if it is not exitSuccess.
func (a *application) writeWithStatus(ctx context.Context, write func(io.Writer) error, code exitStatus) error {
	err := a.writeOutput(ctx, write)
	if err != nil || code == exitSuccess {
		return err
	}
	return code
}

// writeReport is writeWithStatus for a report, in the format that the flags select.
func (a *application) writeReport(ctx context.Context, r report.Report, code exitStatus) error {
	return a.writeWithStatus(ctx, func(w io.Writer) error { return r.Write(w, a.reportOptions) }, code)
}

// writeFigure is writeWithStatus for a figure, in the format of -o.
func (a *application) writeFigure(ctx context.Context, f figure.Figure, code exitStatus) error {
	return a.writeWithStatus(ctx, func(w io.Writer) error { return figure.Write(w, f, a.figureOptions) }, code)
}

// adaptWriterTo returns source.WriteTo in the form that writeOutput takes.
func adaptWriterTo(source io.WriterTo) func(io.Writer) error {
	return func(w io.Writer) error {
		_, err := source.WriteTo(w)
		return err
	}
}
