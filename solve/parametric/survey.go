package parametric

import (
	"context"

	"tggsolve/ctmc"
	"tggsolve/internal/enumerator"
	"tggsolve/internal/intpoly"
	"tggsolve/internal/limits"
	"tggsolve/state/graph"
)

const (
	workName = "the operation count of the functions"
	// operationsPerTransition is about the least cost of a transition, on functions of low degree.
	operationsPerTransition = 10_000
)

// checkPredictedWork rejects a chain whose size is known without its rates. A symbolic rate hides that size.
func checkPredictedWork(m ctmc.Model, maxWork float64) error {
	if m.Rate == graph.WeightRate {
		return nil
	}
	m.Rate = graph.WeightRate
	election, err := m.Compile()
	if err != nil {
		return err
	}
	count, _ := enumerator.ComputeStateLowerBound(election)
	if size, isKnown := ctmc.PredictSize(election); isKnown {
		count = size.Transitions
	}
	transitionCount, _ := count.Float64()
	return limits.Check(graph.Work, workName, graph.LowerBound, operationsPerTransition*transitionCount, maxWork)
}

// surveyRates enumerates the chain without solving it, and returns its domain. That
// costs a fraction of the sweep, so it also rejects a chain that exceeds a limit sooner.
func surveyRates(
	ctx context.Context, election *ctmc.Election, options ctmc.Options, meter intpoly.Meter,
) (Domain, error) {
	checker := rateChecker{
		domainBuilder: domainBuilder{domain: Domain{{}}, meter: meter, isSeen: map[string]bool{}},
		isExitRate:    map[string]bool{},
	}
	options.Progress = nil
	e := enumerator.New(enumerator.Options(options))
	e.AcceptsFractions = true
	e.OperationsPerTransition = operationsPerTransition
	_, err := e.Run(ctx, election, checker.checkLayer)
	return checker.domain, err
}

// A rateChecker collects the domain and the distinct exit rates.
type rateChecker struct {
	domainBuilder
	isExitRate     map[string]bool // in the current layer, by the text of the primitive part of the numerator
	exitRateDegree int
}

func (c *rateChecker) checkLayer(layer *enumerator.Layer) error {
	clear(c.isExitRate) // a run divides by one exit rate of each layer
	for chunk, i := range layer.IterateStates() {
		for rate := range chunk.IterateMoveRates(i) {
			if function := rate.Function(); function != nil {
				if err := c.addRate(function); err != nil {
					return err
				}
			}
		}
		if len(c.domain) == 0 {
			return ErrEmptyDomain
		}
		if err := c.addExitRate(chunk.DecodeRate(chunk.ExitRate(i))); err != nil {
			return err
		}
	}
	return nil
}

func (c *rateChecker) addExitRate(rate graph.Fraction) error {
	if rate.Function() == nil {
		return nil
	}
	_, primitive := rate.Function().Numerator().SplitContent()
	if key := primitive.Format("x"); !c.isExitRate[key] {
		c.isExitRate[key] = true
		c.exitRateDegree += primitive.Degree()
	}
	const quantity = "the total degree of the distinct exit rates"
	return limits.Check(graph.Size, quantity, graph.LowerBound, float64(c.exitRateDegree), MaxDegree)
}
