package report

import (
	"fmt"
	"slices"
	"strings"

	"tggsolve/cmd/tggsolve/internal/latex"
)

// The heights of tables, in lines.
const (
	maxFloatLineCount       = 44 // a taller table breaks across columns and pages
	maxSlideLineCount       = 20 // a taller table breaks across slides
	maxNormalSlideLineCount = 13 // a taller table gets the compact font size on a slide
)

// isSlideCondition tests for a page as short as Beamer's.
const isSlideCondition = `\ifdim\textheight<320pt`

// A latexTable is a table with its layout and its encoded caption.
type latexTable struct {
	Table
	w       *latexWriter
	caption string
	note    string // under the table
}

func (t Table) writeLaTeX(w *latexWriter) {
	columns, omittedTitles := t.layOutColumns()
	table := latexTable{Table: t, w: w, caption: w.options.FormatCaption(&w.encoder, t.Caption)}
	w.options = latex.Options{Standalone: w.options.Standalone}
	if omittedTitles != nil {
		w.WriteString(latex.FormatComment("Omitted to fit one column: " + strings.Join(omittedTitles, ", ") + "."))
	}
	if slices.ContainsFunc(columns, func(c columnLayout) bool { return c.isRounded }) {
		table.addNote(fmt.Sprintf("Long values are rounded to %d significant digits.", roundedDigits))
	}
	if t.Footnote != "" {
		table.addNote(t.Footnote)
	}
	if w.options.Standalone {
		// No float, so that the tables stay in order among the sentences.
		table.writeBreakable(columns.split(standaloneWidth / compactFontSize))
		return
	}
	narrowPanels, widePanels := columns.split(narrowLineWidth), columns.split(articleLineWidth)
	if len(narrowPanels) == len(widePanels) {
		table.writePanels(narrowPanels, narrowLineWidth)
		return
	}
	wideWidth := 0.0
	for _, p := range widePanels {
		wideWidth = max(wideWidth, p.measureMinWidth())
	}
	fmt.Fprintf(w.Writer, "\\ifdim\\linewidth<%.0fpt %% The layout for a narrow column.\n",
		wideWidth*compactFontSize+0.5)
	table.writePanels(narrowPanels, narrowLineWidth)
	w.WriteString("\\else % The layout for a wide column.\n")
	table.writePanels(widePanels, wideWidth)
	w.WriteString("\\fi\n")
}

func (t *latexTable) addNote(sentence string) {
	t.note += fmt.Sprintf(`\smallskip{\centering%s %s\par}`+"\n",
		latex.FormatFontSize(compactFontSize), t.w.encoder.EncodeText(sentence))
}

func (t latexTable) writePanels(panels []panel, lineWidth float64) {
	switch lineCount := estimateLineCount(panels, t.RowCount, lineWidth); {
	case lineCount > maxFloatLineCount:
		t.writeBreakable(panels)
	case lineCount > maxSlideLineCount:
		t.w.WriteString(isSlideCondition + " % The layout for slides.\n")
		t.writeBreakable(panels)
		t.w.WriteString("\\else % The layout for pages.\n")
		t.writeFloat(panels, false)
		t.w.WriteString("\\fi\n")
	default:
		t.writeFloat(panels, lineCount > maxNormalSlideLineCount)
	}
}

func (t latexTable) writeFloat(panels []panel, isCompactOnSlides bool) {
	t.w.WriteString("\\begin{table}[htbp]\n\\centering\\sloppy\n" + t.caption + "\\smallskip\n")
	t.w.WriteString(formatFontSelection(panels, isCompactOnSlides))
	for i, p := range panels {
		if i > 0 {
			t.w.WriteString("\\medskip\n")
		}
		p = p.widenForGroups()
		t.w.WriteString("{" + p.formatWidthLimit() + "\\begin{tabular}{" + p.formatColumnTypes() + "}\n")
		t.w.WriteString(t.formatHeader(p))
		t.writeRows(p, 0, t.RowCount)
		t.w.WriteString("\\bottomrule\n\\end{tabular}}\\par\n")
	}
	t.w.WriteString(t.note + "\\end{table}\n")
}

