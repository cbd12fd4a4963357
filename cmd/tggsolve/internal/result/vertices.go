package result

import (
	"fmt"
	"slices"
	"strings"

	"tggsolve/cmd/internal/job"
	"tggsolve/cmd/tggsolve/internal/report"
	"tggsolve/ctmc"
	"tggsolve/state/graph"
)

// maxListedVertices is the largest vertex count for which text lists every vertex,
// even if their values are equal.
const maxListedVertices = 12

// listVertexColumns returns the columns that identify a vertex: x and y, or name.
func listVertexColumns(j job.Job) []report.Column {
	if !j.HasPoints() {
		return report.NewTextColumns("name")
	}
	return []report.Column{
		report.NewColumn("x", "x", report.NumberColumn),
		report.NewColumn("y", "y", report.NumberColumn),
	}
}

// appendVertexCells appends to row the cells of v for listVertexColumns.
func appendVertexCells(j job.Job, row []report.Cell, v int) []report.Cell {
	if !j.HasPoints() {
		return append(row, report.NewTextCell(j.Label(v)))
	}
	point := j.Point(v)
	return append(row, report.NewIntCell(point.X), report.NewIntCell(point.Y))
}

// appendVertexFields appends to object the JSON fields that identify v, with keyPrefix before each key.
func appendVertexFields(j job.Job, object report.Object, keyPrefix string, v int) report.Object {
	if !j.HasPoints() {
		return append(object, report.Field{Key: keyPrefix + "name", Value: report.NewTextCell(j.Label(v))})
	}
	point := j.Point(v)
	return append(object,
		report.Field{Key: keyPrefix + "x", Value: report.NewIntCell(point.X)},
		report.Field{Key: keyPrefix + "y", Value: report.NewIntCell(point.Y)})
}

// newVertexTable returns a table with a row for each vertex. A row identifies the vertex, gives
// its initial weight if the input has weights, and ends with what appendCells adds for columns.
// appendCells may be nil.
func newVertexTable(
	j job.Job, caption string, columns []report.Column, appendCells func(row []report.Cell, v int) []report.Cell,
) report.Table {
	order := j.Order()
	vertexColumns := listVertexColumns(j)
	if j.Weights != nil {
		vertexColumns = append(vertexColumns, report.NewColumn("weight", "weight", report.NumberColumn))
	}
	var row []report.Cell
	return report.Table{
		Caption: caption, Columns: slices.Concat(vertexColumns, columns), RowCount: len(order),
		Row: func(i int) []report.Cell {
			v := order[i]
			row = appendVertexCells(j, row[:0], v)
			if j.Weights != nil {
				row = append(row, report.NewIntCell(j.Weights[v]))
			}
			if appendCells != nil {
				row = appendCells(row, v)
			}
			return row
		},
	}
}

// newStateCell returns the labels of the vertices in order, as in "[- 2 1]".
func newStateCell(election *ctmc.Election, s graph.State, order []int) report.Cell {
	return report.NewTextCell("[" + election.FormatState(s, order) + "]")
}

// newStateList is newStateCell for JSON. It lists weights, with 0 for a removed vertex, or else the labels as text.
func newStateList(election *ctmc.Election, s graph.State, order []int) report.List {
	if election.FormatLabel == nil {
		return report.NewList(order, func(v int) report.Value { return report.NewIntCell(s[v]) })
	}
	labels := election.FormatLabels(s)
	return report.NewList(order, func(v int) report.Value { return report.NewTextCell(labels[v]) })
}

// nameStateField returns the key and the heading of the cells of newStateCell.
func nameStateField(election *ctmc.Election) string { return nameLabels(election) + "s" }

// newStateNote explains the cells of newStateCell, and ends with the sentence more.
func newStateNote(j job.Job, election *ctmc.Election, more string) report.Note {
	vertices := "the vertices in the order of the input"
	switch {
	case j.Graph.Len() <= maxListedVertices:
		var labels []string
		for _, v := range j.Order() {
			labels = append(labels, j.Label(v))
		}
		vertices = strings.Join(labels, " ")
	case j.HasPoints():
		vertices = "the vertices by x and then y"
	}
	field, marks := nameStateField(election), "- for a removed vertex"
	if election.FormatLabel != nil {
		marks += " and * for the leader"
	}
	note := fmt.Sprintf("%s%s are those of %s, with %s. %s",
		strings.ToUpper(field[:1]), field[1:], vertices, marks, more)
	return report.Note(strings.TrimSpace(note))
}
