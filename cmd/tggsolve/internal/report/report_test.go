package report

import (
	"encoding/csv"
	"encoding/json/v2"
	"fmt"
	"io"
	"math/big"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"tggsolve/internal/testkit"
)

func newSampleReport(name string, rowCount int) Report {
	fifth := NewRatCell(big.NewRat(1, 5), 0)
	table := Table{
		Caption:  "Probabilities.",
		RowCount: rowCount,
		Columns: []Column{
			{Key: "graph", Title: "graph"},
			{Key: "n", Title: "n", Kind: NumberColumn},
			{Key: "p", Title: "probability", Kind: FractionColumn},
		},
		Row: func(i int) []Cell { return []Cell{NewTextCell(name), NewIntCell(i), fifth} },
	}
	return Report{Sections: []Section{table}, CSVTable: table, JSONObject: Object{}.WithField("rows", table)}
}

func formatReport(t *testing.T, r Report, options Options) string {
	t.Helper()
	var output strings.Builder
	require.NoError(t, r.Write(&output, options))
	return output.String()
}

func TestFormats(t *testing.T) {
	for format, expected := range map[Format]string{
		Text:     "graph  n  probability\na_b    0  1/5\n",
		CSV:      "graph,n,p,p_numerator,p_denominator\na_b,0,0.2,1,5\n",
		JSON:     "{\n  \"rows\": [\n    {\"graph\": \"a_b\", \"n\": 0, \"p\": \"1/5\"}\n  ]\n}\n",
		Markdown: "| graph | n | probability |\n| --- | ---: | ---: |\n| a\\_b | 0 | 1/5 |\n",
		LaTeX:    "\\midrule\na\\_b & $0$ & $1/5$ \\\\\n\\bottomrule\n",
	} {
		t.Run(format.String(), func(t *testing.T) {
			assert.Contains(t, formatReport(t, newSampleReport("a_b", 1), Options{Format: format}), expected)
		})
	}
	assert.ErrorContains(t, Report{}.Write(io.Discard, Options{Format: 9}), "report.Format(9)")
}

func TestNamesAreEscaped(t *testing.T) {
	for name, expectedInCSV := range map[string]string{
		"=1+1": "'=1+1", "@SUM(1)": "'@SUM(1)", "-2": "'-2", "1/5": "'1/5", "mar 3": "'mar 3",
		"a,\"b\"\nc|d": `a,"b"\nc|d`, "triangle:3": "triangle:3", "a\x1b[2J\u009b\x7f": `a\x1b[2J\u009b\x7f`,
	} {
		t.Run(expectedInCSV, func(t *testing.T) {
			r := newSampleReport(name, 1)
			reader := csv.NewReader(strings.NewReader(formatReport(t, r, Options{Format: CSV})))
			records := testkit.Must(reader.ReadAll())
			assert.Equal(t, expectedInCSV, records[1][0])
			var decoded map[string][]map[string]any
			require.NoError(t, json.Unmarshal([]byte(formatReport(t, r, Options{Format: JSON})), &decoded))
			assert.Equal(t, name, decoded["rows"][0]["graph"])
			assert.Equal(t, 2, strings.Count(formatReport(t, r, Options{}), "\n"))
			markdown := strings.ReplaceAll(formatReport(t, r, Options{Format: Markdown}), `\|`, "")
			assert.Equal(t, 3*4, strings.Count(markdown, "|"))
		})
	}
}

func TestNoFormatWritesControlCharacters(t *testing.T) {
	const name = "a\x1b[2J\u009b\r"
	table := NewTable(name, []Column{{Key: name, Title: name, Group: name}}, [][]Cell{{NewTextCell(name)}})
	r := Report{
		Sections:   []Section{Summary{{Label: name, Value: name}}, Note(name), Picture{name}, table},
		CSVTable:   table,
		JSONObject: Object{}.WithField(name, table),
	}
	for format := Text; format <= LaTeX; format++ {
		t.Run(format.String(), func(t *testing.T) {
			assert.False(t, strings.ContainsAny(formatReport(t, r, Options{Format: format}), "\x1b\u009b\r"))
		})
	}
}

func TestPictureCannotCloseItsFence(t *testing.T) {
	r := Report{Sections: []Section{Picture{"```", `\end{verbatim}`}}}
	assert.Equal(t, "````\n```\n\\end{verbatim}\n````\n", formatReport(t, r, Options{Format: Markdown}))
	assert.NotContains(t, formatReport(t, r, Options{Format: LaTeX, Standalone: true}), `\end{verbatim}`)
}

func BenchmarkWrite(b *testing.B) {
	for format := Text; format <= LaTeX; format++ {
		for _, rowCount := range []int{10_000, 1_000_000} {
			b.Run(fmt.Sprint(format, "/", rowCount), func(b *testing.B) {
				for b.Loop() {
					require.NoError(b, newSampleReport("g", rowCount).Write(io.Discard, Options{Format: format}))
				}
				testkit.ReportTimePerItem(b, rowCount, "row")
			})
		}
	}
}
