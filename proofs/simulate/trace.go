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

// An Event is a change of one vertex's label, in the paper's sense, or of its weight alone.
type Event struct {
	Time     float64
	Vertex   int
	Label    Label
	Weight   string // the weight, or whatever else the rule set labels a vertex with
	Rule     string // that activated the vertex or names its removal, if the rule set names its moves
	Receiver int    // of an active or beaten vertex, if the rule set transfers weights; otherwise [graph.None]

	// IsRelabelling marks an event that changes only Weight.
	IsRelabelling bool
}

// TraceRun returns every event in the first run that [Run] makes from this seed.
// It starts with an event at time 0 for every survivor.
func TraceRun(ctx context.Context, m ctmc.Model, seed uint64) ([]Event, error) {
	election, err := m.Compile()
	if err != nil {
		return nil, err
	}
	if err := checkWorkPerRun(estimateWorkPerRun(election)); err != nil {
		return nil, err
	}
	w := newWorker(election)
	w.startStream(seed, 0)
	w.simulator.events = make([]Event, 0, 4*election.Graph.Len())
	leader, duration, err := w.simulator.runElection(ctx)
	if err != nil || leader == graph.None {
		return w.simulator.events, err
	}
	weight := election.FormatLabels(w.simulator.rule.CopyState())[leader]
	return append(w.simulator.events, Event{
		Time: duration, Vertex: leader, Label: Leader, Weight: weight, Receiver: graph.None,
	}), nil
}

// recordEvent appends an event for v. move is nil unless the label is Active or Beaten.
func (s *simulator) recordEvent(v int, label Label, move *graph.Move, isRelabelling bool) error {
	event := Event{
		Time: s.origin + s.now, Vertex: v, Label: label, Weight: s.election.FormatOneLabel(s.rule.Label(v)),
		Receiver: graph.None, IsRelabelling: isRelabelling,
	}
	var err error
	if move != nil {
		var transition graph.Transition
		transition, err = s.rule.DescribeMove(v, *move)
		event.Rule, event.Receiver = transition.Name, transition.Receiver
	}
	s.events = append(s.events, event)
	return err
}
