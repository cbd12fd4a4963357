package certify

import (
	"context"
	"math/big"
)

// BracketRoot brackets, to bitCount bits, the t > 0 at which an increasing function
// stops being negative. Only the sign of f must be exact. Each iteration bisects the
// bracket and tries both sides of the secant estimate, which converges superlinearly.
func BracketRoot(ctx context.Context, bitCount uint, f func(t *big.Rat) *big.Float) (lo, hi *big.Rat, err error) {
	const guardBits = 16
	const below, above = 0, 1
	newFloat := func() *big.Float { return new(big.Float).SetPrec(bitCount + guardBits) }
	mulPow2 := func(x *big.Float, exponent int) *big.Float { return newFloat().SetMantExp(x, exponent) }
	var ends, values [2]*big.Float
	narrowBracket := func(t *big.Float) {
		if ends[below] != nil && t.Cmp(ends[below]) <= 0 || ends[above] != nil && t.Cmp(ends[above]) >= 0 {
			return
		}
		argument, _ := t.Rat(nil)
		value := f(argument)
		side := above
		if value.Sign() < 0 {
			side = below
		}
		ends[side] = t
		values[side] = value
	}
	narrowBracket(newFloat().SetInt64(1))
	for ctx.Err() == nil {
		if ends[below] == nil {
			narrowBracket(mulPow2(ends[above], -1))
			continue
		}
		if ends[above] == nil {
			narrowBracket(mulPow2(ends[below], 1))
			continue
		}
		width := newFloat().Sub(ends[above], ends[below])
		knownBits := ends[below].MantExp(nil) - width.MantExp(nil)
		if knownBits > int(bitCount) {
			lo, _ = ends[below].Rat(nil)
			hi, _ = ends[above].Rat(nil)
			return lo, hi, nil
		}
		midpoint := newFloat().Add(ends[below], mulPow2(width, -1))
		fraction := newFloat().Quo(values[below], newFloat().Sub(values[below], values[above]))
		estimate := newFloat().Add(ends[below], fraction.Mul(fraction, width))
		errorMargin := mulPow2(width, -min(1+knownBits/2, int(bitCount)-knownBits+4))
		narrowBracket(newFloat().Sub(estimate, errorMargin))
		narrowBracket(newFloat().Add(estimate, errorMargin))
		narrowBracket(midpoint)
	}
	return nil, nil, context.Cause(ctx)
}
