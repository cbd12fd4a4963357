// Package numeral reads and writes numbers without losing or inventing a digit.
package numeral

import (
	"math/big"

	"github.com/dustin/go-humanize"
)

// FormatCount writes a count with thousands separators, or as "about 1.234e+567" once
// it is too long to read.
func FormatCount(n *big.Int) string {
	const maxBitsInFull = 80
	if n.BitLen() <= maxBitsInFull {
		return humanize.BigComma(new(big.Int).Set(n))
	}
	return "about " + RoundQuotient(n, big.NewInt(1), 4).String()
}

// FormatPlural writes a count with its noun, as in "1 vertex" and "1,024 vertices".
func FormatPlural(n int, singular, plural string) string {
	if n == 1 {
		return "1 " + singular
	}
	return humanize.Comma(int64(n)) + " " + plural
}
