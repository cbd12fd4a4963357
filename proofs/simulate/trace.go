package simulate

import (
	"context"

	"tggsolve/ctmc"
	"tggsolve/state/graph"
)

// A Label is the state of a vertex in the distributed algorithm.
type Label byte

// The paper's labels.
const (
	Neutral Label = 'N'
	Active  Label = 'A'
	Beaten  Label = 'B'
	Leader  Label = 'L'
)

// String returns the paper's letter for the label.
func (l Label) String() string { return string(rune(l)) }

// An Event is a change of one vertex's label.
type Event struct {
	Time     float64
	Vertex   int
	Label    Label
	Weight   uint32
	Rule     string // that activated the vertex, if the rule set names its rules
	Receiver int    // of an active or beaten vertex; otherwise, and under a global rule, [graph.None]
}

// A ruleNamer is a [graph.LocalRule] that can name the rule which activates a vertex.
type ruleNamer interface {
	FindRuleName(v int, survivors graph.Set) string
}

// TraceRun returns every change of label in the first run that [Run] makes from this seed.
func TraceRun(ctx context.Context, m ctmc.Model, seed uint64) ([]Event, error) {
	election, err := m.Compile()
	if err != nil {
		return nil, err
	}
	if err := checkWorkLimits(election, 1); err != nil {
		return nil, err
	}
	newSimulator, err := prepareSimulators(election)
	if err != nil {
		return nil, err
	}
	w := newWorker(newSimulator(), election.Graph.Len())
	w.startStream(seed, 0)
	events := make([]Event, 0, 2*election.Graph.Len())
	leader, duration, err := w.simulator.runElection(ctx, w.random, func(e Event) { events = append(events, e) })
	if err != nil || leader == graph.None {
		return events, err
	}
	if last := len(events) - 1; last >= 0 && events[last].Label == Neutral {
		events = events[:last] // the leader changes directly from A to L
	}
	return append(events, Event{
		Time: duration, Vertex: leader, Label: Leader, Weight: w.simulator.getWeight(leader), Receiver: graph.None,
	}), nil
}
