package ctmc_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"tggsolve/ctmc"
	. "tggsolve/internal/testkit"
	"tggsolve/state"
	"tggsolve/state/graph"
)

func TestCompileRejectsInvalidHistory(t *testing.T) {
	for name, history := range map[string][]graph.Step{
		"no such vertex":   {{Vertex: 7}},
		"inactive vertex":  {{Vertex: 1}},
		"no such move":     {{Vertex: 0, Index: 1}},
		"removed twice":    {{Vertex: 0}, {Vertex: 0}},
		"leader's removal": {{Vertex: 0}, {Vertex: 1}, {Vertex: 2}},
	} {
		t.Run(name, func(t *testing.T) {
			_, err := ctmc.Model{Graph: Must(state.Path(3)), History: history}.Compile()
			assert.ErrorContains(t, err, "of the history")
		})
	}
}
