package interval

import (
	"math/big"
	"sync"

	"github.com/ALTree/bigfloat"
)

// bigfloat caches π without a lock.
var bigfloatMu sync.Mutex

// ExpNeg returns e^(−t) for 0 ≤ t ≤ 5·10^18.
//
// bigfloat.Exp loses digits near −745 and underflows further out, so t is halved
// until it is below 1, guard bits are added, and the result is squared repeatedly.
func (p Precision) ExpNeg(t *big.Rat) Interval {
	if t.Sign() == 0 {
		return FromInt(one)
	}
	const guardBits = 64
	magnitudeBits := t.Num().BitLen() - t.Denom().BitLen() + 1 // t < 2^magnitudeBits
	if magnitudeBits < -int(p) {
		return p.ComputeHull(FromInt(one), p.Add(FromInt(one), p.EncloseRat(t).Neg()))
	}
	halvingCount := max(0, magnitudeBits)
	working := p + Precision(halvingCount) + 8
	z := new(big.Float).SetPrec(uint(working + guardBits)).SetRat(t)
	z.SetMantExp(z.Neg(z), -halvingCount)

	bigfloatMu.Lock()
	z = bigfloat.Exp(z)
	bigfloatMu.Unlock()

	mantissa, _ := z.SetMantExp(z, int(working)).Int(nil)
	x := newInterval(new(big.Int).Sub(mantissa, one), new(big.Int).Add(mantissa, big.NewInt(2)), -int64(working))
	for range halvingCount {
		x = working.Mul(x, x)
	}
	return x
}
