package enumerator

import (
	"errors"
	"fmt"
	"math"
	"math/big"

	"tggsolve/internal/compiled"
	"tggsolve/internal/packed"
	"tggsolve/state/graph"
)

// ErrRatesExceedWords reports a chain that needs [Enumerator.AcceptsFractions].
var ErrRatesExceedWords = errors.New("no common multiple makes every rate of the chain an integer below 2^31")

// A timeScaleError stops a run at a rate whose denominator does not divide the time scale.
type timeScaleError struct{ required uint32 }

func (e *timeScaleError) Error() string {
	return fmt.Sprintf("the rates of the chain need a time scale that is a multiple of %d", e.required)
}

func newTimeScaleError(timeScale uint32, rate graph.Fraction) error {
	required, fits := compiled.ExtendTimeScale(timeScale, rate)
	if !fits || required == timeScale {
		return ErrRatesExceedWords
	}
	const smallDenominators = 840 // the least multiple of 1 to 8, which saves most restarts
	if rounded, fits := compiled.ExtendTimeScale(required, graph.NewFraction(big.NewRat(1, smallDenominators))); fits {
		required = rounded
	}
	return &timeScaleError{required: required}
}

// RunWithTimeScale calls run, which enumerates the chain with rates in words. Denominators are known only
// once a rule has returned them, so each new one starts run again, on a copy of the election with a greater
// TimeScale. That happens at most 31 times, and mostly in the first layers.
// If the scale outgrows a word, the error is [ErrRatesExceedWords].
//
// Labels without a bound are treated alike. They are first packed as tightly as weights, and in whole
// words once one of them does not fit.
func RunWithTimeScale[R any](election *compiled.Election, run func(*compiled.Election) (R, error)) (R, error) {
	triesShortLabels := election.MaxLabel == 0 && !election.TransfersWeights() && election.TotalWeight <= math.MaxUint16
	if triesShortLabels {
		election = new(*election)
		election.MaxLabel = math.MaxUint16
		if election.TotalWeight <= math.MaxUint8 {
			election.MaxLabel = math.MaxUint8
		}
	}
	for {
		result, err := run(election)
		if scaleErr, ok := errors.AsType[*timeScaleError](err); ok {
			election = new(*election)
			election.TimeScale = scaleErr.required
		} else if triesShortLabels && errors.Is(err, packed.ErrLabelRange) {
			election = new(*election)
			election.MaxLabel, triesShortLabels = 0, false
		} else {
			return result, err
		}
	}
}
