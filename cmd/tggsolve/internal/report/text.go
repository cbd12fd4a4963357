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

func (p Picture) writeText(w *bufio.Writer) {
	for _, line := range p {
		w.WriteString(strings.TrimRight("  "+text.EscapeControls(line), " ") + "\n")
	}
}

func (f Formula) writeText(w *bufio.Writer) { w.WriteString(f.Plain + "\n") }

func (t Table) writeText(w *bufio.Writer) {
	widths := t.measureTextColumns()
	if groups := findGroups(t.Columns); groups != nil {
		w.WriteString(formatGroupHeadings(groups, widths) + "\n")
	}
	var line []byte
	writeRow := func(row []Cell) {
		line = line[:0]
		for i, cell := range row {
			s := text.EscapeControls(cell.String())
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
	titles := make([]Cell, len(t.Columns))
	for i, column := range t.Columns {
		titles[i] = NewTextCell(column.Title)
	}
	writeRow(titles)
	for row := range t.iterateRows() {
		writeRow(row)
	}
	for _, note := range t.Notes {
		w.WriteByte('\n')
		Note(note).writeText(w)
	}
}

func (t Table) measureTextColumns() []int {
	widths := make([]int, len(t.Columns))
	for i, column := range t.Columns {
		widths[i] = measureTerminalWidth(text.EscapeControls(column.Title))
	}
	for row := range t.iterateRows() {
		for i, cell := range row {
			if width := measureTerminalWidth(text.EscapeControls(cell.String())); width <= maxPaddedWidth {
				widths[i] = max(widths[i], width)
			}
		}
	}
	return widths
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
