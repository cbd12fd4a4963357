package result

import (
	"fmt"
	"slices"

	"tggsolve/cmd/internal/job"
	"tggsolve/cmd/tggsolve/internal/report"
	"tggsolve/solve"
)

// A series is one quantity at every time.
type series struct {
	key, title string
	value      func(*solve.Snapshot) solve.Number
}

// An itemGetter returns the value of one of many items, such as vertices or states, at one time.
type itemGetter func(snapshot *solve.Snapshot, item int) solve.Number

func (b transientReport) listOverviewSeries(hasNoLeader bool) []series {
	all := []series{
		{key: "finished", title: "finished", value: func(s *solve.Snapshot) solve.Number { return s.Finished }},
		{key: "no_leader", title: "no leader", value: func(s *solve.Snapshot) solve.Number { return s.NoLeader }},
		{
			key: "mean_survivors", title: "mean survivors",
			value: func(s *solve.Snapshot) solve.Number { return s.MeanSurvivors },
		},
	}
	if !hasNoLeader {
		return slices.Delete(all, 1, 2)
	}
	return all
}

func (b transientReport) listElectedSeries() (all []series) {
	for _, v := range b.Order() {
		label := b.Label(v)
		key := "elected" + label
		if !b.HasPoints() {
			key = "elected(" + label + ")"
		}
		value := func(s *solve.Snapshot) solve.Number { return s.Elected[v] }
		all = append(all, series{key: key, title: label, value: value})
	}
	return all
}

func (b transientReport) listSurvivorSeries() (all []series) {
	for k := range b.result.Points[0].Survivors {
		all = append(all, series{
			key: fmt.Sprint("survivors_", k+1), title: fmt.Sprint(k+1, " left"),
			value: func(s *solve.Snapshot) solve.Number { return s.Survivors[k] },
		})
	}
	return all
}

// buildTableByTime returns a table with a row for each time and a column for each series.
func (b transientReport) buildTableByTime(subject string, all []series) report.Table {
	columns := []report.Column{report.NewColumn("t", "t", report.NumberColumn)}
	for _, s := range all {
		columns = append(columns, report.NewColumn(s.key, s.title, report.NumberColumn))
	}
	var row []report.Cell
	rowAt := func(i int) []report.Cell {
		snapshot := &b.result.Points[i]
		row = append(row[:0], report.NewExactCell(snapshot.T))
		for _, s := range all {
			row = append(row, report.NewNumberCell(s.value(snapshot)))
		}
		return row
	}
	return report.Table{
		Caption: job.FormatCaption(subject, b.Job), Columns: columns, RowCount: len(b.result.Points), Row: rowAt,
	}
}

// buildTableByItem returns the table items with a further column for each snapshot.
func (b transientReport) buildTableByItem(
	subject string, items report.Table, snapshots []solve.Snapshot, value itemGetter,
) report.Table {
	table := report.Table{
		Caption: job.FormatCaption(subject, b.Job), Columns: slices.Clone(items.Columns), RowCount: items.RowCount,
	}
	for _, snapshot := range snapshots {
		title := "t = " + report.NewExactCell(snapshot.T).String()
		table.Columns = append(table.Columns, report.NewColumn("", title, report.NumberColumn))
	}
	table.Row = func(i int) []report.Cell {
		row := slices.Clone(items.Row(i))
		for k := range snapshots {
			row = append(row, report.NewNumberCell(value(&snapshots[k], i)))
		}
		return row
	}
	return table
}
