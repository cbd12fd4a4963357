// Package report holds a command's result once, and writes it as text, CSV,
// JSON, Markdown or LaTeX. Users' text stays text in each.
package report

import (
	"bufio"
	"fmt"
	"io"

	"tggsolve/cmd/tggsolve/internal/latex"
	"tggsolve/internal/enum"
)

// A Format is an output format for a report.
type Format uint8

// The formats.
const (
	Text Format = iota
	JSON
	CSV
	Markdown
	LaTeX
)

func (f Format) String() string { return enum.Format(f, "text", "json", "csv", "markdown", "latex") }

// A Report is a result, in the three structures that the formats need. They share their cells and tables.
type Report struct {
	Sections   []Section // for text, Markdown and LaTeX
	CSVTable   Table
	JSONObject Object
}

// A Section is a [Summary], a [Note], [Prose], a [Picture], a [Formula] or a [Table].
type Section interface {
	writeText(w *bufio.Writer)
	writeMarkdown(w *bufio.Writer)
	writeLaTeX(w *latexWriter)
}

// A Summary is a list of labelled lines.
type Summary []SummaryField

// A SummaryField is one labelled line.
type SummaryField struct{ Label, Value string }

// A Note is a paragraph, which may hold the user's text.
type Note string

// Prose is a paragraph of the program's own text, with each formula between dollar signs: "probability $1/n$".
type Prose string

func (p Prose) toNote() Note { return Note(latex.RemoveFormulaMarks(string(p))) }

// A Picture is lines of fixed-width text.
type Picture []string

// A Formula is mathematics, as plain text and as LaTeX source.
type Formula struct{ Plain, LaTeX string }

// Options are the user's choices of how to write a report.
type Options struct {
	Format        Format
	latex.Options                      // the caption and the label go to the first table
	Warn          func(message string) // optional; receives the characters that cannot be typeset
}

// Write writes the report in options.Format.
func (r Report) Write(destination io.Writer, options Options) error {
	const bufferSize = 1 << 16
	w := bufio.NewWriterSize(destination, bufferSize)
	switch options.Format {
	case Text:
		r.writeSections(w, Section.writeText)
	case Markdown:
		r.writeSections(w, Section.writeMarkdown)
	case JSON:
		r.JSONObject.writeJSON(w, "")
		w.WriteByte('\n')
	case CSV:
		if err := r.CSVTable.writeCSV(w); err != nil {
			return err
		}
	case LaTeX:
		if err := r.writeLaTeX(w, options); err != nil {
			return err
		}
	default:
		return fmt.Errorf("invalid report format %v", options.Format)
	}
	return w.Flush()
}

func (r Report) writeSections(w *bufio.Writer, writeSection func(Section, *bufio.Writer)) {
	for i, section := range r.Sections {
		if i > 0 {
			w.WriteByte('\n')
		}
		writeSection(section, w)
	}
}
