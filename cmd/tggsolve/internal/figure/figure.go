// Package figure draws graphs, rule sets, runs, chains and curves. Each figure lays itself out
// on pages, which are written as SVG, PDF, PNG or PGF. Graphs can also be drawn in text.
// It draws the results that it is given, and evaluates no rule.
package figure

import (
	"bufio"
	"cmp"
	"errors"
	"fmt"
	"image/color"
	"io"
	"strings"

	"gonum.org/v1/plot/vg"

	"tggsolve/cmd/tggsolve/internal/latex"
	"tggsolve/internal/enum"
	"tggsolve/internal/limits"
	"tggsolve/state/graph"
)

// A Format is a file format for figures.
type Format uint8

// The formats.
const (
	SVG Format = iota
	PDF
	PNG
	PGF // a pgfpicture, to \input in LaTeX
)

func (f Format) String() string { return enum.Format(f, "SVG", "PDF", "PNG", "PGF") }

var formatsByExtension = map[string]Format{".svg": SVG, ".pdf": PDF, ".png": PNG, ".pgf": PGF, ".tex": PGF}

// FindFormat returns the format for a file extension such as ".svg".
func FindFormat(extension string) (Format, bool) {
	format, ok := formatsByExtension[strings.ToLower(extension)]
	return format, ok
}

const (
	// defaultWidth fits one column of a two-column page.
	defaultWidth vg.Length = latex.ColumnWidth - 2
	// wideWidth fits the text of a one-column page. A PGF figure takes it only to keep its labels.
	wideWidth vg.Length = latex.PageWidth - 2
	// maxPGFHeight leaves room for a caption in an article's text height of 550 pt.
	maxPGFHeight vg.Length = 490
	// maxPageSize is just below the largest page that PDF allows.
	maxPageSize vg.Length = 14_000
)

// Options are the user's choices of how to write a figure.
type Options struct {
	Format          Format
	latex.Options         // only for PGF
	Width           Width // 0 selects the default
	OmitDescription bool  // leave out the line that names the rule set and the rate
	IsOpaque        bool  // paint a white background

	Warn func(message string) // optional; receives what could not be shown
}

// Validate rejects options that the format cannot honour.
func (o Options) Validate() error {
	switch {
	case o.Format > PGF:
		return fmt.Errorf("invalid figure format %v", o.Format)
	case o.Format != PGF && (o.HasCaptionOrLabel() || o.Standalone):
		return fmt.Errorf("--caption, --caption-latex, --label and --standalone apply to a .pgf or .tex figure, "+
			"but the format is %v", o.Format)
	case o.Width != 0:
		return errors.Join(o.Width.validate(), o.Options.Validate())
	}
	return o.Options.Validate()
}

// A Figure is an [Election], a [Chain], a [Run], [Curves], a [ValuePlot], [RuleDiagrams] or [FailingCases].
type Figure interface {
	// layOut returns the pages, which have one size. Only SVG and PDF can have several.
	layOut(r *renderer) ([]*page, error)
	caption() string
}

// Titles say what a figure shows.
type Titles struct {
	Caption     string // the default for a LaTeX float
	Description string // the line under the figure, which names the rule set and the rate
}

func (t Titles) caption() string { return t.Caption }

// A renderer is the state of one call of [Write].
type renderer struct {
	Options
	missing latex.MissingCharacters
	isWide  bool // the default width is wideWidth
}

// Write writes the figure in options.Format. Equal figures give equal bytes.
func Write(destination io.Writer, figure Figure, options Options) error {
	if err := options.Validate(); err != nil {
		return err
	}
	r := &renderer{Options: options}
	pages, err := figure.layOut(r)
	if err != nil {
		return err
	}
	for i, content := range pages {
		pages[i] = r.finishPage(content)
	}
	if height := pages[0].size.Y; r.hasDefaultPage() && height > maxPGFHeight {
		r.warnf("the figure is %.0f pt high, which may exceed a page; a larger --width makes it lower", height)
	}
	if r.isWide && !r.HasCaptionOrLabel() && !r.Standalone {
		r.warnf("the figure is %.0f pt wide, to keep its labels; on a page of two columns, put it in figure*, "+
			"or set --width", pages[0].size.X)
	}
	w := bufio.NewWriter(destination)
	switch r.Format {
	case SVG:
		writeSVG(w, pages)
	case PDF:
		err = writePDF(w, pages)
	case PNG:
		err = writePNG(w, pages[0])
	case PGF:
		r.writePGF(w, pages[0], figure.caption())
	}
	if err != nil {
		return err
	}
	r.missing.Report(r.Format.String(), r.Warn)
	return w.Flush()
}

// finishPage centres the content in the requested width, over the background if there is one.
func (r *renderer) finishPage(content *page) *page {
	margin := r.margin()
	finished := newPage(max(content.size.X+2*margin, vg.Length(r.Width)), content.size.Y+2*margin)
	if r.IsOpaque {
		finished.addRectangle(vg.Rectangle{Max: finished.size}, style{fill: color.White})
	}
	finished.addPage(content, vg.Point{X: (finished.size.X - content.size.X) / 2, Y: margin})
	return finished
}

// margin keeps strokes and letters off the edge of the page, and further off the edge of a white background.
func (r *renderer) margin() vg.Length {
	const transparentMargin, opaqueMargin = 1, 5
	if r.IsOpaque {
		return opaqueMargin
	}
	return transparentMargin
}

// width returns the width that the content should fit.
func (r *renderer) width() vg.Length {
	if r.isWide {
		return wideWidth - 2*r.margin()
	}
	return cmp.Or(vg.Length(r.Width), defaultWidth) - 2*r.margin()
}

// hasDefaultPage reports whether the figure should fit a column of a LaTeX page, because the user set no width.
func (r *renderer) hasDefaultPage() bool { return r.Format == PGF && r.Width == 0 }

// canGrow reports whether the figure may exceed its width to keep its labels. A viewer can zoom, but LaTeX cannot.
func (r *renderer) canGrow() bool { return r.Format != PGF && r.Width == 0 }

func (r *renderer) warnf(format string, args ...any) {
	if r.Warn != nil {
		r.Warn(fmt.Sprintf(format, args...))
	}
}

func (r *renderer) warnOfOmission(subject string) {
	remedy := "use a larger --width, or a PDF without --width"
	if r.canGrow() {
		remedy = "the page has the largest size that PDF allows"
	}
	r.warnf("%s are omitted, because they do not fit at %g pt; %s", subject, minFontSize, remedy)
}

// newDescription returns the line under a figure, or nil if it is omitted.
func (r *renderer) newDescription(description string) *page {
	if r.OmitDescription || description == "" {
		return nil
	}
	return r.newParagraph(description, r.width())
}

func checkCount(quantity string, count, limit int) error {
	return limits.Check(graph.Size, quantity, graph.ExactAmount, float64(count), float64(limit))
}
