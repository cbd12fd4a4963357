package latex

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestEncodeText(t *testing.T) {
	for input, expected := range map[string]string{
		`a_b%&#.txt`: `a\_b\%\&\#.txt`,
		`\input{x}`:  `\textbackslash{}input\{x\}`,
		"^^5c":       `\textasciicircum{}\textasciicircum{}5c`,
		"a--b":       "a-{}-b",
		"e\u0301 λΩ": `é $\lambda$$\Omega$`,
		"ά ī ą":      `$\acute{\alpha}$ \={\i} \UseTextAccent{T1}{\k}{a}`,
		"(1,-2) a-b": "(1,$-$2) a-b",
		"a\x1bb":     `a\textbackslash{}x1bb`,

		"graphs/abcdefghijkl": `grap\nolinebreak[3]hs/\allowbreak{}abcd\nolinebreak[3]efgh\nolinebreak[3]ijkl`,
	} {
		t.Run(input, func(t *testing.T) {
			var encoder Encoder
			assert.Equal(t, expected, encoder.EncodeText(input))
			encoder.ReportMissing(func(message string) { t.Errorf("unexpected warning %q", message) })
		})
	}
}

func TestMissingCharacterIsReportedOnce(t *testing.T) {
	var encoder Encoder
	assert.Equal(t, "{[U+56FE]}a{[U+56FE]}", encoder.EncodeText("图a图"))
	var warnings []string
	encoder.ReportMissing(func(message string) { warnings = append(warnings, message) })
	require.Len(t, warnings, 1)
	assert.Contains(t, warnings[0], "cannot typeset U+56FE '图';")
}

func TestEncodeProse(t *testing.T) {
	for input, expected := range map[string]string{
		"each has probability $1/n$.": "each has probability $1/n$.",
		"$P(T <= t)$ is a CDF":        `$P(T \le  t)$ is a CDF`,
		"t = 0.5 is unmarked":         "t = 0.5 is unmarked",
		"$L$ leaves: $(1-x)^m$":       "$L$ leaves: $(1-x)^" + FormatScript("m") + "$",
		"rules a to c and/or x_":      `rules a to c and/or x\_`,
	} {
		t.Run(input, func(t *testing.T) { assert.Equal(t, expected, new(Encoder).EncodeProse(input)) })
	}
}

func TestSourceLinesFitTheInputBuffer(t *testing.T) {
	for _, input := range []string{strings.Repeat("ab ", 1e5), strings.Repeat("a", 1e5)} {
		for line := range strings.Lines(new(Encoder).EncodeText(input) + "\n" + FormatComment(input)) {
			require.Less(t, len(line), 2*maxLineLength)
		}
	}
}

func TestOptions(t *testing.T) {
	assert.Error(t, Options{Label: `a}\input{b`}.Validate())
	assert.Error(t, Options{Caption: "a", CaptionLaTeX: "b"}.Validate())
	assert.NoError(t, Options{Label: "tab:fair_1"}.Validate())
	assert.Equal(t, `\caption{$\mathdollar$n$\mathdollar$}\label{a}`,
		Options{Caption: "$n$", Label: "a"}.FormatCaption(new(Encoder), "x"))
	assert.Equal(t, `\caption{$n$}`, Options{CaptionLaTeX: "$n$"}.FormatCaption(new(Encoder), "x"))
	header := Options{Provenance: "tggsolve 1: a\n\\b"}.FormatHeader("pgf", 1, 1)
	assert.Equal(t, "% tggsolve 1: a\\n\\b\n% Requires \\usepackage{pgf}.\n", header)
}

func TestMeasureText(t *testing.T) {
	assert.InDelta(t, 5.4, MeasureText("0123456789"), 1e-9)
	assert.InDelta(t, MeasureText("e"), MeasureText("é"), 1e-9)
	assert.InDelta(t, MeasureText("widest"), MeasureLongestWord("the widest one"), 1e-9)
}
