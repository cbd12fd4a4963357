package stateengine

import (
	"errors"

	"tggsolve/internal/compiled"
	"tggsolve/internal/enumerator"
	"tggsolve/state/graph"
)

// A signatureLister gives the sweeps over time the equations of each layer.
type signatureLister interface {
	listSignatures(layer *enumerator.Layer) ([]signature, error)
	assignLumps(getLump func(index uint32) lump)
	getLump(index int) lump
}

// A signatureSweep is a sweep over signatures, at any rates.
type signatureSweep struct {
	sweep
	lumper   signatureLister
	unlumped *unlumpedLister // the lumper, if the rates exceed words
}

func (s *signatureSweep) startLumper(hasFractions bool) {
	s.enumerator.AcceptsFractions = hasFractions
	if hasFractions {
		s.unlumped = new(unlumpedLister)
		s.lumper = s.unlumped
	} else {
		s.lumper = newLumper(&s.sweep)
	}
}

// decodeRate returns the true value of a rate in a signature of the current layer.
func (s *signatureSweep) decodeRate(rate uint32) graph.Fraction {
	if s.unlumped != nil {
		return s.unlumped.rates[rate]
	}
	return graph.NewInteger(int64(rate)).Quo(graph.NewInteger(int64(s.election.TimeScale)))
}

// runAtAnyRates calls run with a time scale that makes every rate a word or, if there is none, with hasFractions.
func runAtAnyRates[R any](
	election *compiled.Election, run func(e *compiled.Election, hasFractions bool) (R, error),
) (R, error) {
	result, err := enumerator.RunWithTimeScale(election, func(e *compiled.Election) (R, error) { return run(e, false) })
	if errors.Is(err, enumerator.ErrRatesExceedWords) {
		return run(election, true)
	}
	return result, err
}

// An unlumpedLister gives each state its own signature, whose rates are indexes into a table.
type unlumpedLister struct {
	rates      []graph.Fraction // of the current layer; element 0 is the exit rate of an absorbing state
	lumps      []lump           // by state of the layer that ended last
	stateCount int
}

func (l *unlumpedLister) listSignatures(layer *enumerator.Layer) (signatures []signature, err error) {
	l.rates = append(l.rates[:0], graph.Fraction{})
	encodeRate := func(rate graph.Fraction) uint32 {
		if rate.Sign() == 0 {
			return 0
		}
		l.rates = append(l.rates, rate)
		return uint32(len(l.rates) - 1)
	}
	for b, i := range layer.IterateStates() {
		sig := signature{exitRate: encodeRate(b.DecodeRate(b.ExitRate(i))), stateCount: 1}
		for _, arc := range b.Incoming(i) {
			inflow := enumerator.Arc{Source: l.lumps[arc.Source], Rate: encodeRate(b.DecodeRate(arc.Rate))}
			sig.inflows = append(sig.inflows, inflow)
		}
		signatures = append(signatures, sig)
	}
	l.stateCount = len(signatures)
	return signatures, nil
}

func (l *unlumpedLister) assignLumps(getLump func(index uint32) lump) {
	l.lumps = l.lumps[:0]
	for index := range uint32(l.stateCount) {
		l.lumps = append(l.lumps, getLump(index))
	}
}

func (l *unlumpedLister) getLump(index int) lump { return l.lumps[index] }
