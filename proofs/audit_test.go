package proofs_test

import (
	"encoding/json"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"tggsolve/ctmc"
	. "tggsolve/internal/testkit"
	"tggsolve/proofs"
	"tggsolve/state"
	"tggsolve/state/graph"
	"tggsolve/state/script"
)

func auditScript(t *testing.T, model ctmc.Model, source string) map[proofs.ClaimID]proofs.ClaimResult {
	model.Rules = Must(script.Parse("audited.star", source))
	results := map[proofs.ClaimID]proofs.ClaimResult{}
	for _, result := range Must(proofs.Verify(t.Context(), []ctmc.Model{model}, proofs.VerifyOptions{}))[0] {
		results[result.Claim] = result
	}
	return results
}

func TestAuditMatchesReferenceValues(t *testing.T) {
	directory := os.Getenv("TGGSOLVE_VECTORS")
	if directory == "" {
		t.Skip("TGGSOLVE_VECTORS is not set")
	}
	var file struct {
		Cases []struct {
			RuleCase
			Connectivity, Anonymity *bool
			Probabilities           []any // functions, which the tests of package parametric check
		}
	}
	require.NoError(t, json.Unmarshal(Must(os.ReadFile(filepath.Join(directory, "audit.json"))), &file))
	statuses := map[bool]proofs.Status{true: proofs.Holds, false: proofs.Fails}
	checkedCount := 0
	for _, c := range file.Cases {
		if c.Connectivity == nil {
			continue
		}
		checkedCount++
		t.Run(c.String(), func(t *testing.T) {
			source := Must(os.ReadFile(filepath.Join(directory, c.Rules)))
			results := auditScript(t, ctmc.Model{Graph: c.BuildGraph()}, string(source))
			assert.Equal(t, statuses[*c.Connectivity], results[proofs.ClaimConnectivity].Status)
			assert.Equal(t, statuses[*c.Anonymity], results[proofs.ClaimAnonymity].Status)
		})
	}
	assert.Positive(t, checkedCount)
}

func TestAnonymity(t *testing.T) {
	for name, test := range map[string]struct {
		rate     string
		expected proofs.Status
	}{
		"weights move with their vertices": {rate: "g.label(v)", expected: proofs.Holds},
		"points move with their vertices":  {rate: "1 + g.point(v)[0]", expected: proofs.Holds},
		"a number is read":                 {rate: "1 + v", expected: proofs.Fails},
		"another numbering gives an error": {rate: "1 if v == g.point(v)[0] else fail()", expected: proofs.Fails},
	} {
		t.Run(name, func(t *testing.T) {
			model := ctmc.Model{Graph: Must(state.Path(4)), Weights: []uint32{1, 2, 3, 5}}
			results := auditScript(t, model, "def list_moves(g, v):\n    return [move("+test.rate+")]\n")
			assert.Equal(t, test.expected, results[proofs.ClaimAnonymity].Status)
		})
	}
}

func TestConnectivityGivesShortestRun(t *testing.T) {
	// On a ring, the vertices leave in the order 4, 0, 2, and only the third removal disconnects it.
	const source = "def list_moves(g, v):\n    return [move(1)] if v == [4, 0, 2, 1][5 - len(g.survivors())] else []\n"
	ring := Must(graph.NewAdjacency(5, [][2]int{{0, 1}, {1, 2}, {2, 3}, {3, 4}, {4, 0}}))
	result := auditScript(t, ctmc.Model{Graph: ring}, source)[proofs.ClaimConnectivity]
	assert.Equal(t, &proofs.Witness{Survivors: []int{1, 3}, Marked: []int{1, 3}, Run: []int{4, 0, 2}}, result.Witness)
}

func TestMeasureRadii(t *testing.T) {
	const source = "def list_moves(g, v):\n    return [move(1, {3: g.label(2)})] if v == 0 else []\n"
	model := ctmc.Model{Graph: Must(state.Path(6)), Rules: Must(script.Parse("far.star", source))}
	assert.Equal(t, proofs.Radii{Read: 2, Write: 3}, Must(proofs.MeasureRadii(t.Context(), model, ctmc.Options{})))

	_, err := proofs.MeasureRadii(t.Context(), ctmc.Model{Graph: model.Graph}, ctmc.Options{})
	assert.ErrorContains(t, err, "is not a script")
}
