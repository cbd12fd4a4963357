package result

import "strings"

// statementMarker marks the formulas in the statements of claims, which package proofs gives as plain text.
var statementMarker = strings.NewReplacer(
	"1/n", "$1/n$", " for n", " for $n$", " L ", " $L$ ", " m ", " $m$ ",
	"c x^L (1-x)^m", "$c x^L (1-x)^m$", "x^L (1-x)^m", "$x^L (1-x)^m$", "(L-1)! m! / (L+m)!", "$(L-1)! m! / (L+m)!$",
)
