package report

import (
	"encoding/csv"
	"io"
	"math/big"
	"regexp"

	"tggsolve/internal/numeral"
	"tggsolve/internal/text"
)

// spreadsheetDigits is the number of significant digits that a spreadsheet keeps.
const spreadsheetDigits = 15

// spreadsheetFormulaPattern matches text that a spreadsheet would evaluate, or convert to a date or a number.
var spreadsheetFormulaPattern = regexp.MustCompile(`^\s*([=+\-@]|[\d.:/\-\s]+$|` +
	`(?i:(\d+[ /-]*)?(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*[ /-]*\d*$))`)

// escapeCSVCell keeps s as text in a spreadsheet, and on a terminal.
func escapeCSVCell(s string) string {
	s = text.EscapeControls(s)
	if spreadsheetFormulaPattern.MatchString(s) {
		return "'" + s
	}
	return s
}

// writeCSV gives a fraction three fields, a decimal, a numerator and a
// denominator, because a spreadsheet would read 1/5 as a date.
func (t Table) writeCSV(destination io.Writer) error {
	w := csv.NewWriter(destination)
	var record []string
	for _, column := range t.Columns {
		record = append(record, escapeCSVCell(column.qualifyName(column.Key)))
		if column.Kind == FractionColumn {
			record = append(record, escapeCSVCell(column.qualifyName(column.Key+"_numerator")),
				escapeCSVCell(column.qualifyName(column.Key+"_denominator")))
		}
	}
	if err := w.Write(record); err != nil {
		return err
	}
	caches := make([]csvFieldCache, len(t.Columns))
	for row := range t.iterateRows() {
		record = record[:0]
		for i, cell := range row {
			fields := caches[i].formatFields(cell)
			if t.Columns[i].Kind != FractionColumn {
				fields = fields[:1]
			}
			record = append(record, fields...)
		}
		if err := w.Write(record); err != nil {
			return err
		}
	}
	w.Flush()
	return w.Error()
}

// A csvFieldCache holds the fields of a column's latest cell, because consecutive rows often repeat it.
type csvFieldCache struct {
	kind   cellKind
	text   string
	fields [3]string
}

func (c *csvFieldCache) formatFields(cell Cell) []string {
	if cell.kind == c.kind && cell.text == c.text {
		return c.fields[:]
	}
	*c = csvFieldCache{kind: cell.kind, text: cell.text, fields: [3]string{cell.text}}
	if cell.kind == textCell || cell.kind == proseCell {
		c.fields[0] = escapeCSVCell(cell.text)
	}
	if x, ok := cell.value.(*big.Rat); ok {
		decimal := numeral.RoundRat(x, spreadsheetDigits).TrimZeros()
		c.fields = [3]string{decimal.String(), x.Num().String(), x.Denom().String()}
	}
	return c.fields[:]
}
