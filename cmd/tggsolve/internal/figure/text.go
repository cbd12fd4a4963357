package figure

import (
	"image/color"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"
	"gonum.org/v1/plot"
	"gonum.org/v1/plot/font"
	"gonum.org/v1/plot/vg"

	"tggsolve/cmd/tggsolve/internal/latex"
	"tggsolve/internal/text"
)

const (
	minFontSize     vg.Length = latex.MinFontSize
	defaultFontSize vg.Length = 8
	maxFontSize     vg.Length = 10
	lineHeight      vg.Length = 10 // at the default font size
	// baselineDrop is the distance from the middle of a digit to its baseline, as a fraction of the font size.
	baselineDrop = 0.33

	sectionGap vg.Length = 4 // between a drawing, its legend and its description
)

// findFontFace returns Liberation Serif, which has the metrics of Times.
func findFontFace(size vg.Length) font.Face { return font.DefaultCache.Lookup(plot.DefaultFont, size) }

// hasGlyph reports whether the font can set r. Nothing here reorders right-to-left text.
func hasGlyph(r rune) bool {
	if r <= unicode.MaxASCII {
		return true
	}
	index, err := findFontFace(defaultFontSize).Face.GlyphIndex(nil, r)
	return err == nil && index != 0 && !unicode.Is(unicode.Hebrew, r)
}

// prepareText escapes control characters and, in the formats that embed the font, those that it lacks.
func (r *renderer) prepareText(s string) string {
	s = norm.NFC.String(text.EscapeControls(s))
	if r.Format == SVG || r.Format == PGF {
		return s
	}
	var prepared strings.Builder
	for _, character := range s {
		if hasGlyph(character) {
			prepared.WriteRune(character)
		} else {
			prepared.WriteString(r.missing.Replace(character))
		}
	}
	return prepared.String()
}

// measureText returns the width of s. PGF and SVG embed no font, so there it is an upper estimate.
func (r *renderer) measureText(s string, fontSize vg.Length) vg.Length {
	s = r.prepareText(s)
	if r.Format == PGF {
		const smallFontStretch = 1.06 // Computer Modern is wider in proportion at 7 pt than at 8 pt
		if fontSize < defaultFontSize {
			fontSize *= smallFontStretch
		}
		return vg.Length(latex.MeasureText(s)) * fontSize
	}
	if r.Format == SVG {
		const fallbackFontStretch = 1.3 // a viewer without Times may use DejaVu Serif
		fontSize *= fallbackFontStretch
	}
	face := findFontFace(fontSize)
	return face.Width(strings.Map(func(character rune) rune {
		if !hasGlyph(character) {
			return '—' // one em, as in the viewer's fallback font
		}
		return character
	}, s))
}

// addLabel adds l to p. A font size or a colour that is not set gets its default.
func (r *renderer) addLabel(p *page, l label) {
	if l.prose != "" {
		l.text = latex.RemoveFormulaMarks(l.prose)
	}
	l.text = r.prepareText(l.text)
	if l.fontSize == 0 {
		l.fontSize = defaultFontSize
	}
	if l.color == nil {
		l.color = color.Black
	}
	p.items = append(p.items, l)
}

// addCenteredLines centres the lines on a point.
func (r *renderer) addCenteredLines(p *page, lines []string, center vg.Point, fontSize vg.Length, c color.Color) {
	for i, line := range lines {
		rise := (vg.Length(len(lines)-1)/2 - vg.Length(i) - baselineDrop) * fontSize
		position := center.Add(vg.Point{Y: rise})
		r.addLabel(p, label{text: line, position: position, anchor: anchorMiddle, fontSize: fontSize, color: c})
	}
}

