package backend

import (
	"errors"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"tggsolve/ctmc"
	"tggsolve/internal/testkit"
	"tggsolve/solve"
	"tggsolve/state"
	"tggsolve/state/graph"
)

const commandHint = "the command tggsolve"

func TestLimitMentionsCommandOnlyWhereItHelps(t *testing.T) {
	findMessage := func(t *testing.T, document Document) string {
		merged := submitDocument(t, document)
		if merged.Solution != nil {
			require.NotNil(t, merged.Solution.Problem)
			return merged.Solution.Problem.Message
		}
		return merged.Analysis.Problem.Message
	}
	t.Run("within the command's limit", func(t *testing.T) {
		message := findMessage(t, newDocument(t, "hexagon:13", Variant{Rate: "constant"}))
		assert.Regexp(t, "exceeds the limit of .* of this page; "+commandHint, message)
	})
	t.Run("past the command's limit", func(t *testing.T) {
		assert.Regexp(t, "of this page$", findMessage(t, newDocument(t, "hexagon:13", Variant{Rules: "printed"})))
	})
	t.Run("within a run", func(t *testing.T) {
		document := newDocument(t, "hexagon:13", Variant{Rate: "constant"})
		move := submitDocument(t, document).Analysis.Position.RandomMove
		document.IsRunning, document.Run = true, [][2]int{{move.Vertex, move.Index}}
		assert.Regexp(t, "of this page$", findMessage(t, document))
	})
	t.Run("a chordal graph, from its start and within a run", func(t *testing.T) {
		document := newDocument(t, "ktree:9x200")
		assert.Regexp(t, "tree engine is estimated at .*"+commandHint, findMessage(t, document))
		move := submitDocument(t, document).Analysis.Position.RandomMove
		document.IsRunning, document.Run = true, [][2]int{{move.Vertex, move.Index}}
		assert.Regexp(t, "tree engine is estimated at .* of this page$", findMessage(t, document))
	})
	t.Run("a limit of the library", func(t *testing.T) {
		message := findMessage(t, newDocument(t, "path:2", Variant{
			Rules: "script", Script: "def list_moves(g, v):\n    while True:\n        pass\n",
		}))
		assert.Contains(t, message, "limit")
		assert.NotRegexp(t, "this page|"+commandHint, message)
	})
	t.Run("a file", func(t *testing.T) {
		assert.Contains(t, mergeMessages(t, Request{File: &File{Size: MaxFileBytes + 1}}).Error, commandHint)
		assert.Regexp(t, "of this page$", mergeMessages(t, Request{File: &File{Size: 1 << 30}}).Error)
	})
}

func TestCommandsWorkLimitIsTheLibrarys(t *testing.T) {
	model := ctmc.Model{Graph: testkit.Must(state.Rhombus(32, 32)), Rate: graph.ConstantRate}
	_, err := solve.Exact(t.Context(), model, solve.Options{})
	limitErr, isLimit := errors.AsType[*graph.LimitError](err)
	require.True(t, isLimit)
	assert.InEpsilon(t, limitErr.Limit, commandLimits[limit{graph.Work, maxWork}], 1e-9)
}
