package uniformization

import (
	"math"
	"math/big"
)

// A scaledFloat is mantissa·2^exponent, for weights outside the range of float64.
type scaledFloat struct {
	mantissa float64
	exponent int64
}

func newScaledFloat(x float64, exponent int64) scaledFloat {
	mantissa, shift := math.Frexp(x)
	return scaledFloat{mantissa: mantissa, exponent: exponent + int64(shift)}
}

// scaleToExponent returns s in units of 2^exponent, or 0 if that would underflow.
func (s scaledFloat) scaleToExponent(exponent int64) float64 {
	const exponentBias, mantissaBits, minShift = 1023, 52, -1000
	shift := s.exponent - exponent
	if shift < minShift {
		return 0
	}
	return s.mantissa * math.Float64frombits(uint64(min(shift, exponentBias)+exponentBias)<<mantissaBits)
}

// poissonWeights generates the weights w_k = e^(−μ)·μ^k/k!.
type poissonWeights struct {
	mean    scaledFloat // μ
	k       int
	weight  scaledFloat // w_k
	headSum float64     // of the weights before w_k
}

func newPoissonWeights(rate float64, t *big.Rat) poissonWeights {
	const precisionBits = 128
	product := new(big.Float).SetPrec(precisionBits).SetRat(t)
	product.Mul(product, big.NewFloat(rate))
	exponent := product.MantExp(product)
	mantissa, _ := product.Float64()
	p := poissonWeights{mean: scaledFloat{mantissa: mantissa, exponent: int64(exponent)}}
	integerPart, fractionPart := math.Modf(-p.meanValue() * math.Log2E)
	p.weight = newScaledFloat(math.Exp2(fractionPart), int64(integerPart))
	return p
}

func (p *poissonWeights) meanValue() float64 { return p.mean.scaleToExponent(0) }

// takeWeight returns w_k, and increments k.
func (p *poissonWeights) takeWeight() scaledFloat {
	weight := p.weight
	p.k++
	p.weight = newScaledFloat(weight.mantissa*p.mean.mantissa/float64(p.k), weight.exponent+p.mean.exponent)
	p.headSum += weight.scaleToExponent(0)
	return weight
}

// sumTail returns the sum of the weights from w_k on. It takes the complement only where that cannot cancel.
func (p *poissonWeights) sumTail() scaledFloat {
	const negligibleTerm = 0x1p-70
	mean := p.meanValue()
	if float64(p.k) <= mean {
		return newScaledFloat(1-p.headSum, 0)
	}
	sum, term := 0.0, 1.0
	for k := p.k + 1; term > negligibleTerm; k++ {
		sum += term
		term = term * mean / float64(k)
	}
	return newScaledFloat(sum*p.weight.mantissa, p.weight.exponent)
}

// estimateExponent returns about log₂ of the greatest weight from w_k on.
func (p *poissonWeights) estimateExponent(k int) int64 {
	mean := p.meanValue()
	if float64(k) <= mean || p.mean.mantissa == 0 {
		return 0
	}
	logFactorial, _ := math.Lgamma(float64(k + 1))
	return int64(float64(k)*(math.Log2(p.mean.mantissa)+float64(p.mean.exponent)) - (mean+logFactorial)*math.Log2E)
}
