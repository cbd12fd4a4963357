package report

import (
	"fmt"
	"math/big"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"tggsolve/cmd/tggsolve/internal/latex"
	"tggsolve/internal/numeral"
	"tggsolve/internal/testkit"
)

func formatLaTeX(t *testing.T, sections ...Section) string {
	t.Helper()
	return formatReport(t, Report{Sections: sections}, Options{Format: LaTeX})
}

// newWideTable returns one row of a name and columnCount numbers, titled c1, c2 and so on.
func newWideTable(columnCount int, value Cell) Table {
	columns := []Column{{Key: "graph", Title: "graph"}}
	row := []Cell{NewTextCell("g")}
	for i := range columnCount {
		title := fmt.Sprint("c", i+1)
		columns = append(columns, Column{Key: title, Title: title, Kind: NumberColumn})
		row = append(row, value)
	}
	return NewTable("", columns, [][]Cell{row})
}

func TestLaTeXCaptionGoesToTheFirstTable(t *testing.T) {
	r := newSampleReport("g", 1)
	r.Sections = append(r.Sections, r.Sections[0])
	source := formatReport(t, r, Options{Format: LaTeX, Caption: "100% fair", Label: "tab:a", Provenance: "tggsolve 1"})
	assert.Regexp(t,
		`(?s)^% tggsolve 1\n.*\\caption\{100\\% fair\}\\label\{tab:a\}.*\\caption\{Probabilities.\}`, source)
	assert.Equal(t, 1, strings.Count(source, `\label`))
}

func TestLaTeXWarnings(t *testing.T) {
	var warnings []string
	options := Options{Format: LaTeX, Label: "a", Warn: func(message string) { warnings = append(warnings, message) }}
	formatReport(t, newSampleReport("é λ", 1), options)
	assert.Empty(t, warnings)
	formatReport(t, newSampleReport("图", 2), options)
	formatReport(t, Report{Sections: []Section{Note("no table")}}, options)
	assert.Regexp(t, `^.*U\+56FE.*\n.*label are unused.*$`, strings.Join(warnings, "\n"))
}

func TestLongLaTeXTableContinuesInFurtherFloats(t *testing.T) {
	source := formatLaTeX(t, newSampleReport("g", 200).Sections...)
	assert.Equal(t, 5, strings.Count(source, `\begin{tabular}`))
	assert.Equal(t, 1, strings.Count(source, `\caption`))
	assert.Equal(t, 200, strings.Count(source, "$1/5$"))
}

func TestLaTeXNumbers(t *testing.T) {
	timesTen := func(exponent string) string { return `{\times}10^` + latex.FormatScript(exponent) + "$" }
	for expected, cell := range map[string]Cell{
		"$3.000" + timesTen("-400"):           NewRatCell(testkit.ParseRat("1/"+strings.Repeat("3", 400)), 0),
		`${\approx}1.000` + timesTen("30"):    NewCountCell(numeral.Pow10(30)),
		"${<}1" + timesTen("-280"):            NewNumberCell(numeral.NewUpperBound(-280)),
		"${-}1.5" + timesTen("-9"):            NewFloatCell(-1.5e-9, 2),
		`${\approx}0.333$`:                    NewRatCell(big.NewRat(1, 3), 3).WithDisplayText("about 0.333"),
		"$[1.5" + timesTen("-7") + ", $0.2]$": NewFloatCell(0.1, 1).WithDisplayText("[1.5e-07, 0.2]"),
		"$1{,}024$":                           NewCountCell(big.NewInt(1024)),
		"$100$":                               NewExactCell(big.NewRat(100, 1)),
		"$8731/31104$":                        NewRatCell(big.NewRat(8731, 31104), 0),
		"$18446744073709551615$":              NewUintCell(1<<64 - 1),
	} {
		t.Run(cell.String()[:min(20, len(cell.String()))], func(t *testing.T) {
			assert.Contains(t, formatLaTeX(t, newWideTable(1, cell)), "g & "+expected+` \\`)
		})
	}
}

func TestWideLaTeXTable(t *testing.T) {
	t.Run("rounds long fractions", func(t *testing.T) {
		source := formatLaTeX(t, newWideTable(5, NewRatCell(big.NewRat(1000003, 3000000), 0)))
		assert.Equal(t, 5, strings.Count(source, "$0.3333$"))
		assert.Contains(t, source, "rounded to 4 significant digits")
	})
	t.Run("omits columns by rank", func(t *testing.T) {
		table := newWideTable(6, NewIntCell(1234567))
		table.Columns[2].OmissionRank = 2
		table.Columns[3].OmissionRank = 1
		source := formatLaTeX(t, table)
		assert.Contains(t, source, `graph & c1 & c3 & c4 & c5 & c6 \\`)
		assert.Contains(t, source, "% Omitted to fit: c2.")
	})
	t.Run("spans two columns", func(t *testing.T) {
		source := formatLaTeX(t, newWideTable(8, NewIntCell(1234567)))
		assert.Contains(t, source, `\begin{table*}`)
		assert.Contains(t, source, `graph & c1 & c2 & c3 & c4 & c5 & c6 & c7 & c8 \\`)
	})
	t.Run("warns if a page is too narrow", func(t *testing.T) {
		var warning string
		options := Options{Format: LaTeX, Warn: func(message string) { warning = message }}
		formatReport(t, Report{Sections: []Section{newWideTable(20, NewIntCell(1234567))}}, options)
		assert.Contains(t, warning, "wider than a page")
	})
}

func TestLaTeXFormulaBreaksOnlyBetweenTermsAndInLongNumbers(t *testing.T) {
	source := formatLaTeX(t, Formula{LaTeX: `\frac{1}{2}(1 - e^{-t})^{3} + \frac{1}{` + strings.Repeat("7", 35) + "}"})
	assert.Contains(t, source, `\frac{1}{2}{(1 - e^{-t})^{3}} + (1/77777\allowbreak`)
}

func TestWideTextTable(t *testing.T) {
	long := NewRatCell(big.NewRat(1000003, 3000000), 0)
	rounded := newWideTable(30, long)
	rounded.RoundsToFit = true
	prose := newWideTable(2, NewProseCell(strings.Repeat("word ", 30)))
	for name, test := range map[string]struct {
		table    Table
		expected string
	}{
		"rounds and splits": {table: rounded, expected: `(?s)c1 .*0\.3333.*\ngraph .* c30\n.*rounded to 4`},
		"wraps text":        {table: prose, expected: `word\n +word`},
	} {
		t.Run(name, func(t *testing.T) {
			output := formatReport(t, Report{Sections: []Section{test.table}}, Options{})
			assert.Regexp(t, test.expected, output)
			assert.NotRegexp(t, `.{101}`, output)
		})
	}
	t.Run("stays exact by default", func(t *testing.T) {
		assert.NotContains(t, formatReport(t, Report{Sections: []Section{newWideTable(30, long)}}, Options{}), "0.3333")
	})
}
