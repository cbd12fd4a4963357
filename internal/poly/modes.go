package poly

import (
	"cmp"
	"context"
	"math/big"
	"slices"

	"tggsolve/internal/numeral"
)

// A mode is the term coefficient·t^power·e^(−rate·t). Each has its own denominator, because
// a common one would be about as long as all of them together.
type mode struct {
	rate, coefficient *big.Rat
	power             int32
}

func compareModes(a, b mode) int {
	return cmp.Or(compareRates(a.rate, b.rate), cmp.Compare(a.power, b.power))
}

func compareRates(a, b *big.Rat) int {
	if a.IsInt() && b.IsInt() { // [big.Rat.Cmp] allocates
		return a.Num().Cmp(b.Num())
	}
	return a.Cmp(b)
}

// A rateKey is a comparable form of a rate.
type rateKey struct {
	integer int64
	text    string // of a rate that is not an int64
}

func newRateKey(rate *big.Rat) rateKey {
	if rate.IsInt() && rate.Num().IsInt64() {
		return rateKey{integer: rate.Num().Int64()}
	}
	return rateKey{text: rate.String()}
}

// A modeAccumulator adds like modes.
type modeAccumulator map[modeKey]*modeSum

type modeKey struct {
	rateKey
	power int32
}

type modeSum struct {
	numeral.FractionSum
	rate *big.Rat
}

func (s modeAccumulator) addMode(rate *big.Rat, power int32, numerator, denominator *big.Int) {
	key := modeKey{rateKey: newRateKey(rate), power: power}
	sum := s[key]
	if sum == nil {
		sum = &modeSum{rate: rate}
		s[key] = sum
	}
	sum.Add(numerator, denominator)
}

// addScaled adds factor·m.
func (s modeAccumulator) addScaled(m mode, factor *big.Rat) {
	numerator := new(big.Int).Mul(m.coefficient.Num(), factor.Num())
	s.addMode(m.rate, m.power, numerator, new(big.Int).Mul(m.coefficient.Denom(), factor.Denom()))
}

func (s modeAccumulator) buildPoly(ctx context.Context) Poly {
	var modes []mode
	for key, sum := range s {
		if ctx.Err() != nil {
			return Poly{}
		}
		if coefficient := sum.ToRat(1); coefficient.Sign() != 0 {
			modes = append(modes, mode{rate: sum.rate, coefficient: coefficient, power: key.power})
		}
	}
	slices.SortFunc(modes, compareModes)
	return Poly{modes: modes}
}

func multiplyModes(ctx context.Context, p, q []mode) Poly {
	sum := modeAccumulator{}
	for _, a := range p {
		if ctx.Err() != nil {
			return Poly{}
		}
		for _, b := range q {
			rate := new(big.Rat).Add(a.rate, b.rate)
			sum.addScaled(mode{rate: rate, coefficient: a.coefficient, power: a.power + b.power}, b.coefficient)
		}
	}
	return sum.buildPoly(ctx)
}

func differentiateModes(modes []mode) Poly {
	sum := modeAccumulator{}
	for _, m := range modes {
		sum.addScaled(m, new(big.Rat).Neg(m.rate))
		m.power--
		sum.addScaled(m, big.NewRat(int64(m.power)+1, 1))
	}
	return sum.buildPoly(context.Background())
}

// solveModes is [Solve]. For the modes of h at a rate a ≠ r, with coefficients g by power of
// t, those of F obey (r − a)·f[k] = g[k] − (k+1)·f[k+1]. At a = r, (k+1)·f[k+1] = g[k]. A
// multiple of e^(−rt) then makes F(0) = 0.
func solveModes(ctx context.Context, r *big.Rat, h []mode) Poly {
	var modes []mode
	var initialValue numeral.FractionSum
	for len(h) > 0 && ctx.Err() == nil {
		top := h[len(h)-1]
		gap := new(big.Rat).Sub(r, top.rate)
		if gap.Sign() == 0 {
			coefficient := new(big.Rat).Quo(top.coefficient, big.NewRat(int64(top.power)+1, 1))
			modes = append(modes, mode{rate: r, coefficient: coefficient, power: top.power + 1})
			h = h[:len(h)-1]
			continue
		}
		f := new(big.Rat)
		for k := top.power; k >= 0; k-- {
			f = new(big.Rat).Mul(f, big.NewRat(-int64(k)-1, 1))
			if last := len(h) - 1; last >= 0 && compareModes(h[last], mode{rate: top.rate, power: k}) == 0 {
				f = addRats(f, h[last].coefficient)
				h = h[:last]
			}
			f = divideRats(f, gap)
			modes = append(modes, mode{rate: top.rate, coefficient: f, power: k})
		}
		initialValue.Add(f.Num(), f.Denom())
	}
	modes = append(modes, mode{rate: r, coefficient: initialValue.ToRat(-1)})
	modes = slices.DeleteFunc(modes, func(m mode) bool { return m.coefficient.Sign() == 0 })
	slices.SortFunc(modes, compareModes)
	return Poly{modes: modes}
}

// addRats returns a + b, which may be b itself.
func addRats(a, b *big.Rat) *big.Rat {
	if a.Sign() == 0 {
		return b
	}
	return new(big.Rat).Add(a, b)
}

// divideRats returns a/b.
func divideRats(a, b *big.Rat) *big.Rat { return numeral.MultiplyRats(a, new(big.Rat).Inv(b)) }
