package uniformization

import "tggsolve/solve/internal/stateengine"

// estimateMoments returns the mean and variance of the absorption time, without an error bound.
// They are sums of τ₀ = ∫ P dt and τ₁ = ∫ t·P dt over the transient states.
func estimateMoments(chain *stateengine.LumpedChain) (mean, variance float64) {
	type integrals struct{ tau0, tau1 float64 }
	var previous, current []integrals
	var halfSecondMoment float64
	for depth := range chain.Layers {
		layer := &chain.Layers[depth]
		previous, current = current, previous[:0]
		for c, exitRate := range layer.ExitRates {
			var value integrals
			if depth == 0 {
				value.tau0 = 1
			}
			for _, arc := range layer.Incoming(c) {
				value.tau0 += layer.DecodeRate(arc.Rate) * previous[arc.Source].tau0
				value.tau1 += layer.DecodeRate(arc.Rate) * previous[arc.Source].tau1
			}
			if exitRate != 0 {
				value.tau0 /= layer.DecodeRate(exitRate)
				value.tau1 = (value.tau1 + value.tau0) / layer.DecodeRate(exitRate)
				mean += float64(layer.StateCounts[c]) * value.tau0
				halfSecondMoment += float64(layer.StateCounts[c]) * value.tau1
			}
			current = append(current, value)
		}
	}
	scale := float64(chain.TimeScale)
	return scale * mean, scale * scale * max(0, 2*halfSecondMoment-mean*mean)
}
