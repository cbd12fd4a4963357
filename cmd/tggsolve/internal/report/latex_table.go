package report

import (
	"fmt"
	"math"
	"regexp"
	"strings"

	"tggsolve/cmd/tggsolve/internal/latex"
)

// Widths are multiples of compactFontSize.
const (
	compactFontSize = 8 // in points
	columnGap       = 1
	columnWidth     = float64(latex.ColumnWidth) / compactFontSize
	pageWidth       = float64(latex.PageWidth) / compactFontSize
	// maxNormalWidth is the widest table that fits a column at the document's font size.
	maxNormalWidth = columnWidth * compactFontSize / 12
)

// The heights of tables, in lines.
const (
	maxNormalLineCount = 12 // at the document's font size, which then fits a slide
	maxFloatLineCount  = 40 // a taller table continues in further floats
)

var latexRuler = ruler{measureCell: measureLaTeXCell, measureTitle: measureLaTeXTitle, gap: columnGap}

// measureWords returns the extent of text that wraps only if it is wider than maxUnwrappedWidth.
func measureWords(s string, maxUnwrappedWidth float64) extent {
	width := latex.MeasureText(s)
	if width <= maxUnwrappedWidth {
		return extent{natural: width, least: width}
	}
	return extent{natural: width, least: max(latex.MeasureLongestWord(s), maxUnwrappedWidth)}
}

func measureLaTeXTitle(title string) extent {
	const maxUnwrappedWidth = 5
	if mathTitlePattern.MatchString(title) {
		return measureWords(title+".", math.Inf(1)) // the point allows for italics
	}
	return measureWords(title, maxUnwrappedWidth)
}

// mathTitlePattern matches a variable, or a time as in "t = 0.5".
var mathTitlePattern = regexp.MustCompile(`^([kntxy]|t = [\d./]{1,12})$`)

// writeLaTeX writes a tabular in a float, which spans both columns of a page if one is too narrow. It never scales.
func (t Table) writeLaTeX(w *latexWriter) {
	const maxCompression = 1.15 // more wrapping than this reads better on the width of a page
	maxWidth, begin, end := columnWidth, `\begin{table}[htbp]`, `\end{table}`
	if w.options.Standalone { // the tables stay in order among the sentences
		maxWidth, begin = float64(standaloneWidth)/compactFontSize, `\begin{table}[H]`
	}
	fitted := t.fit(latexRuler, maxWidth, true)
	naturalWidth := fitted.sumWidths(math.Inf(1))
	if !w.options.Standalone && (fitted.sumWidths(0) > maxWidth || naturalWidth > maxCompression*maxWidth) {
		maxWidth = pageWidth
		begin, end = latex.FormatWideFloat("table")
		fitted = t.fit(latexRuler, maxWidth, true)
	}
	if fitted.sumWidths(0) > maxWidth && w.warn != nil {
		w.warn("a table is wider than a page; select fewer columns, digits or rule sets")
	}
	if fitted.omission != "" {
		w.WriteString(latex.FormatComment(fitted.omission))
	}
	caption := w.options.FormatCaption(&w.encoder, t.Caption)
	w.options = latex.Options{Standalone: w.options.Standalone}
	style := `\setlength{\tabcolsep}{6pt}` // llncs has 1.4 pt, at which columns touch
	if naturalWidth > maxNormalWidth || t.RowCount > maxNormalLineCount {
		style = latex.FormatFontSize(compactFontSize) + `\setlength{\tabcolsep}{4pt}`
	}
	for floatIndex, start := 0, 0; floatIndex == 0 || start < t.RowCount; floatIndex++ {
		const maxPendingFloatCount = 10
		if floatIndex > 0 && floatIndex%maxPendingFloatCount == 0 { // LaTeX has room for only so many
			w.WriteString("\\clearpage\n")
		}
		fmt.Fprintf(w.Writer, "%s\n\\centering\\sloppy\n%s\\smallskip\n%s\n", begin, caption, style)
		start = fitted.writeTabular(w, start)
		if start == t.RowCount && fitted.Notes != nil {
			w.WriteString(`\par\smallskip` + latex.FormatFontSize(compactFontSize) + "\n" +
				w.encoder.EncodeText(strings.Join(fitted.Notes, " ")) + "\\par\n")
		}
		w.WriteString(end + "\n")
		caption = `\tablename~\thetable, continued\par`
	}
}

