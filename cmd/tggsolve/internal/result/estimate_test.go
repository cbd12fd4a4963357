package result

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"tggsolve/proofs/simulate"
)

func TestFormatIntervalRoundsOutwards(t *testing.T) {
	for expected, estimate := range map[string]simulate.Estimate{
		"[13.0, 13.2]":    {Low: 13.08, High: 13.12},
		"[0.0999, 0.101]": {Low: 0.09999, High: 0.10001},
		"[0, 1.00]":       {Low: 0, High: 1},
		"[-1.24, 0.500]":  {Low: -1.231, High: 0.5},
	} {
		t.Run(expected, func(t *testing.T) { assert.Equal(t, expected, formatInterval(estimate, 3)) })
	}
}
