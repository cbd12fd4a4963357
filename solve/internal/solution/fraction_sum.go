package solution

import "tggsolve/internal/numeral"

// FractionSum is [numeral.FractionSum].
type FractionSum = numeral.FractionSum

// ComputeLCM is [numeral.ComputeLCM].
var ComputeLCM = numeral.ComputeLCM