func (t fittedTable) wraps(column int) bool { return t.widths[column] < t.extents[column].natural }

func formatParagraphColumn(width float64) string {
	return fmt.Sprintf("p{%.0fpt}", math.Floor(width*compactFontSize))
}

// writeTabular writes as many rows from start as fit a float, and returns the index of the next.
func (t fittedTable) writeTabular(w *latexWriter, start int) (end int) {
	var columnTypes string
	titles := make([]string, len(t.Columns))
	for i, column := range t.Columns {
		switch {
		case t.wraps(i):
			columnTypes += formatParagraphColumn(t.widths[i])
		case column.Kind == TextColumn:
			columnTypes += "l"
		default:
			columnTypes += "r"
		}
		titles[i] = w.encoder.EncodeText(column.Title)
		if mathTitlePattern.MatchString(column.Title) {
			titles[i] = "$" + column.Title + "$"
		}
	}
	w.WriteString(`\begin{tabular}{@{}` + columnTypes + "@{}}\n\\toprule\n")
	t.writeGroupHeadings(w)
	t.writeLaTeXRow(w, titles)
	w.WriteString("\\midrule\n")
	sources := make([]string, len(t.Columns))
	lineCount, previousLineCount := 0.0, 0.0
	for end = start; end < t.RowCount && lineCount < maxFloatLineCount; end++ {
		const raggedness = 1.25 // the lines of wrapped text are not full
		rowLineCount := 1.0
		for i, cell := range t.Row(end) {
			sources[i] = w.encodeCell(cell)
			if t.wraps(i) {
				rowLineCount = max(rowLineCount, math.Ceil(raggedness*measureLaTeXCell(cell).natural/t.widths[i]-0.25))
			}
		}
		if previousLineCount > 1 || end > start && rowLineCount > 1 { // shows where a row of several lines ends
			w.WriteString("\\addlinespace[2pt]\n")
		}
		lineCount += rowLineCount
		previousLineCount = rowLineCount
		t.writeLaTeXRow(w, sources)
	}
	w.WriteString("\\bottomrule\n\\end{tabular}\n")
	return end
}

func (t fittedTable) writeGroupHeadings(w *latexWriter) {
	var headings, rules []string
	for _, group := range findGroups(t.Columns) {
		spanWidth := float64(-columnGap)
		for _, width := range t.widths[group.start:group.end] {
			spanWidth += width + columnGap
		}
		columnType, trim, heading := "c", "lr", w.encoder.EncodeText(group.name)
		if latex.MeasureText(group.name) > spanWidth {
			columnType, heading = formatParagraphColumn(spanWidth), `\centering `+heading
		}
		if group.start == 0 {
			columnType = "@{}" + columnType
		}
		if group.end == len(t.Columns) {
			columnType, trim = columnType+"@{}", "l"
		}
		headings = append(headings, fmt.Sprintf(`\multicolumn{%d}{%s}{%s}`, group.end-group.start, columnType, heading))
		if group.name != "" {
			rules = append(rules, fmt.Sprintf(`\cmidrule(%s){%d-%d}`, trim, group.start+1, group.end))
		}
	}
	if headings != nil {
		w.WriteString(strings.Join(headings, " & ") + " \\tabularnewline\n" + strings.Join(rules, "") + "\n")
	}
}

func (t fittedTable) writeLaTeXRow(w *latexWriter, sources []string) {
	for i, source := range sources {
		switch {
		case i > 0:
			w.WriteString(" & ")
		case strings.HasPrefix(source, "("): // booktabs would read it as the trimming of the rule above
			w.WriteString("{}")
		}
		if t.wraps(i) && t.Columns[i].Kind == TextColumn {
			w.WriteString(`\raggedright `)
		} else if t.wraps(i) {
			w.WriteString(`\raggedleft `)
		}
		w.WriteString(source)
	}
	if t.wraps(len(sources) - 1) {
		w.WriteString(" \\tabularnewline\n") // \raggedright redefines \\
	} else {
		w.WriteString(" \\\\\n")
	}
}
