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
