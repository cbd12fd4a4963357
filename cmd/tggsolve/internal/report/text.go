package report

import (
	"bufio"
	"bytes"
	"strings"
	"unicode/utf8"

	"github.com/mitchellh/go-wordwrap"
	"github.com/rivo/uniseg"

	"tggsolve/internal/text"
)

const (
	textLineWidth = 100
	textColumnGap = 2
	// maxPaddedWidth is the widest cell that sets its column's width. A wider cell shifts only its own row.
	maxPaddedWidth = 100
)

// measureTerminalWidth returns the number of terminal columns that s occupies.
func measureTerminalWidth(s string) int {
	for i := range len(s) {
		if s[i] >= utf8.RuneSelf {
			return uniseg.StringWidth(s)
		}
	}
	return len(s)
}

func formatPadding(width int) string { return strings.Repeat(" ", max(0, width)) }

func (s Summary) writeText(w *bufio.Writer) {
	labelWidth := 0
	for _, field := range s {
		labelWidth = max(labelWidth, len(field.Label))
	}
	for _, field := range s {
		padding := formatPadding(labelWidth + textColumnGap - len(field.Label))
		w.WriteString(text.EscapeControls(field.Label+padding+field.Value) + "\n")
	}
}

func (n Note) writeText(w *bufio.Writer) {
	w.WriteString(wordwrap.WrapString(text.EscapeControls(string(n)), textLineWidth) + "\n")
}

func (p Prose) writeText(w *bufio.Writer) { p.toNote().writeText(w) }

func (p Picture) writeText(w *bufio.Writer) {
	for _, line := range p {
		w.WriteString(strings.TrimRight("  "+text.EscapeControls(line), " ") + "\n")
	}
}

func (f Formula) writeText(w *bufio.Writer) { w.WriteString(f.Plain + "\n") }

var textRuler = ruler{
	measureCell:  measureTextCell,
	measureTitle: func(title string) extent { return measureTextCell(Cell{text: title}) },
	gap:          textColumnGap,
}

func measureTextCell(cell Cell) extent {
	const maxUnwrappedWidth = 24
	width := float64(measureTerminalWidth(text.EscapeControls(cell.String())))
	switch {
	case width > maxUnwrappedWidth && cell.canWrap():
		return extent{natural: width, least: maxUnwrappedWidth}
	case width > maxPaddedWidth:
		return extent{}
	}
	return extent{natural: width, least: width}
}

func (c Cell) canWrap() bool {
	return (c.kind == textCell || c.kind == proseCell) && strings.Contains(c.text, " ")
}

func (t Table) writeText(w *bufio.Writer) {
	fitted := t.fit(textRuler, textLineWidth, t.RoundsToFit)
	if fitted.sumWidths(0) > textLineWidth && t.RoundsToFit {
		fitted.writeTextPanels(w)
	} else {
		fitted.writeTextRows(w)
	}
	if notes := strings.TrimSpace(strings.Join(fitted.Notes, " ") + " " + fitted.omission); notes != "" {
		w.WriteByte('\n')
		Note(notes).writeText(w)
	}
}

// writeTextPanels divides the columns among tables that fit, each of which repeats the first column.
func (t fittedTable) writeTextPanels(w *bufio.Writer) {
	for start := 1; start < len(t.Columns); {
		end := start + 1
		width := t.widths[0] + textColumnGap + t.widths[start]
		for ; end < len(t.Columns) && width+textColumnGap+t.widths[end] <= textLineWidth; end++ {
			width += textColumnGap + t.widths[end]
		}
		for _, group := range findGroups(t.Columns) { // a group is divided only if it must be
			if group.name != "" && start < group.start && group.start < end && end < group.end {
				end = group.start
			}
		}
		if start > 1 {
			w.WriteByte('\n')
		}
		panel := t.filterColumns(func(i int) bool { return i == 0 || start <= i && i < end })
		panel.fit(textRuler, textLineWidth, false).writeTextRows(w)
		start = end
	}
}

func (t fittedTable) writeTextRows(w *bufio.Writer) {
	widths := make([]int, len(t.Columns))
	titles := make([]Cell, len(t.Columns))
	for i, column := range t.Columns {
		widths[i] = int(t.widths[i])
		titles[i] = NewTextCell(column.Title)
	}
	if groups := findGroups(t.Columns); groups != nil {
		w.WriteString(formatGroupHeadings(groups, widths) + "\n")
	}
	var line []byte
	remainders := make([]string, len(t.Columns)) // the lines of each cell that are not yet written
	writeRow := func(row []Cell) {
		for i, cell := range row {
			remainders[i] = text.EscapeControls(cell.String())
			if len(remainders[i]) > widths[i] && t.wraps(i) {
				remainders[i] = wordwrap.WrapString(remainders[i], uint(widths[i]))
			}
		}
		for hasRemainder := true; hasRemainder; {
			line, hasRemainder = line[:0], false
			for i := range row {
				var s string
				s, remainders[i], _ = strings.Cut(remainders[i], "\n")
				hasRemainder = hasRemainder || remainders[i] != ""
				padding := formatPadding(widths[i] - measureTerminalWidth(s))
				if t.Columns[i].Kind == NumberColumn {
					line = append(append(line, padding...), s...)
				} else {
					line = append(append(line, s...), padding...)
				}
				line = append(line, formatPadding(textColumnGap)...)
			}
			w.Write(append(bytes.TrimRight(line, " "), '\n'))
		}
	}
	writeRow(titles)
	for row := range t.iterateRows() {
		writeRow(row)
	}
}

// formatGroupHeadings returns the line of headings. It widens the first column of a group that its heading exceeds.
func formatGroupHeadings(groups []columnGroup, widths []int) string {
	var line strings.Builder
	for _, group := range groups {
		heading := text.EscapeControls(group.name)
		spanWidth := -textColumnGap
		for _, width := range widths[group.start:group.end] {
			spanWidth += width + textColumnGap
		}
		spareWidth := spanWidth - measureTerminalWidth(heading)
		widths[group.start] += max(0, -spareWidth)
		if heading != "" && spareWidth > 1 {
			heading += " " + strings.Repeat("-", spareWidth-1)
			spareWidth = 0
		}
		line.WriteString(heading + formatPadding(spareWidth) + formatPadding(textColumnGap))
	}
	return strings.TrimRight(line.String(), " ")
}
