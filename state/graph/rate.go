package graph

import (
	"fmt"

	"tggsolve/internal/guard"
)

// A Rate is the law that gives the total removal rate of an active vertex. The zero value is [WeightRate].
type Rate struct{ law *rateLaw }

type rateLaw struct {
	name        string
	readsDegree bool
	compute     func(weight Fraction, degree int) (Fraction, error)
}

var (
	// WeightRate is the paper's law: a vertex has the rate that its rule assigns, which is its weight.
	WeightRate = Rate{}
	// ConstantRate is the non-uniform control: every active vertex has rate 1.
	ConstantRate = NewRate("constant", false, func(Fraction, int) (Fraction, error) { return NewInteger(1), nil })
)

// NewRate returns a law for rule sets that transfer weights. The function compute must be safe for concurrent
// use, and return a positive rate. It receives the number of surviving neighbours only if readsDegree is set.
func NewRate(name string, readsDegree bool, compute func(weight Fraction, degree int) (Fraction, error)) Rate {
	return Rate{law: &rateLaw{name: name, readsDegree: readsDegree, compute: compute}}
}

// String returns "weight", "constant", or the name given to [NewRate].
func (r Rate) String() string {
	if r.law == nil {
		return "weight"
	}
	return r.law.name
}

// IsBuiltIn reports whether r is [WeightRate] or [ConstantRate].
func (r Rate) IsBuiltIn() bool { return r == WeightRate || r == ConstantRate }

// ReadsDegree reports whether the law depends on more than the weight.
func (r Rate) ReadsDegree() bool { return r.law != nil && r.law.readsDegree }

// ApplyTo returns the rate of an active vertex. No other function applies a law.
func (r Rate) ApplyTo(weight Fraction, degree int) (rate Fraction, err error) {
	if r.law == nil {
		return weight, nil
	}
	defer guard.ConvertPanic(&err)
	rate, err = r.law.compute(weight, degree)
	if err == nil && rate.Sign() <= 0 {
		err = newRateError(r, rate, weight, degree)
	}
	return rate, err
}

func newRateError(r Rate, rate, weight Fraction, degree int) error {
	arguments := "weight " + weight.String()
	if r.ReadsDegree() {
		arguments += fmt.Sprint(" and degree ", degree)
	}
	return fmt.Errorf("the rate %q is %v at %s; expected a positive number", r, rate, arguments)
}
