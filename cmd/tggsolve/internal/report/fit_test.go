package report

import (
	"math/big"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	. "tggsolve/internal/testkit"
)

func TestRowsDoNotMixDecimalsAndFractions(t *testing.T) {
	newCell := func(s string) Cell { return NewRatCell(ParseRat(s), 0) }
	long := newCell("1/3" + strings.Repeat("0", maxExactLength))
	columns := []Column{{Kind: FractionColumn}, {Kind: FractionColumn}, {Kind: FractionColumn}}
	table := NewTable("", columns, [][]Cell{
		{newCell("1/8"), newCell("0"), newCell("1/3")},
		{newCell("1/8"), newCell("0"), long},
		{newCell("1/8"), newCell("1"), NewRatCell(big.NewRat(1, 3), 6)},
	})
	table.RoundsToFit = true
	var output strings.Builder
	require.NoError(t, Report{Sections: []Section{table}}.Write(&output, Options{}))
	assert.Equal(t, "1/8 0 1/3 0.1250 0 3.333e-31 0.1250 1 0.333333 Long values are rounded to 4 significant digits.",
		strings.Join(strings.Fields(output.String()), " "))
}

func TestTextCacheKeepsItsLimit(t *testing.T) {
	buildCount := 0
	table := Table{Columns: NewTextColumns("a"), RowCount: 10, Row: func(i int) []Cell {
		buildCount++
		return []Cell{NewIntCell(i)}
	}}.withTextCache(50)
	for range 2 {
		var output string
		for row := range table.iterateRows() {
			output += row[0].String()
		}
		assert.Equal(t, "0123456789", output)
	}
	assert.Equal(t, 10+7, buildCount)
}

func TestCutLine(t *testing.T) {
	for input, expected := range map[string][]string{
		"ab cd ef": {"ab cd", "ef"}, "abcdefg h": {"abcdefg", "h"}, "a bcdefgh": {"a", "bcdefgh"},
		"éé éé  éé": {"éé éé", "éé"}, "a\x1b b": {`a\x1b`, "b"},
	} {
		t.Run(input, func(t *testing.T) {
			var lines []string
			for rest := newTerminalText(input); rest.text != ""; {
				lines = append(lines, rest.cutLine(5).text)
			}
			assert.Equal(t, expected, lines)
		})
	}
}
