// Package latex holds what tables and figures share in LaTeX: the user's options, the
// preamble, the encoding of text, and estimates of its width. Its output needs only
// pdfLaTeX with TeX Live's recommended packages and fonts, and PGF.
package latex

import (
	"errors"
	"fmt"
	"regexp"
	"strings"

	"tggsolve/internal/text"
)

const (
	// ColumnWidth is the narrowest \linewidth, in points, that output fits by default.
	// It is one column of a two-column article on A4 paper; US Letter gives 229.5.
	ColumnWidth = 221
	// MinFontSize is the size, in points, below which no text is set.
	MinFontSize = 7
)

// Options are the user's choices for a LaTeX table or figure.
type Options struct {
	Caption      string // text, which is escaped
	CaptionLaTeX string // markup, which is copied
	Label        string
	Standalone   bool   // write a whole document
	Provenance   string // the version and the command line, for the first comment
}

var labelPattern = regexp.MustCompile(`^[A-Za-z0-9:._/+ -]*$`)

// Validate rejects two captions, and a label that LaTeX would read as commands.
func (o Options) Validate() error {
	if o.Caption != "" && o.CaptionLaTeX != "" {
		return errors.New("--caption and --caption-latex are both set; expected one of them")
	}
	if !labelPattern.MatchString(o.Label) {
		return fmt.Errorf("the label %q may hold only letters, digits and : . _ / + -", o.Label)
	}
	return nil
}

// HasCaptionOrLabel reports whether the user set a caption or a label.
func (o Options) HasCaptionOrLabel() bool { return o.Caption+o.CaptionLaTeX+o.Label != "" }

// FormatCaption returns the \caption and \label commands. If the user set no caption, defaultText is used.
func (o Options) FormatCaption(encoder *Encoder, defaultText string) string {
	var caption string
	switch {
	case o.CaptionLaTeX != "":
		caption = o.CaptionLaTeX
	case o.Caption != "":
		caption = encoder.EncodeText(o.Caption)
	default:
		caption = encoder.EncodeText(defaultText)
	}
	source := `\caption{` + caption + "}"
	if o.Label != "" {
		source += `\label{` + o.Label + "}"
	}
	return source
}

// FormatHeader returns the provenance comment, and then either the preamble of a standalone
// document, whose text is textWidth by textHeight points, or a comment that names the required package.
func (o Options) FormatHeader(packageName string, textWidth, textHeight float64) string {
	const margin = 60
	header := ""
	if o.Provenance != "" {
		header = FormatComment(o.Provenance)
	}
	if !o.Standalone {
		return header + FormatComment(`Requires \usepackage{`+packageName+"}.")
	}
	// Times has T1 outlines among the recommended fonts, and Computer Modern does not.
	return header + fmt.Sprintf(`\documentclass{article}
\usepackage[T1]{fontenc}
\usepackage{mathptmx,courier,%s}
\usepackage[paperwidth=%.0fpt,paperheight=%.0fpt,margin=%dpt]{geometry}
\setlength{\parindent}{0pt}
\setlength{\parskip}{1ex}
\begin{document}
`, packageName, textWidth+2*margin, textHeight+2*margin, margin)
}

// FormatFooter returns the end of a standalone document, or nothing for a fragment.
func (o Options) FormatFooter() string {
	if o.Standalone {
		return "\\end{document}\n"
	}
	return ""
}

// maxLineLength keeps lines far below TeX's input buffer of 200,000 bytes.
const maxLineLength = 4000

// FormatComment returns s as a comment that ends with a line break.
func FormatComment(s string) string {
	var comment strings.Builder
	comment.WriteString("% ")
	lineStart := 0
	for i, r := range text.EscapeControls(s) {
		if i-lineStart >= maxLineLength {
			comment.WriteString("\n% ")
			lineStart = i
		}
		comment.WriteRune(r)
	}
	return comment.String() + "\n"
}

// FormatFontSize returns the commands that select a font size, in points.
func FormatFontSize(size float64) string {
	return fmt.Sprintf(`\fontsize{%.3g}{%.3g}\selectfont`, size, 1.2*size)
}

// PageWidth is the text width of the classes article and llncs, in points.
const PageWidth = 345

// FormatWideFloat returns the delimiters of a "table" or a "figure" that spans both columns of a page.
func FormatWideFloat(kind string) (begin, end string) {
	const definition = `\ifcsname %[1]s*\endcsname\else\newenvironment{%[1]s*}{\%[1]s}{\end%[1]s}\fi %% for Beamer`
	return fmt.Sprintf(definition+"\n"+`\begin{%[1]s*}`, kind), `\end{` + kind + `*}`
}
