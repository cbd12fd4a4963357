package proofs

import (
	"bytes"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestUnknownStoredValuesAreRejected(t *testing.T) {
	for expected, record := range map[string]censusRecord{
		`rate "fastest"`:  {Rate: "fastest"},
		`lattice "cubic"`: {Rate: "weight", Lattice: "cubic"},
	} {
		t.Run(expected, func(t *testing.T) {
			record.MaxSize = 1
			var file bytes.Buffer
			_, err := writeRecords(&file, record)
			require.NoError(t, err)
			_, err = ReadCensuses("f", &file)
			assert.ErrorContains(t, err, expected)
		})
	}
}
