package report

import (
	"bufio"
	"regexp"
	"strings"

	"github.com/mitchellh/go-wordwrap"

	"tggsolve/cmd/tggsolve/internal/latex"
)

// The text area of a standalone document, in points. With its margins it is an A4 page.
const (
	standaloneWidth  = 477
	standaloneHeight = 725
)

// A latexWriter is the state that the sections of a LaTeX report share.
type latexWriter struct {
	*bufio.Writer
	options latex.Options
	encoder latex.Encoder
	warn    func(message string) // may be nil
}

func (r Report) writeLaTeX(destination *bufio.Writer, options Options) error {
	if err := options.Validate(); err != nil {
		return err
	}
	w := &latexWriter{Writer: destination, options: options.Options, warn: options.Warn}
	packageNames := "booktabs"
	if options.Standalone {
		packageNames += ",float"
	}
	w.WriteString(options.FormatHeader(packageNames, standaloneWidth, standaloneHeight))
	for _, section := range r.Sections {
		section.writeLaTeX(w)
	}
	w.WriteString(options.FormatFooter())
	w.encoder.ReportMissing(options.Warn)
	if w.options.HasCaptionOrLabel() && options.Warn != nil {
		options.Warn("the caption and the label are unused, because the result has no table")
	}
	return nil
}

// A fragment is included among the user's own sentences, so summaries, notes and pictures are comments in it.

func (s Summary) writeLaTeX(w *latexWriter) {
	for _, field := range s {
		if w.options.Standalone {
			label := `\textbf{` + w.encoder.EncodeText(field.Label) + ":} "
			w.WriteString(`{\raggedright` + label + w.encoder.EncodeText(field.Value) + "\\par}\n")
		} else {
			w.WriteString(latex.FormatComment(field.Label + ": " + field.Value))
		}
	}
}

func (n Note) writeLaTeX(w *latexWriter) {
	if w.options.Standalone {
		w.WriteString(`{\raggedright ` + w.encoder.EncodeText(string(n)) + "\\par}\n")
	} else {
		w.WriteString(latex.FormatComment(string(n)))
	}
}

func (p Prose) writeLaTeX(w *latexWriter) {
	if w.options.Standalone {
		w.WriteString(`{\raggedright ` + w.encoder.EncodeProse(string(p)) + "\\par}\n")
	} else {
		p.toNote().writeLaTeX(w)
	}
}

func (p Picture) writeLaTeX(w *latexWriter) {
	if !w.options.Standalone {
		for _, line := range p {
			w.WriteString(latex.FormatComment(line))
		}
		return
	}
	// Not verbatim, which a vertex's name could end. Each space is a box, so that none collapses.
	w.WriteString("\\par\\medskip{\\ttfamily\\raggedright\\parskip=0pt" + latex.FormatFontSize(compactFontSize) + "\n")
	for _, line := range p {
		w.WriteString(`\noindent\strut `)
		for _, r := range line {
			if r == ' ' {
				w.WriteString(`\ \null `)
			} else {
				w.WriteString("{" + w.encoder.EncodeText(string(r)) + "}")
			}
		}
		w.WriteString("\\par\\nopagebreak\n")
	}
	w.WriteString("}\\pagebreak[0]\\medskip\n")
}

var (
	// A column of 229 pt holds a numerator of 30 digits with its term's other factors.
	longFractionPattern = regexp.MustCompile(`\\frac\{(\d{31,})\}\{(\d+)\}|\\frac\{(\d+)\}\{(\d{31,})\}`)
	factorPattern       = regexp.MustCompile(`\([^()]*\)(\^\{\d+\})?`)
	longIntegerPattern  = regexp.MustCompile(`\d{31,}`)
)

// writeLaTeX sets the formula in a paragraph with a hanging indent, so that TeX
// breaks it after a sign at any \linewidth. \lineskip keeps the fractions apart,
// and the fixed \medmuskip keeps TeX from squeezing the signs to save a line.
func (f Formula) writeLaTeX(w *latexWriter) {
	const sourceLineWidth = 100
	source := factorPattern.ReplaceAllString(f.LaTeX, "{$0}") // no break within a factor
	source = longFractionPattern.ReplaceAllString(source, `($1$3/$2$4)\allowbreak `)
	source = longIntegerPattern.ReplaceAllStringFunc(source, func(digits string) string {
		return insertDigitBreaks(digits, `\allowbreak `)
	})
	w.WriteString("\\begin{flushleft}\n" +
		"\\setlength{\\lineskiplimit}{4pt}\\setlength{\\lineskip}{4pt}\\hangindent=1.5em\n" +
		"\\medmuskip=4mu \\thickmuskip=5mu\n" +
		"$\\displaystyle " + wordwrap.WrapString(source, sourceLineWidth) + "$\n\\end{flushleft}\n")
}

// insertDigitBreaks puts separator between groups of characters of a long number.
func insertDigitBreaks(number, separator string) string {
	const groupLength = 5
	var source strings.Builder
	for len(number) > groupLength {
		source.WriteString(number[:groupLength] + separator)
		number = number[groupLength:]
	}
	return source.String() + number
}