// breakableMacros stack tabulars of a few rows each in the running text, and repeat the header after
// a column break. The package longtable does not work in two columns, and a float cannot break.
// \dimen2 is the height used and \dimen4 the height available. Beamer has no page builder to ask.
const breakableMacros = `\par\addvspace{\bigskipamount}\begingroup\dimen2=0pt \dimen4=.8\textheight
\long\def\tggsolveAppend#1#2#3{\setbox0\vbox{#1}\penalty0
  \ifdefined\framebreak\else\dimen2=\pagetotal \dimen4=\pagegoal\fi
  \ifdim\dimexpr\dimen2+\ht0+\dp0+4ex\relax>\dimen4
    #2\ifdefined\framebreak\framebreak\else\newpage\fi#3\dimen2=4\baselineskip\fi
  \advance\dimen2\dimexpr\ht0+\dp0\relax\nointerlineskip\box0 }
\def\tggsolveBottom{\nobreak\nointerlineskip\tggsolveRows{\bottomrule}}
\def\tggsolveBlock#1{\tggsolveAppend{\tggsolveRows{#1}}{\tggsolveBottom}%
  {\centerline{\strut\itshape\tablename~\thetable, continued}\nobreak\nointerlineskip\tggsolveHeader\nobreak}}
\edef\tggsolveCaptionSize{\noexpand\fontsize{\csname f@size\endcsname}{\the\baselineskip}\noexpand\selectfont}
`

// captionPrefix lets \caption work outside a float, at the document's font size.
const captionPrefix = `{\expandafter\def\csname @captype\endcsname{table}\tggsolveCaptionSize\centering\sloppy`

func (t latexTable) writeBreakable(panels []panel) {
	t.w.WriteString(breakableMacros + formatFontSelection(panels, true))
	for i, p := range panels {
		p = p.widenForGroups()
		t.w.WriteString(`\def\tggsolveRows#1{\hbox to\hsize{\hfil` + p.formatWidthLimit() +
			`\begin{tabular}[b]{` + p.formatColumnTypes() + "}\n" + p.formatWidthRow() + "#1\\end{tabular}\\hfil}}\n")
		t.w.WriteString("\\def\\tggsolveHeader{\\tggsolveRows{" + t.formatHeader(p) + "}}\n")
		blockRowCount := 3
		if slices.ContainsFunc(p, columnLayout.canWrap) {
			blockRowCount = 1
		}
		top := `\medskip`
		if i == 0 {
			top = captionPrefix + "\n" + t.caption + `\par\smallskip}`
		}
		t.w.WriteString("\\tggsolveAppend{" + top +
			"\\nointerlineskip\\tggsolveHeader\\nointerlineskip\\tggsolveRows{%\n")
		t.writeRows(p, 0, blockRowCount)
		t.w.WriteString("}}{}{}\n")
		for start := blockRowCount; start < t.RowCount; start += blockRowCount {
			t.w.WriteString("\\tggsolveBlock{%\n")
			t.writeRows(p, start, start+blockRowCount)
			t.w.WriteString("}\n")
		}
		t.w.WriteString("\\tggsolveBottom\n")
	}
	if t.note != "" {
		t.w.WriteString(`\nobreak` + t.note)
	}
	t.w.WriteString("\\endgroup\\par\\addvspace{\\bigskipamount}\n")
}

// formatFontSelection keeps the document's font size if the panels fit \linewidth at that size.
func formatFontSelection(panels []panel, isCompactOnSlides bool) string {
	const maxDocumentFontSize = 12
	preferredWidth := 0.0
	for _, p := range panels {
		preferredWidth = max(preferredWidth, p.measurePreferredWidth())
	}
	compact := fmt.Sprintf(`%s\setlength{\tabcolsep}{%gpt}\fi`+"\n",
		latex.FormatFontSize(compactFontSize), compactColumnGap*compactFontSize/2)
	source := "\\renewcommand{\\arraystretch}{1.1}\n"
	if preferredWidth*maxDocumentFontSize > latex.ColumnWidth {
		source += `\ifdim\linewidth<` + formatWidth(preferredWidth) + compact
	}
	if isCompactOnSlides {
		source += isSlideCondition + compact
	}
	return source
}

// formatWidth returns a TeX dimension that scales with the font.
func formatWidth(width float64) string {
	const emWidth = 1.0625 // of Computer Modern at 8 pt, on which the estimates are based
	const maxWidth = 1000  // keeps TeX's dimensions from overflowing
	return fmt.Sprintf("%.2fem", min(width, maxWidth)/emWidth)
}

// formatWidthLimit keeps wrapped columns from growing past their longest cells.
func (p panel) formatWidthLimit() string {
	if !slices.ContainsFunc(p, columnLayout.canWrap) {
		return ""
	}
	limit := formatWidth(p.measureNaturalWidth(normalColumnGap) + 1)
	return `\ifdim\linewidth>` + limit + `\setlength{\linewidth}{` + limit + "}\\fi\n"
}

