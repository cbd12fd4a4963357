package result

import (
	"fmt"
	"slices"

	"tggsolve/cmd/tggsolve/internal/report"
	"tggsolve/solve"
)

// The limits of text, Markdown and LaTeX. CSV and JSON have none.
const (
	maxPanelColumns = 6
	maxPanelValues  = 2000
	maxFormulaTerms = 120
)

func (b transientReport) buildSections() []report.Section {
	sections := []report.Section{b.buildSummary()}
	if termCount := b.result.Finished.Len(); b.result.Method == solve.Formulas && termCount > maxFormulaTerms {
		note := fmt.Sprintf("The formula for $P(T <= t)$ has %d terms: --formula prints it.", termCount)
		sections = append(sections, report.Prose(note))
	} else if b.result.Method == solve.Formulas {
		sections = append(sections, b.buildFormula())
	}
	sections = append(sections, b.buildElectionSections()...)
	sections = append(sections, b.buildSurvivorSections()...)
	if len(b.quantileLevels) > 0 {
		sections = append(sections, b.buildQuantileTable())
	}
	return append(sections, b.buildStateSections()...)
}

func (b transientReport) buildSummary() report.Summary {
	result := b.result
	method := report.NewSummaryField("Method", "exact; every value is correctly rounded")
	if result.Method == solve.ODE {
		method = report.NewSummaryField("Method", "ode of order %d; relative tolerance %g, mass lost %.0e",
			result.Order, result.Tolerance, result.MassDefect)
	}
	return summarize(b.Job, method, summarizeEngine(result.Engine, result.Size))
}

func (b transientReport) buildFormula() report.Formula {
	latex := b.result.Finished.FormatLaTeX()
	formula := report.Formula{Plain: "P(T <= t) = " + b.result.Finished.String(), LaTeX: `P(T \le t) = ` + latex}
	if b.format == report.Text {
		formula.Plain += "\nIn LaTeX:   " + latex
	}
	return formula
}

// buildElectionSections gives the vertices one column of the overview if their values are all equal.
func (b transientReport) buildElectionSections() []report.Section {
	const subject = "The election over time"
	hasNoLeader := slices.ContainsFunc(b.result.Points, func(s solve.Snapshot) bool {
		return s.NoLeader != solve.Number{}
	})
	hasUnequalVertices := slices.ContainsFunc(b.result.Points, func(s solve.Snapshot) bool {
		return slices.ContainsFunc(s.Elected, func(number solve.Number) bool { return number != s.Elected[0] })
	})
	overview := b.listOverviewSeries(hasNoLeader)
	if !hasUnequalVertices {
		value := func(s *solve.Snapshot) solve.Number { return s.Elected[0] }
		anyVertex := series{title: "each vertex", value: value}
		return []report.Section{b.buildTableByTime(subject, slices.Insert(overview, 1, anyVertex))}
	}
	order := b.Order()
	vertices := newVertexTable(b.Job, "", nil, nil)
	panels := b.buildPanels("The probability of having been elected", b.listElectedSeries, vertices,
		func(s *solve.Snapshot, i int) solve.Number { return s.Elected[order[i]] })
	return append([]report.Section{b.buildTableByTime(subject, overview)}, panels...)
}

func (b transientReport) buildSurvivorSections() []report.Section {
	const subject = "The distribution of the survivors"
	counts := report.Table{
		Columns:  []report.Column{report.NewColumn("", "survivors", report.NumberColumn)},
		RowCount: len(b.result.Points[0].Survivors),
		Row:      func(k int) []report.Cell { return []report.Cell{report.NewIntCell(k + 1)} },
	}
	if counts.RowCount == 0 {
		return []report.Section{report.Note(fmt.Sprintf(
			"%s is skipped: the tree engine gives it only under leaf removal, up to %d vertices.",
			subject, solve.MaxVerticesForSurvivorDistribution))}
	}
	value := func(s *solve.Snapshot, k int) solve.Number { return s.Survivors[k] }
	return b.buildPanels(subject, b.listSurvivorSeries, counts, value)
}

func (b transientReport) buildStateSections() []report.Section {
	if b.result.ListedStates == nil {
		return nil
	}
	order := b.Order()
	states := report.Table{
		Columns: []report.Column{
			report.NewColumn("", "state", report.NumberColumn),
			report.NewColumn("", nameStateField(b.result.Election), report.TextColumn),
		},
		RowCount: len(b.result.ListedStates),
		Row: func(i int) []report.Cell {
			state := newStateCell(b.result.Election, b.result.ListedStates[i], order)
			return []report.Cell{report.NewIntCell(i + 1), state}
		},
	}
	value := func(s *solve.Snapshot, i int) solve.Number { return s.States[i] }
	panels := b.buildPanels("The probability of each state", nil, states, value)
	return append([]report.Section{newStateNote(b.Job, b.result.Election, "")}, panels...)
}

// buildPanels shows many items at many times in narrow tables. The items are the columns if that
// takes no more tables. If listSeries is nil they are always the rows, and are never omitted.
func (b transientReport) buildPanels(
	subject string, listSeries func() []series, items report.Table, itemValue itemGetter,
) []report.Section {
	timeCount := len(b.result.Points)
	isTooLarge := items.RowCount*timeCount > maxPanelValues && min(items.RowCount, timeCount) > maxPanelColumns
	if listSeries != nil && isTooLarge {
		return []report.Section{report.Note(fmt.Sprintf(
			"%s is too large to show: ask for up to %d times with --at, or use --format csv.",
			subject, maxPanelColumns))}
	}
	sections := []report.Section{report.Note(subject + ":")}
	columnCount := b.countPanelColumns(items.RowCount, itemValue)
	if listSeries != nil && (items.RowCount-1)/columnCount <= (timeCount-1)/columnCount {
		for chunk := range slices.Chunk(listSeries(), columnCount) {
			sections = append(sections, b.buildTableByTime(subject, chunk))
		}
		return sections
	}
	for snapshots := range slices.Chunk(b.result.Points, columnCount) {
		sections = append(sections, b.buildTableByItem(subject, items, snapshots, itemValue))
	}
	return sections
}

// countPanelColumns returns the number of values that fit a line, beside the columns that identify its row.
func (b transientReport) countPanelColumns(itemCount int, itemValue itemGetter) int {
	const textLineLength, latexLineLength, gap = 84, 62, 2
	maxLength := 0
	for k := range b.result.Points {
		for i := range itemCount {
			maxLength = max(maxLength, len(itemValue(&b.result.Points[k], i).String()))
		}
	}
	lineLength := textLineLength
	if b.format == report.LaTeX {
		lineLength = latexLineLength
	}
	return max(1, min(maxPanelColumns, lineLength/(maxLength+gap)))
}
