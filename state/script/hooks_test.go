package script_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"tggsolve/ctmc"
	"tggsolve/internal/scripting"
	. "tggsolve/internal/testkit"
	"tggsolve/state"
	"tggsolve/state/graph"
	"tggsolve/state/script"
)

func TestTrackReads(t *testing.T) {
	for statement, expected := range map[string]struct {
		radius  int
		queries []string
	}{
		"pass":                                           {radius: 0},
		"g.label(v), g.point(v)":                         {radius: 0},
		"g.degree(v)":                                    {radius: 1},
		"g.is_simplicial(v)":                             {radius: 1},
		"[g.label(u) for u in g.neighbors(v)]":           {radius: 1},
		"[g.degree(u) for u in g.neighbors(v)]":          {radius: 2},
		"g.initial_neighbors(max(0, v - 2))":             {radius: 3},
		"g.has_edge(v, max(0, v - 4))":                   {radius: 4},
		"g.is_alive(v % 2) or g.point(v // 5)":           {radius: 6},
		"v == 3 and not g.is_alive(2) and g.is_alive(0)": {radius: 3},
		"g.is_cut_vertex(v), g.survivors(), g.degree(v)": {1, []string{"g.is_cut_vertex", "g.survivors"}},
	} {
		t.Run(statement, func(t *testing.T) {
			// Neither get_initial_label nor a relabelling counts as a read.
			rules := Must(script.Parse("test.star", "def get_initial_label(g, v):\n  return len(g.survivors())\n"+
				"def list_moves(g, v):\n  "+statement+"\n  return [move(1, {5: 2})] if v < 5 else []"))
			g := Must(state.Path(7))
			countStates := func(rules graph.RuleSet) {
				Must(ctmc.CountStates(t.Context(), ctmc.Model{Graph: g, Rules: rules}, ctmc.Options{}))
			}
			countStates(rules) // fills the cache of the original
			log := scripting.NewReadLog(g)
			countStates(scripting.TrackReads(rules, log))
			assert.Equal(t, expected.radius, log.ComputeRadius())
			assert.Equal(t, expected.queries, log.ListWholeGraphQueries())
		})
	}
}
