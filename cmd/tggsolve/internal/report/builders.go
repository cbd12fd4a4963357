package report

import "fmt"

// NewColumn returns a column that belongs to no group.
func NewColumn(key, title string, kind ColumnKind) Column {
	return Column{Key: key, Title: title, Kind: kind}
}

// NewTextColumns returns a text column for each key, with the key as its title.
func NewTextColumns(keys ...string) []Column {
	columns := make([]Column, len(keys))
	for i, key := range keys {
		columns[i] = NewColumn(key, key, TextColumn)
	}
	return columns
}

// NewTextCells returns a text cell for each string.
func NewTextCells(texts ...string) []Cell {
	cells := make([]Cell, len(texts))
	for i, s := range texts {
		cells[i] = NewTextCell(s)
	}
	return cells
}

// NewSummaryField returns a field whose value is formatted as by [fmt.Sprintf].
func NewSummaryField(label, format string, args ...any) SummaryField {
	return SummaryField{Label: label, Value: fmt.Sprintf(format, args...)}
}
