package proofs_test

import (
	"testing"

	"github.com/stretchr/testify/require"

	"tggsolve/ctmc"
	. "tggsolve/internal/testkit"
	"tggsolve/proofs"
	"tggsolve/state"
)

func BenchmarkReferenceOverCensus(b *testing.B) {
	const size = 9
	ReportRatio(b, func() {
		require.NoError(b, proofs.VisitGraphs(size, false, func(g *state.Graph) error {
			SolveReference(ctmc.Model{Graph: g})
			return nil
		}))
	}, func() { Must(proofs.RunCensus(b.Context(), proofs.CensusPlan{MaxSize: size}, ctmc.Options{})) })
}
