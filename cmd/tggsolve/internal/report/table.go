package report

import (
	"iter"
	"slices"
)

// A Table builds its rows as they are written, so a million of them need no memory.
// Row may be called more than once for a row, and may reuse its slice.
type Table struct {
	Caption string   // shown only in LaTeX
	Notes   []string // sentences under the table, which no caption of the user replaces
	// RoundsToFit lets text round long values, as LaTeX always does.
	RoundsToFit bool

	Columns  []Column
	RowCount int
	Row      func(i int) []Cell
}

// A Column has a key for CSV and JSON, and a title for the other formats.
type Column struct {
	Key, Title string
	Group      string // a heading over adjacent columns
	Kind       ColumnKind

	// OmissionRank, if positive, lets text and LaTeX omit the column from a table
	// that is too wide. The highest rank is omitted first.
	OmissionRank int
}

// A ColumnKind determines a column's alignment, and its number of fields in CSV.
type ColumnKind uint8

// The kinds of column.
const (
	TextColumn ColumnKind = iota
	NumberColumn
	FractionColumn
)

// NewTable returns a table of the given rows.
func NewTable(caption string, columns []Column, rows [][]Cell) Table {
	rowAt := func(i int) []Cell { return rows[i] }
	return Table{Caption: caption, Columns: columns, RowCount: len(rows), Row: rowAt}
}

// WithColumn returns t with a further column, which has the same text in every row.
func (t Table) WithColumn(key, value string) Table {
	rowAt := t.Row
	var row []Cell
	t.Columns = append(slices.Clip(t.Columns), Column{Key: key, Title: key})
	t.Row = func(i int) []Cell {
		row = append(append(row[:0], rowAt(i)...), NewTextCell(value))
		return row
	}
	return t
}

// withTextCache returns t with a cache of about maxBytes for its first rows. A cached cell has no value, only text.
// Text output reads each row twice, to measure it and to write it, and building a row costs more than either.
func (t Table) withTextCache(maxBytes int) Table {
	const bytesPerCell = 17 // besides its text
	buildRow, columnCount := t.Row, len(t.Columns)
	capacity := min(t.RowCount*columnCount, maxBytes/bytesPerCell)
	texts, kinds := make([]string, 0, capacity), make([]cellKind, 0, capacity)
	row := make([]Cell, columnCount)
	t.Row = func(i int) []Cell {
		start := i * columnCount
		if start < len(texts) {
			for k := range row {
				row[k] = Cell{kind: kinds[start+k], text: texts[start+k]}
			}
			return row
		}
		cells := buildRow(i)
		if start == len(texts) && len(cells) == columnCount && maxBytes > 0 {
			for _, cell := range cells {
				texts, kinds = append(texts, cell.String()), append(kinds, cell.kind)
				maxBytes -= bytesPerCell + len(cell.String())
			}
		}
		return cells
	}
	return t
}

func (t Table) iterateRows() iter.Seq[[]Cell] {
	return func(yield func([]Cell) bool) {
		for i := range t.RowCount {
			if !yield(t.Row(i)) {
				return
			}
		}
	}
}

// qualifyName appends the column's group to name, for the formats that have one header row.
func (c Column) qualifyName(name string) string {
	if c.Group == "" {
		return name
	}
	return name + " (" + c.Group + ")"
}

// A columnGroup is the range [start, end) of columns under one heading.
type columnGroup struct {
	name       string
	start, end int
}

// findGroups returns nil if no column has a heading.
func findGroups(columns []Column) []columnGroup {
	var groups []columnGroup
	for i, column := range columns {
		if len(groups) == 0 || groups[len(groups)-1].name != column.Group {
			groups = append(groups, columnGroup{name: column.Group, start: i})
		}
		groups[len(groups)-1].end = i + 1
	}
	if len(groups) == 1 && groups[0].name == "" {
		return nil
	}
	return groups
}
