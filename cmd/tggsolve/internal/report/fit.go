package report

import (
	"cmp"
	"fmt"
	"math/big"
	"slices"
	"strings"

	"tggsolve/internal/numeral"
)

const (
	// RoundedDigits is the number of significant digits of a fraction or a count that is rounded to fit.
	RoundedDigits = 4
	// maxExactLength is the number of characters above which a value is rounded even if the table fits.
	maxExactLength = 30
	// maxCompactLength is the same in a table that is too wide, or that has such a value.
	maxCompactLength = 11
)

// An extent is the width of a cell or a column, in the unit of a format.
type extent struct {
	natural float64 // on one line
	least   float64 // if it wraps
}

// A ruler measures tables for one format.
type ruler struct {
	measureCell  func(Cell) extent
	measureTitle func(string) extent
	gap          float64 // between columns
}

// A fittedTable is a table with the widths of its columns.
type fittedTable struct {
	Table
	ruler     ruler
	isRounded bool
	omission  string // the sentence that names the omitted columns
	extents   []extent
	widths    []float64 // a column wraps if this is less than its natural width
}

// fit narrows t towards maxWidth. If canRound, it rounds long values. Then it omits
// optional columns, and then it wraps text. A note states each rounding and omission.
func (t Table) fit(r ruler, maxWidth float64, canRound bool) fittedTable {
	fitted := r.measureTable(t, canRound, maxExactLength)
	if fitted.isRounded || canRound && fitted.sumWidths(0) > maxWidth {
		fitted = r.measureTable(t, canRound, maxCompactLength)
	}
	var omittedTitles []string
	for fitted.sumWidths(maxWidth/2) > maxWidth { // only very long text wraps before a column is omitted
		first := slices.MaxFunc(t.Columns, func(a, b Column) int { return cmp.Compare(a.OmissionRank, b.OmissionRank) })
		if first.OmissionRank <= 0 {
			break
		}
		omittedTitles = append(omittedTitles, first.Title)
		isKept := func(column Column) bool { return column.OmissionRank != first.OmissionRank }
		t = t.filterColumns(func(i int) bool { return isKept(t.Columns[i]) })
		fitted = r.measureTable(t, canRound, maxCompactLength)
	}
	if omittedTitles != nil {
		fitted.omission = "Omitted to fit: " + strings.Join(omittedTitles, ", ") + "."
	}
	// The widest columns wrap first, all to the same width.
	const step = 0.25
	wrapWidth := maxWidth
	for wrapWidth > 0 && fitted.sumWidths(wrapWidth) > maxWidth {
		wrapWidth -= step
	}
	for _, e := range fitted.extents {
		fitted.widths = append(fitted.widths, e.clamp(wrapWidth))
	}
	return fitted
}

func (e extent) clamp(width float64) float64 { return max(e.least, min(e.natural, width)) }

// sumWidths returns the width of the table if its text wraps at wrapWidth.
func (t fittedTable) sumWidths(wrapWidth float64) float64 {
	width := -t.ruler.gap
	for _, e := range t.extents {
		width += e.clamp(wrapWidth) + t.ruler.gap
	}
	return width
}

// measureTable first rounds the values of more than maxLength characters, if canRound.
func (r ruler) measureTable(t Table, canRound bool, maxLength int) fittedTable {
	extents := make([]extent, len(t.Columns))
	for i, column := range t.Columns {
		extents[i] = r.measureTitle(column.Title)
	}
	isRounded := false
	if rowAt := t.Row; canRound {
		var row []Cell
		t.Row = func(i int) []Cell {
			row = append(row[:0], rowAt(i)...)
			isRounded = roundRow(row, t.Columns, maxLength) || isRounded
			return row
		}
	}
	for row := range t.iterateRows() {
		for i, cell := range row {
			e := r.measureCell(cell)
			extents[i] = extent{natural: max(extents[i].natural, e.natural), least: max(extents[i].least, e.least)}
		}
	}
	if isRounded {
		note := fmt.Sprintf("Long values are rounded to %d significant digits.", RoundedDigits)
		t.Notes = append([]string{note}, t.Notes...)
	}
	return fittedTable{Table: t, ruler: r, extents: extents, isRounded: isRounded}
}

// roundRow rounds the values of more than maxLength characters, and reports whether it rounded any.
// Decimals and fractions are hard to compare, so if one fraction of the row is a decimal, all become decimals.
func roundRow(row []Cell, columns []Column, maxLength int) (isRounded bool) {
	isLong := func(cell Cell) bool { return cell.isExact() && len(cell.String()) > maxLength }
	hasDecimal := false
	for i, cell := range row {
		hasDecimal = hasDecimal || cell.kind == fractionCell && isLong(cell) ||
			cell.kind == decimalCell && columns[i].Kind == FractionColumn
	}
	for i, cell := range row {
		if isLong(cell) || hasDecimal && cell.isExact() && strings.Contains(cell.text, "/") {
			row[i] = cell.round()
			isRounded = true
		}
	}
	return isRounded
}

func (c Cell) isExact() bool {
	return c.kind == countCell && !strings.HasPrefix(c.displayText, "about ") ||
		c.kind == fractionCell && c.displayText == ""
}

// round returns a fraction or a count as a decimal.
func (c Cell) round() Cell {
	if count, ok := c.value.(*big.Int); ok {
		return NewNumberCell(numeral.RoundQuotient(count, big.NewInt(1), RoundedDigits))
	}
	return NewRatCell(c.value.(*big.Rat), RoundedDigits)
}

func (t Table) filterColumns(isKept func(index int) bool) Table {
	filtered := t
	filtered.Columns = nil
	var indexes []int
	for i, column := range t.Columns {
		if isKept(i) {
			filtered.Columns = append(filtered.Columns, column)
			indexes = append(indexes, i)
		}
	}
	cells := make([]Cell, len(indexes))
	filtered.Row = func(rowIndex int) []Cell {
		row := t.Row(rowIndex)
		for k, i := range indexes {
			cells[k] = row[i]
		}
		return cells
	}
	return filtered
}
