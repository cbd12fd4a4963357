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
	assignClasses(classOf func(index uint32) class)
	classOf(index int) class
}

// A signatureSweep is a sweep over signatures, at any rates.
type signatureSweep struct {
	sweep
	classifier signatureLister
	unlumped   *unlumpedLister // the classifier, if the rates exceed words
}

func (s *signatureSweep) startClassifier(hasFractions bool) {
	s.enumerator.AcceptsFractions = hasFractions
	if hasFractions {
		s.unlumped = new(unlumpedLister)
		s.classifier = s.unlumped
	} else {
		s.classifier = newClassifier(&s.sweep)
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
	classes    []class          // by state of the layer that ended last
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
			inflow := enumerator.Arc{Source: l.classes[arc.Source], Rate: encodeRate(b.DecodeRate(arc.Rate))}
			sig.inflows = append(sig.inflows, inflow)
		}
		signatures = append(signatures, sig)
	}
	l.stateCount = len(signatures)
	return signatures, nil
}

func (l *unlumpedLister) assignClasses(classOf func(index uint32) class) {
	l.classes = l.classes[:0]
	for index := range uint32(l.stateCount) {
		l.classes = append(l.classes, classOf(index))
	}
}

func (l *unlumpedLister) classOf(index int) class { return l.classes[index] }