// wrapText breaks s at spaces, or within a word that is wider than width.
func (r *renderer) wrapText(s string, width vg.Length) []string {
	var lines []string
	for word := range strings.FieldsSeq(r.prepareText(s)) {
		if last := len(lines) - 1; last >= 0 && r.measureText(lines[last]+" "+word, defaultFontSize) <= width {
			lines[last] += " " + word
			continue
		}
		start := 0
		for end, character := range word {
			if end > start && r.measureText(word[start:end]+string(character), defaultFontSize) > width {
				lines = append(lines, word[start:end])
				start = end
			}
		}
		lines = append(lines, word[start:])
	}
	return lines
}

// newParagraph returns centred lines that fit width.
func (r *renderer) newParagraph(s string, width vg.Length) *page {
	return r.newLines(r.wrapText(s, width), label{anchor: anchorMiddle})
}

// newProseLine returns one centred line of the program's own text, with marked formulas.
func (r *renderer) newProseLine(prose string) *page {
	return r.newLines([]string{latex.RemoveFormulaMarks(prose)}, label{anchor: anchorMiddle, prose: prose})
}

// newLines returns a page that just holds the lines, each in the style of template.
func (r *renderer) newLines(lines []string, template label) *page {
	const descent = 2.4
	p := newPage(0, lineHeight*vg.Length(len(lines)))
	for _, line := range lines {
		p.size.X = max(p.size.X, r.measureText(line, defaultFontSize))
	}
	for i, line := range slices.Backward(lines) {
		template.text = line
		template.position.X = p.size.X * vg.Length(template.anchor)
		template.position.Y = descent + lineHeight*vg.Length(len(lines)-1-i)
		r.addLabel(p, template)
	}
	return p
}

// newLegendEntry returns a symbol with its name, which wraps to fit width. The function
// drawSymbol gets the ends of a horizontal line of length symbolWidth, through the middle of the symbol.
func (r *renderer) newLegendEntry(
	name string, width, symbolWidth vg.Length, drawSymbol func(p *page, left, right vg.Point),
) *page {
	const gap = 3
	symbol := newPage(symbolWidth, lineHeight)
	drawSymbol(symbol, vg.Point{Y: lineHeight / 2}, vg.Point{X: symbolWidth, Y: lineHeight / 2})
	return joinPages(gap, symbol, r.newLines(r.wrapText(name, width-symbolWidth-gap), label{}))
}

func (r *renderer) newLineEntry(name string, s style) *page {
	const symbolWidth = 16
	return r.newLegendEntry(name, r.width(), symbolWidth, func(p *page, left, right vg.Point) {
		p.addLine(s, left, right)
	})
}

// newPointEntry returns a legend entry whose symbol fits a circle of diameter lineHeight.
func (r *renderer) newPointEntry(name string, drawSymbol func(p *page, center vg.Point)) *page {
	return r.newLegendEntry(name, r.width(), lineHeight, func(p *page, left, right vg.Point) {
		drawSymbol(p, left.Add(right).Scale(0.5))
	})
}

var legendGap = vg.Point{X: 9, Y: 1}

func (r *renderer) newLegend(entries []*page) *page {
	return flowPages(r.width(), legendGap, entries)
}

// newColumnLegend is like newLegend, but aligns the entries in columns if they take several rows.
func (r *renderer) newColumnLegend(entries []*page) *page {
	for columnCount := len(entries); columnCount > 0; columnCount-- {
		columnWidths := make([]vg.Length, columnCount)
		for i, entry := range entries {
			columnWidths[i%columnCount] = max(columnWidths[i%columnCount], entry.size.X)
		}
		var rows []*page
		for rowEntries := range slices.Chunk(entries, columnCount) {
			cells := make([]*page, columnCount)
			for i := range cells {
				cells[i] = newPage(columnWidths[i], 0)
				if i < len(rowEntries) {
					cells[i].size.Y = rowEntries[i].size.Y
					cells[i].addPage(rowEntries[i], vg.Point{})
				}
			}
			rows = append(rows, joinPages(legendGap.X, cells...))
		}
		if legend := stackPages(legendGap.Y, rows...); legend.size.X <= r.width() || columnCount == 1 {
			return legend
		}
	}
	return nil
}