// formatColumnWidths gives each column its minimum width, and those that wrap their share of the rest of the line.
func (p panel) formatColumnWidths() []string {
	const roundingMargin = 0.2
	minWidth := formatWidth(p.sumWidths(0, getMinWidth) + roundingMargin)
	spareWidth := fmt.Sprintf(`(\linewidth-%s-%d\tabcolsep)`, minWidth, 2*len(p)-2)
	widths := make([]string, len(p))
	for i, share := range p.getWrapShares() {
		widths[i] = formatWidth(p[i].minWidth)
		if p[i].canWrap() {
			widths[i] = fmt.Sprintf(`\dimexpr%s+%s*%d/1000\relax`, widths[i], spareWidth, share)
		}
	}
	return widths
}

func (p panel) formatColumnTypes() string {
	var types strings.Builder
	for i, width := range p.formatColumnWidths() {
		switch {
		case p[i].canWrap():
			types.WriteString("p{" + width + "}")
		case p[i].Kind == TextColumn:
			types.WriteString("l")
		default:
			types.WriteString("r")
		}
	}
	return "@{}" + types.String() + "@{}"
}

// formatWidthRow returns a row of no height that gives every block of a long table the same column widths.
func (p panel) formatWidthRow() string {
	cells := make([]string, len(p))
	for i, width := range p.formatColumnWidths() {
		paddingCount := min(i, 1) + min(len(p)-1-i, 1)
		cells[i] = fmt.Sprintf(`\omit\kern%s\kern%d\tabcolsep`, width, paddingCount)
	}
	return strings.Join(cells, "&") + "\\cr\n"
}

func (t latexTable) formatHeader(p panel) string {
	header := "\\toprule\n"
	var headings, rules []string
	for _, group := range p.findGroups() {
		columnType, trim := "c", "lr"
		if group.start == 0 {
			columnType = "@{}" + columnType
		}
		if group.end == len(p) {
			columnType, trim = columnType+"@{}", "l"
		}
		spanWidth := p[group.start:group.end].sumWidths(compactColumnGap, getMinWidth)
		heading := t.formatTitle(group.name, spanWidth, formatWidth(spanWidth), `\centering`)
		headings = append(headings, fmt.Sprintf(`\multicolumn{%d}{%s}{%s}`, group.end-group.start, columnType, heading))
		if group.name != "" {
			rules = append(rules, fmt.Sprintf(`\cmidrule(%s){%d-%d}`, trim, group.start+1, group.end))
		}
	}
	if headings != nil {
		header += strings.Join(headings, " & ") + " \\\\\n" + strings.Join(rules, "") + "\n"
	}
	titles := make([]string, len(p))
	for i, column := range p {
		alignment := `\raggedleft`
		if column.Kind == TextColumn || column.canWrap() {
			alignment = `\raggedright`
		}
		boxWidth := formatWidth(column.minWidth)
		if column.canWrap() {
			boxWidth = `\hsize` // of the column, which includes its share of the spare width
		}
		titles[i] = t.formatTitle(column.Title, column.minWidth, boxWidth, alignment)
	}
	return header + protectRowStart(strings.Join(titles, " & ")) + " \\\\\n\\midrule\n"
}

// formatTitle stacks the words of a title that is wider than width, in a box of the TeX dimension boxWidth.
func (t latexTable) formatTitle(title string, width float64, boxWidth, alignment string) string {
	if isMathTitle(title) {
		return "$" + title + "$"
	}
	source := t.w.encoder.EncodeText(title)
	if measureTitle(title) <= width {
		return source
	}
	return fmt.Sprintf(`\parbox[b]{%s}{%s\strut %s\strut}`, boxWidth, alignment, source)
}

// protectRowStart keeps booktabs from reading a parenthesis as the trimming of the rule above.
func protectRowStart(row string) string {
	if strings.HasPrefix(row, "(") {
		return "{}" + row
	}
	return row
}

// writeRows writes the rows in [start, end) that exist.
func (t latexTable) writeRows(p panel, start, end int) {
	rowEnd := " \\\\\n"
	if p[len(p)-1].canWrap() {
		rowEnd = " \\tabularnewline\n" // \raggedright redefines \\
	}
	for rowIndex := start; rowIndex < min(end, t.RowCount); rowIndex++ {
		row := t.GetRow(rowIndex)
		for i, column := range p {
			source := t.w.encodeCell(row[column.index], column.isRounded)
			if column.canWrap() {
				source = `\raggedright ` + source
			}
			if i == 0 {
				source = protectRowStart(source)
			} else {
				t.w.WriteString(" & ")
			}
			t.w.WriteString(source)
		}
		t.w.WriteString(rowEnd)
	}
}
