package proofs

import (
	"context"
	"fmt"

	"tggsolve/ctmc"
	"tggsolve/internal/scripting"
	"tggsolve/state/graph"
)

// Radii say how local a script is. Each is a distance in the input graph, from the vertex v
// of a call list_moves(g, v), and is the greatest over all reachable states.
type Radii struct {
	Read  int // to a vertex that the call reads, other than through WholeGraphQueries
	Write int // to a vertex that one of its moves relabels
	// WholeGraphQueries are the methods that the script calls and that read every vertex, such as "g.survivors".
	WholeGraphQueries []string
}

// MeasureRadii runs a script in every reachable state. A MaxStates of 0 means the limit of [Verify].
func MeasureRadii(ctx context.Context, m ctmc.Model, options ctmc.Options) (Radii, error) {
	if _, err := m.Compile(); err != nil {
		return Radii{}, err
	}
	if findScript(m.Rules) == "" {
		return Radii{}, fmt.Errorf("the rule set %q is not a script, so it has no radii", m.ResolveRules().GetName())
	}
	reads, writes := scripting.NewReadLog(m.Graph), scripting.NewReadLog(m.Graph)
	m.Rules = observedRules{RuleSet: scripting.TrackReads(m.Rules, reads), observe: func(s *graph.View, v int) {
		for _, u := range s.Relabelled() {
			writes.AddRead(v, scripting.Read{Vertex: int(u)})
		}
	}}
	if _, err := ctmc.CountStates(ctx, m, limitVerifiedStates(options, m.Graph, 1)); err != nil {
		return Radii{}, err
	}
	return Radii{
		Read: reads.ComputeRadius(), Write: writes.ComputeRadius(), WholeGraphQueries: reads.ListWholeGraphQueries(),
	}, nil
}
