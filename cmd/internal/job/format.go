package job

import (
	"fmt"
	"math/big"
	"regexp"
	"strings"

	"tggsolve/internal/numeral"
	"tggsolve/solve"
)

// FormatNumber returns x as a correctly rounded decimal of digitCount significant digits.
// If digitCount is 0 it returns a fraction, or an approximation if the fraction is long.
func FormatNumber(x *big.Rat, digitCount int) string {
	if digitCount > 0 {
		return numeral.RoundRat(x, digitCount).String()
	}
	return numeral.FormatBrief(x)
}

// FormatVerdict says whether the election is uniform. Its numbers are those of [FormatNumber].
func FormatVerdict(result *solve.Result, digitCount int) string {
	vertexCount := len(result.Probabilities)
	if result.Uniform() {
		return "uniform: each vertex is elected with probability " + big.NewRat(1, int64(vertexCount)).RatString()
	}
	least, greatest := result.Range()
	if greatest.Sign() == 0 {
		return "not uniform: no vertex is ever elected"
	}
	return fmt.Sprintf("not uniform: probabilities run from %s to %s, where fair is 1/%d",
		FormatNumber(least, digitCount), FormatNumber(greatest, digitCount), vertexCount)
}

var unquotedShellWord = regexp.MustCompile(`^[\w@%+=:,./-]+$`)

// FormatCommand returns a line that a POSIX shell splits into these words.
func FormatCommand(words []string) string {
	quoted := make([]string, len(words))
	for i, word := range words {
		quoted[i] = word
		if !unquotedShellWord.MatchString(word) {
			quoted[i] = "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
		}
	}
	return strings.Join(quoted, " ")
}
