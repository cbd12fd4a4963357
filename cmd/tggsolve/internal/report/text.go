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
	maxCachedBytes = 64 << 20
)

// A terminalText is text without control characters, which is safe to print.
type terminalText struct {
	text    string
	isASCII bool // each byte is then one column, which makes large tables several times faster
}

func newTerminalText(s string) terminalText {
	for _, c := range []byte(s) {
		if c < ' ' || c > '~' {
			return terminalText{text: text.EscapeControls(s)}
		}
	}
	return terminalText{text: s, isASCII: true}
}

// width returns the number of terminal columns that t occupies.
func (t terminalText) width() int {
	if t.isASCII {
		return len(t.text)
	}
	return uniseg.StringWidth(t.text)
}

// cutLine removes and returns the words of t that fit maxLength characters, or else its first word.
func (t *terminalText) cutLine(maxLength int) terminalText {
	end := min(maxLength, len(t.text))
	if !t.isASCII {
		end = 0
		for range maxLength {
			_, size := utf8.DecodeRuneInString(t.text[end:])
			end += size
		}
	}
	if end < len(t.text) {
		if space := strings.LastIndexByte(t.text[:end+1], ' '); space > 0 {
			end = space
		} else {
			restOfWord, _, _ := strings.Cut(t.text[end:], " ")
			end += len(restOfWord)
		}
	}
	line := terminalText{text: strings.TrimRight(t.text[:end], " "), isASCII: t.isASCII}
	t.text = strings.TrimLeft(t.text[end:], " ")
	return line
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
	width := float64(newTerminalText(cell.String()).width())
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
	if !t.RoundsToFit { // rounding needs the values, which the cache drops
		t = t.withTextCache(maxCachedBytes)
	}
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
	remainders := make([]terminalText, len(t.Columns)) // the part of each cell that is not yet written
	writeRow := func(row []Cell) {
		for i, cell := range row {
			remainders[i] = newTerminalText(cell.String())
		}
		for hasRemainder := true; hasRemainder; {
			line, hasRemainder = line[:0], false
			pendingSpaceCount := 0 // written only if more text follows on the line
			for i := range row {
				part := remainders[i]
				if t.wraps(i) {
					part = remainders[i].cutLine(widths[i])
				} else {
					remainders[i].text = ""
				}
				hasRemainder = hasRemainder || remainders[i].text != ""
				paddingWidth := max(0, widths[i]-part.width())
				if t.Columns[i].Kind == NumberColumn {
					pendingSpaceCount, paddingWidth = pendingSpaceCount+paddingWidth, 0
				}
				if part.text != "" {
					line = append(append(line, formatPadding(pendingSpaceCount)...), part.text...)
					pendingSpaceCount = 0
				}
				pendingSpaceCount += paddingWidth + textColumnGap
			}
			line = append(bytes.TrimRight(line, " "), '\n')
			w.Write(line)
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
		name := newTerminalText(group.name)
		heading := name.text
		spanWidth := -textColumnGap
		for _, width := range widths[group.start:group.end] {
			spanWidth += width + textColumnGap
		}
		spareWidth := spanWidth - name.width()
		widths[group.start] += max(0, -spareWidth)
		if heading != "" && spareWidth > 1 {
			heading += " " + strings.Repeat("-", spareWidth-1)
			spareWidth = 0
		}
		line.WriteString(heading + formatPadding(spareWidth) + formatPadding(textColumnGap))
	}
	return strings.TrimRight(line.String(), " ")
}
