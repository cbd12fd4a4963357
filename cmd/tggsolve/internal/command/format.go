package command

import (
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"tggsolve/cmd/tggsolve/internal/figure"
	"tggsolve/cmd/tggsolve/internal/report"
)

var reportFormatsByExtension = map[string]report.Format{
	".txt": report.Text, ".json": report.JSON, ".csv": report.CSV, ".md": report.Markdown, ".tex": report.LaTeX,
}

var (
	reportExtensions = []string{".txt", ".json", ".csv", ".md", ".tex"} // in the order of error messages
	figureExtensions = []string{".svg", ".pdf", ".png", ".pgf", ".tex"}
	latexFlagNames   = []string{"caption", "caption-latex", "label", "standalone"}
	figureFlagNames  = []string{"width", "no-description", "opaque"}
)

// lowerExtension returns the extension of path in lower case.
func lowerExtension(path string) string { return strings.ToLower(filepath.Ext(path)) }

// figureFormat returns the format of -o, if the command is to draw a figure there.
func (a *application) figureFormat() (format figure.Format, isFigure bool) {
	extension := lowerExtension(a.outputPath)
	_, isReport := a.findReportFormat(extension)
	format, isFigure = figure.FindFormat(extension)
	return format, isFigure && a.spec.drawsFigure && !isReport
}

func (a *application) findReportFormat(extension string) (report.Format, bool) {
	format, ok := reportFormatsByExtension[extension]
	return format, ok && a.hasFlag("format")
}

func (a *application) plotFilePath() string {
	if !a.isFlagSet(a.spec.plotFlagName) {
		return ""
	}
	return a.command.Flag(a.spec.plotFlagName).Value.String()
}

// resolveOutputFormat sets the report format, and rejects the flags that no output would honour.
func (a *application) resolveOutputFormat() error {
	if a.outputPath == "-" {
		a.outputPath = ""
	}
	extension := lowerExtension(a.outputPath)
	figureFormat, hasFigure := a.figureFormat()
	reportFormat, hasReportExtension := a.findReportFormat(extension)
	hasOwnFormat := a.isFlagSet(a.spec.formatFlagName) || slices.Contains(a.spec.extensions, extension)
	hasReport := a.hasFlag("format") && !hasFigure && !hasOwnFormat
	isFormatChosen := a.isFlagSet("format") || hasReportExtension
	switch {
	case hasFigure && a.isFlagSet(a.spec.formatFlagName):
		return a.findSetFlag("on the figure "+a.outputPath, a.spec.formatFlagName)
	case !hasReport && a.isFlagSet("format"):
		return a.findSetFlag("on this output, which is not a report", "format")
	case extension != "" && !hasFigure && !hasOwnFormat && !isFormatChosen:
		return a.newExtensionError(extension)
	case !a.isFlagSet("format"):
		a.reportOptions.Format = reportFormat
	}
	if a.isFlagSet(a.spec.plotFlagName) {
		figureFormat, hasFigure = figure.FindFormat(lowerExtension(a.plotFilePath()))
		if !hasFigure {
			return fmt.Errorf("--%s %q is not a figure file: use %s",
				a.spec.plotFlagName, a.plotFilePath(), strings.Join(figureExtensions, ", "))
		}
	}
	if !hasFigure && slices.ContainsFunc(figureFlagNames, a.isFlagSet) {
		return a.findSetFlag("without a figure file", figureFlagNames...)
	}
	a.figureOptions.Format = figureFormat
	hasLaTeXFigure := hasFigure && figureFormat == figure.PGF
	if hasReport && !isFormatChosen && !hasLaTeXFigure && slices.ContainsFunc(latexFlagNames, a.isFlagSet) {
		a.reportOptions.Format = report.LaTeX
	}
	return a.assignLaTeXOptions(hasReport && a.reportOptions.Format == report.LaTeX, hasLaTeXFigure)
}

// assignLaTeXOptions gives the caption and the label to the report if it is LaTeX, and otherwise to the figure.
func (a *application) assignLaTeXOptions(hasLaTeXReport, hasLaTeXFigure bool) error {
	if !hasLaTeXReport && !hasLaTeXFigure {
		return a.findSetFlag("without LaTeX output, such as a .tex file", latexFlagNames...)
	}
	a.reportOptions.Provenance = formatProvenance()
	if hasLaTeXFigure {
		a.figureOptions.Options = a.reportOptions.Options
	}
	if hasLaTeXReport {
		a.figureOptions.Caption = ""
		a.figureOptions.CaptionLaTeX = ""
		a.figureOptions.Label = ""
	}
	return nil
}

func (a *application) newExtensionError(extension string) error {
	var supported []string
	formatFlagName := a.spec.formatFlagName
	if a.hasFlag("format") {
		supported = reportExtensions
		formatFlagName = "format"
	}
	supported = slices.Concat(supported, a.spec.extensions)
	for _, figureExtension := range figureExtensions {
		if a.spec.drawsFigure && !slices.Contains(supported, figureExtension) {
			supported = append(supported, figureExtension)
		}
	}
	message := fmt.Sprintf("%s cannot write a %s file: use %s",
		commandName(a.command), extension, strings.Join(supported, ", "))
	if formatFlagName != "" {
		message += ", or name the format with --" + formatFlagName
	}
	return errors.New(message)
}
